// What the loader has unpacked.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** @type {any} */
const globalScope = globalThis;

/**
 * Each script that a worker runs has its own copy of this module, so there they share a global that `worker.js` fills.
 * @type {{ wasm: Bytes, files?: Record<string, Bytes>, waitFor?: GameScript["waitFor"] }}
 */
export const payload = globalScope.document?.currentScript ?? (globalScope.stickfightPayload ??= {});
