// Answers `new Worker(…)` and `new SharedWorker(…)`. Each starts as `worker.js`, and its first message says what to become.

import { shadow } from "./patch.js";
import { payload } from "./payload.js";

/**
 * @typedef {object} Setup
 * @property {import("./table.js").Settings} settings
 * @property {string} home
 * @property {string} address the worker's script
 * @property {Blob} [blob] that script, if it is no file
 * @property {boolean} isModule
 * @property {Blob} archive the module and then the files. Workers share a Blob, where each would get a copy of an array.
 * @property {[name: string, length: number][]} index the module's name is empty
 */

function archived() {
  const entries = Object.entries({ "": payload.wasm, ...payload.files }).filter(([name]) => !name.startsWith("/page/"));
  return {
    archive: new Blob(entries.map(([, bytes]) => bytes)),
    index: entries.map(([name, bytes]) => [name, bytes.length]),
  };
}

/**
 * Chromium starts no shared worker from `file://`, so there the page's connections share a plain one.
 * @param {typeof Worker} Plain
 */
function sharedWithinPage(Plain) {
  /** @type {Map<string, Worker>} */
  const workers = new Map();
  return class extends EventTarget {
    /**
     * @param {string} address
     * @param {WorkerOptions} [options]
     */
    constructor(address, options) {
      super();
      const key = `${address} ${options?.name}`;
      this.port = workers.get(key) ?? new Plain(address, options);
      workers.set(key, this.port);
      this.addEventListener("error", (event) => /** @type {any} */ (this).onerror?.(event));
    }
  };
}

/** @param {import("./table.js").Table} table */
export function answerWorkers(table) {
  /** @type {ReturnType<typeof archived> | undefined} */
  let files;
  /** @type {Map<string, string>} Shared workers are the same worker if they have the same address. */
  const preludes = new Map();

  /**
   * @template {Function} C
   * @param {C} Class
   * @param {(worker: any) => (setup: object) => void} open gives what sends a worker its setup
   * @param {Function} [Answered] what to make for an embedded script
   * @returns {C}
   */
  const answering = (Class, open, Answered = Class) =>
    new Proxy(Class, {
      construct(_, [address, options], Subclass) {
        const blob = table.blobs.get(`${address}`);
        const answer = blob ? { url: `${address}`, bytes: blob } : table.find(address);
        if (!answer) return Reflect.construct(Class, [address, options], Subclass);
        if (!preludes.has(answer.url)) {
          const code = answer.bytes && payload.files?.["/worker"];
          preludes.set(answer.url, URL.createObjectURL(new Blob([code ?? "close()"], { type: "text/javascript" })));
        }
        const name = typeof options === "string" ? options : options?.name;
        const worker = Reflect.construct(
          Answered,
          [preludes.get(answer.url), { name }],
          Answered === Class ? Subclass : Answered,
        );
        if (answer.bytes) {
          const { settings, home } = table;
          const isModule = options?.type === "module";
          const post = open(worker);
          const start = () => post({ settings, home, address: `${table.resolve(address)}`, blob, isModule, ...(files ??= archived()) });
          if (table.whenWhole) table.whenWhole(worker, start);
          else start();
        } else {
          setTimeout(() => worker.dispatchEvent(new Event("error")));
        }
        return worker;
      },
    });

  /** @type {(worker: SharedWorker) => (setup: object) => void} */
  const connect = (worker) => {
    // The setup starts the browser's port, so the scripts get a pair that is still theirs to start.
    const { port1, port2 } = new MessageChannel();
    const { port } = worker;
    shadow(worker, { port: port1 });
    return (setup) => port.postMessage(setup, [port2]);
  };
  // A worker has no `SharedWorker`, and a shared one may have no `Worker`.
  if (globalThis.SharedWorker) {
    const Answered = location.protocol === "file:" ? sharedWithinPage(Worker) : SharedWorker;
    globalThis.SharedWorker = answering(SharedWorker, connect, Answered);
  }
  if (globalThis.Worker) {
    globalThis.Worker = answering(Worker, (worker) => (setup) => Worker.prototype.postMessage.call(worker, setup));
  }
}
