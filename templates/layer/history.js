// From `file://`, and in a sandboxed frame, a browser lets a page change little of its address, and throws at the rest.

/** Lets `pushState` and `replaceState` keep their state there, with as much of the address as is allowed. */
export function keepHistory() {
  for (const name of /** @type {const} */ (["pushState", "replaceState"])) {
    const change = History.prototype[name];
    History.prototype[name] = function (/** @type {Parameters<typeof change>} */ ...[state, title, address]) {
      const [, query = "", fragment = ""] = `${address}`.match(/^[^?#]*(\?[^#]*)?(#.*)?/s) ?? [];
      const page = location.href.replace(/[?#].*/s, "");
      const isRefusedAnywhere = /^https?:/.test(page) && origin !== "null";
      const fallbacks = isRefusedAnywhere ? [] : [page + query + fragment, page + location.search + fragment];
      for (let next = address; ; next = fallbacks.shift()) {
        try {
          return change.call(this, state, title, next);
        } catch (error) {
          if (!fallbacks.length || /** @type {Error} */ (error).name !== "SecurityError") throw error;
        }
      }
    };
  }
}
