// Starts a module from the payload, where its glue would have fetched it.

import { showFailure } from "./failure.js";

/** @typedef {(instance: WebAssembly.Instance, module: WebAssembly.Module) => unknown} Finish */

const wasm = /** @type {HTMLScriptElement & { wasm: BufferSource }} */ (document.currentScript).wasm;

/**
 * Starts the game once, however often the page asks. A failure is shown even if the page catches it.
 * @param {(wasm: BufferSource) => Promise<unknown>} start
 */
export function starter(start) {
  /** @type {Promise<unknown> | undefined} */
  let started;
  return () =>
    (started ??= start(wasm).catch((error) => {
      showFailure(error);
      throw error;
    }));
}

/**
 * Takes the place of wasm-bindgen's `init`.
 * @param {() => WebAssembly.Imports} getImports
 * @param {Finish} finish
 */
export function wasmBindgenStarter(getImports, finish) {
  return starter(async (bytes) => {
    const { instance, module } = await WebAssembly.instantiate(bytes, getImports());
    return finish(instance, module);
  });
}

/**
 * winit leaves its start function by throwing, when all is well.
 * @param {Finish} finish
 * @returns {Finish}
 */
export function expectingWinit(finish) {
  return (instance, module) => {
    try {
      return finish(instance, module);
    } catch (error) {
      if (!`${error}`.includes("Using exceptions for control flow")) throw error;
      return instance.exports;
    }
  };
}

/**
 * Takes the place of miniquad's `load`. A game that also uses wasm-bindgen passes the two halves of its `init`.
 * @param {() => WebAssembly.Imports} [getImports]
 * @param {Finish} [finish]
 */
export function miniquadStarter(getImports, finish) {
  return starter(async (bytes) => {
    register_plugins(plugins);
    const imports = { ...importObject, ...getImports?.(), env: importObject.env };
    const { instance, module } = await WebAssembly.instantiate(bytes, imports);
    const main = /** @type {Function | undefined} */ (instance.exports.main);
    wasm_memory = instance.exports.memory;
    wasm_exports = instance.exports;
    init_plugins(plugins);
    finish?.(instance, module);
    // wasm-bindgen runs a binary's `main`, which has C's two parameters, by itself.
    if (!finish || main?.length === 0) main?.();
  });
}
