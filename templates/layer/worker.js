// The script that every answered worker starts as. It takes the files from its first message, and runs the real script.

import { answerFetch } from "./fetch.js";
import { answerFonts } from "./fonts.js";
import { answerImports } from "./imports.js";
import { shadow } from "./patch.js";
import { payload } from "./payload.js";
import { fileTable } from "./table.js";
import { answerWorkers } from "./workers.js";
import { answerXhr } from "./xhr.js";

/** @typedef {import("./workers.js").Setup} Setup */

/** @type {any} The types are those of a page. */
const scope = globalThis;

/**
 * Fills the payload. A file is read only when it is asked for.
 * @param {Setup} setup
 */
function receiveFiles({ archive, index }) {
  const files = (payload.files = {});
  let end = 0;
  for (const [name, length] of index) {
    const part = archive.slice(end, (end += length));
    /** @type {Uint8Array | undefined} */
    let bytes;
    const get = () => (bytes ??= new Uint8Array(new scope.FileReaderSync().readAsArrayBuffer(part)));
    Object.defineProperty(name ? files : payload, name || "wasm", { get, enumerable: true });
  }
}

/**
 * Keeps events of a type until the script listens for them, which a module may do only after an `await`.
 * @param {string} type
 */
function holdUntilHeard(type) {
  /** @type {MessageEvent[]} */
  const held = [];
  let isHolding = true;
  addEventListener(type, (event) => {
    if (!isHolding || !(event instanceof MessageEvent)) return;
    event.stopImmediatePropagation();
    held.push(event);
  });
  const release = () =>
    setTimeout(() => {
      isHolding = false;
      for (const { data, ports, source } of held.splice(0)) {
        dispatchEvent(new MessageEvent(type, { data, ports: [...ports], source }));
      }
    });

  const listen = addEventListener.bind(scope);
  scope.addEventListener = (/** @type {Parameters<typeof listen>} */ ...parts) => {
    if (parts[0] === type) release();
    listen(...parts);
  };
  const handler = Object.getOwnPropertyDescriptor(scope, `on${type}`);
  Object.defineProperty(scope, `on${type}`, {
    set(listener) {
      release();
      handler?.set?.call(scope, listener);
    },
  });
}

/**
 * @param {Setup} setup
 * @param {string} firstEvent the type of event that brings the worker its work
 */
function become(setup, firstEvent) {
  receiveFiles(setup);
  shadow(scope, { location: new URL(setup.address) });
  const table = fileTable(setup.settings, setup.home);
  answerFetch(table);
  answerXhr(table);
  answerImports(table);
  answerWorkers(table);
  if (scope.FontFace) answerFonts(table);

  /** @param {unknown} address */
  const scriptAt = (address) => {
    if (setup.blob && address === setup.address) return URL.createObjectURL(setup.blob);
    const answer = table.find(address);
    if (!answer) return `${table.resolve(address)}`;
    if (!answer.bytes) throw new DOMException(`The script at '${answer.url}' failed to load.`, "NetworkError");
    return URL.createObjectURL(new Blob([answer.bytes], { type: "text/javascript" }));
  };
  const browserImport = scope.importScripts.bind(scope);
  scope.importScripts = (/** @type {unknown[]} */ ...addresses) => browserImport(...addresses.map(scriptAt));

  if (setup.isModule) {
    holdUntilHeard(firstEvent);
    import(scriptAt(setup.address)).catch(reportError);
  } else {
    scope.importScripts(setup.address);
  }
}

/** @param {MessageEvent<Setup>} event comes with a port, if it is a connection to a shared worker */
function receiveSetup(event) {
  event.stopImmediatePropagation();
  const [port] = event.ports;
  if (!port) {
    removeEventListener("message", receiveSetup);
  } else if (!("onconnect" in scope)) {
    standInForShared();
  }
  if (!payload.files) become(event.data, port ? "connect" : "message");
  if (port) dispatchEvent(new MessageEvent("connect", { data: "", ports: [port], source: port }));
}

/** Gives a plain worker the `onconnect` of a shared one. */
function standInForShared() {
  /** @type {EventListener | null} */
  let handler = null;
  Object.defineProperty(scope, "onconnect", {
    configurable: true,
    get: () => handler,
    set(listener) {
      if (!handler) addEventListener("connect", (event) => handler?.(event));
      handler = listener;
    },
  });
}

addEventListener("message", receiveSetup);
addEventListener("connect", (event) => {
  if (!event.isTrusted) return;
  event.stopImmediatePropagation();
  /** @type {MessageEvent} */ (event).ports[0].onmessage = receiveSetup;
});
