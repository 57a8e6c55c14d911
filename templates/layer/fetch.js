// Answers `fetch`, with no connection: a host's policy may forbid even one to `blob:`.

import { constructing, shadow } from "./patch.js";
import { nextTask, replyTo } from "./reply.js";

/**
 * @param {Response} response
 * @param {string} url
 * @param {AbortSignal} [signal]
 * @returns {Response}
 */
function comingFrom(response, url, signal) {
  // Chromium turns whatever stops a stream of a script's making into a `TypeError`.
  for (const name of signal ? ["arrayBuffer", "blob", "bytes", "json", "text"] : []) {
    const read = Reflect.get(response, name)?.bind(response);
    if (read) shadow(response, { [name]: () => read().finally(() => signal?.throwIfAborted()) });
  }
  return shadow(response, {
    url,
    type: "basic",
    clone: () => comingFrom(Response.prototype.clone.call(response), url, signal),
  });
}

/**
 * A body that can still be aborted until it has been read.
 * @param {import("./payload.js").Bytes} bytes
 * @param {AbortSignal} signal
 */
function abortable(bytes, signal) {
  /** @param {ReadableStreamDefaultController} stream */
  const pull = (stream) => {
    signal.throwIfAborted();
    stream.enqueue(bytes.slice());
    stream.close();
  };
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}

/** @param {import("./table.js").Table} table */
export function answerFetch(table) {
  const browserFetch = fetch;
  globalThis.fetch = async (input, options) => {
    const request = input instanceof Request ? input : undefined;
    const answer = table.find(request?.url ?? input);
    if (!answer) return browserFetch(input, options);
    const range = new Headers(options?.headers ?? request?.headers).get("range");
    const { body, ...head } = replyTo(answer, options?.method ?? request?.method ?? "GET", range);
    const signal = options?.signal ?? request?.signal;
    await nextTask();
    signal?.throwIfAborted();
    return comingFrom(new Response(signal ? abortable(body, signal) : body, head), answer.url, signal);
  };

  try {
    new Request("");
  } catch {
    // A page or a worker at a `blob:` address has nothing to resolve against.
    globalThis.Request = constructing(Request, (input, options) => [
      input instanceof Request ? input : table.resolve(input),
      options,
    ]);
  }
}
