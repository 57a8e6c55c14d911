// Runs code as inline text, since a host's policy may forbid `blob:` scripts.

import { payload } from "./payload.js";

/**
 * It fails alone, as any script does.
 * @param {string} text
 * @param {Element} [place] what the script is to take for its own element
 * @returns {HTMLScriptElement}
 */
export function runInline(text, place) {
  const { wasm, files } = payload;
  const script = Object.assign(document.createElement("script"), { wasm, files, text });
  const get = () => {
    const running = Reflect.get(Document.prototype, "currentScript", document);
    return running === script ? place : running;
  };
  // A script that hosts the module may look for it on its own element.
  if (place) Object.assign(place, { wasm, files });
  if (place) Object.defineProperty(document, "currentScript", { configurable: true, get });
  document.head.prepend(script);
  script.remove();
  Reflect.deleteProperty(document, "currentScript");
  return script;
}
