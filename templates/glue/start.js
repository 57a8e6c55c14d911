// Starts a module from the payload, where its glue would have fetched it.

import { payload } from "../layer/payload.js";
import { game, isControlFlow, showFailure } from "./failure.js";

/** @typedef {(instance: WebAssembly.Instance, module: WebAssembly.Module) => unknown} Finish */

/**
 * Starts the game once, however often the page asks. A failure is shown even if the page catches it.
 * @param {(wasm: BufferSource) => Promise<unknown>} start
 */
export function starter(start) {
  /** @type {Promise<unknown> | undefined} */
  let started;
  game.isStarting = true;
  return () =>
    (started ??= start(payload.wasm)
      .catch((error) => {
        showFailure(error);
        throw error;
      })
      .finally(() => (game.isStarting = false)));
}

/**
 * Notes what the module throws on purpose: the `Err` of an async `main`, or a failed `unwrap_throw`. Such an error may be
 * any value, so only its thrower tells it from the page's own. Imports are known by their code, since names are minified.
 * @param {WebAssembly.Imports} imports
 */
function notingThrows(imports) {
  // A module's namespace is sealed.
  for (const functions of Object.values(imports).filter(Object.isExtensible)) {
    for (const [name, raise] of Object.entries(functions)) {
      if (typeof raise !== "function" || !/^[^{]*{\s*throw\b/.test(`${raise}`)) continue;
      functions[name] = (/** @type {unknown[]} */ ...parts) => {
        try {
          raise(...parts);
        } catch (error) {
          // These refuse one call, and the game goes on.
          const message = /** @type {Error} */ (error)?.message;
          if (!/^(closure invoked|null pointer passed|recursive use)/.test(message)) game.thrown = error;
          throw error;
        }
      };
    }
  }
  return imports;
}

/**
 * Takes the place of wasm-bindgen's `init`.
 * @param {() => WebAssembly.Imports} getImports
 * @param {Finish} finish
 */
export function wasmBindgenStarter(getImports, finish) {
  return starter(async (bytes) => {
    const { instance, module } = await WebAssembly.instantiate(bytes, notingThrows(getImports()));
    return finish(instance, module);
  });
}

/**
 * Lets a start function that winit leaves by throwing end as any other.
 * @param {Finish} finish
 * @returns {Finish}
 */
export function expectingWinit(finish) {
  return (instance, module) => {
    try {
      return finish(instance, module);
    } catch (error) {
      if (!isControlFlow(error)) throw error;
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
    const module = await WebAssembly.compile(bytes);
    // As in `gl.js`, a function that this version lacks only warns.
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      if (from === "env") importObject.env[name] ??= () => console.warn(`Missed function: ${name}`);
    }
    const instance = await WebAssembly.instantiate(module, { ...importObject, ...getImports?.(), env: importObject.env });
    const main = /** @type {Function | undefined} */ (instance.exports.main);
    wasm_memory = instance.exports.memory;
    wasm_exports = instance.exports;
    init_plugins(plugins);
    finish?.(instance, module);
    // wasm-bindgen runs a binary's `main`, which has C's two parameters, by itself.
    if (!finish || main?.length === 0) main?.();
  });
}

/**
 * Early versions of miniquad 0.3 tell the game of a network error but not of a 404, so it waits for ever on a black
 * screen. This makes the one count as the other: the game then goes on without the file, or panics, and the notice names it.
 */
export function reportMissingFilesToMiniquad() {
  const load = /** @type {Function} */ (importObject.env.fs_load_file);
  importObject.env.fs_load_file = (/** @type {number[]} */ ...parts) => {
    const { prototype } = XMLHttpRequest;
    const { send } = prototype;
    prototype.send = function () {
      this.addEventListener("load", (event) => this.status === 200 || this.onerror?.(event));
      send.call(this);
    };
    try {
      return load(...parts);
    } finally {
      prototype.send = send;
    }
  };
}
