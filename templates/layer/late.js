// Makes a load wait for a file that has not arrived yet, as it would on a server. It stands in front of the other adapters.

import { payload } from "./payload.js";

/** @typedef {import("./table.js").Table} Table */

/**
 * Gives nothing unless the address is of a file that is still on its way.
 * @param {Table} table
 * @param {unknown} address
 * @param {string} [base]
 */
export function arrivalOf(table, address, base) {
  const name = table.locate(address, base)?.name;
  return name ? payload.waitFor?.(name) : undefined;
}

/** @param {Table} table */
export function delayFetch(table) {
  const answer = fetch;
  globalThis.fetch = (input, options) => {
    const request = input instanceof Request ? input : undefined;
    const [arrival, signal] = [arrivalOf(table, request?.url ?? input), options?.signal ?? request?.signal];
    if (!arrival) return answer(input, options);
    return new Promise((resume, fail) => {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => fail(signal.reason));
      arrival.then(resume, () => fail(new TypeError("Failed to fetch")));
    }).then(() => answer(input, options));
  };
}

/** @param {Table} table */
export function delayXhr(table) {
  globalThis.XMLHttpRequest = class extends XMLHttpRequest {
    /** @type {unknown} */
    #address;
    /** @type {Promise<unknown> | undefined} */
    #arrival;

    /** @param {[method: string, address: string | URL, ...rest: any[]]} parts */
    open(...parts) {
      [this.#address, this.#arrival] = [parts[1], undefined];
      Reflect.apply(super.open, this, parts);
    }

    /** @param {Document | XMLHttpRequestBodyInit | null} [content] */
    send(content) {
      const arrival = (this.#arrival = arrivalOf(table, this.#address));
      if (!arrival) return super.send(content);
      const fail = () => ["error", "loadend"].forEach((type) => this.dispatchEvent(new ProgressEvent(type)));
      arrival.then(() => this.#arrival === arrival && ((this.#arrival = undefined), super.send(content)), fail);
    }

    abort() {
      // Only a request that was sent tells of its end.
      if (this.#arrival) super.send();
      this.#arrival = undefined;
      super.abort();
    }
  };
}

/**
 * A worker is handed all files at once, so it starts when the last has come. What it is sent meanwhile is kept.
 * @param {Table} table
 */
export function delayWorkers(table) {
  table.whenWhole = (worker, start) => {
    const arrival = payload.waitFor?.();
    if (!arrival) return start();
    const started = arrival.then(start);
    if (!(worker instanceof Worker)) return;
    /** @type {(message: unknown, options?: any) => void} */
    worker.postMessage = (message, options) => {
      const transfer = options?.transfer ?? (Array.isArray(options) ? options : []);
      const kept = structuredClone(/** @type {[unknown, Transferable[]]} */ ([message, transfer]), { transfer });
      started.then(() => Worker.prototype.postMessage.call(worker, kept[0], { transfer: kept[1] }));
    };
    started.then(() => Reflect.deleteProperty(worker, "postMessage"));
  };
}
