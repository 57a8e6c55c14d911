// Answers script elements that scripts make.
// In place of its address, such an element gets a line of code. The browser runs that wherever and whenever it would
// have started the script, and the line tells us.

import { importFile, linkedAt } from "./imports.js";
import { runInline } from "./inline.js";
import { interceptAddress } from "./patch.js";

const nextTurn = () => new Promise((resume) => setTimeout(resume));

/** @param {import("./table.js").Table} table */
export function answerScripts(table) {
  const { prototype } = HTMLScriptElement;
  /** @type {Map<HTMLScriptElement, string>} The address of each script that has not started. */
  const waiting = new Map();
  let queue = Promise.resolve();
  let count = 0;

  /** @type {(script: HTMLScriptElement, address: string) => Promise<boolean>} Tells whether there is such a file. */
  const run = async (script, address) => {
    await nextTurn();
    const isModule = script.type === "module";
    const bytes = isModule && linkedAt(table, address) ? new Uint8Array() : table.find(address)?.bytes;
    if (bytes && !isModule) runInline(new TextDecoder().decode(bytes), script);
    if (bytes && isModule) {
      importFile(table, address)?.catch(reportError);
      // `load` does not wait for a module's own `await`.
      await nextTurn();
    }
    return Boolean(bytes);
  };

  /** @param {HTMLScriptElement} started */
  const start = (started) => {
    // A module's line runs later than a classic script's, and must not lose its place by that.
    for (const [script, address] of waiting) {
      if (script !== started && !(script.type === "module" && script.isConnected)) continue;
      waiting.delete(script);
      // An element starts only once, so now it can have its attribute.
      script.text = "";
      script.setAttributeNS(null, "src", address);
      queue = queue.then(async () => void script.dispatchEvent(new Event((await run(script, address)) ? "load" : "error")));
      if (script === started) break;
    }
  };

  interceptAddress(prototype, "src", (script, address) => {
    waiting.delete(script);
    const url = table.resolve(address);
    if (!url || !table.pathsFor(url)) return false;
    const type = `stickfight-script-${count++}`;
    waiting.set(script, address);
    document.addEventListener(type, () => waiting.has(script) && start(script), { once: true });
    script.text = `document.dispatchEvent(new Event("${type}"))`;
    return true;
  });
  const { get, set } = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(prototype, "src"));
  Object.defineProperty(prototype, "src", {
    set,
    get() {
      return waiting.has(this) ? `${table.resolve(waiting.get(this))}` : get?.call(this);
    },
  });
  prototype.getAttribute = function (name) {
    return Element.prototype.getAttribute.call(this, name) ?? (name === "src" ? (waiting.get(this) ?? null) : null);
  };
}
