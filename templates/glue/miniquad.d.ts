// The top-level names of miniquad's gl.js that start.js uses.

declare const importObject: WebAssembly.Imports;
declare const plugins: unknown[];
declare function register_plugins(plugins: unknown[]): void;
declare function init_plugins(plugins: unknown[]): void;
declare let wasm_memory: unknown;
declare let wasm_exports: unknown;
