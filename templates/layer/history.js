// From `file://`, and in a sandboxed frame, a browser lets a page change little of its address, and throws at the rest.

/** Which entry of the history this is, where the browser tells. */
const entry = () => Reflect.get(globalThis, "navigation")?.currentEntry?.key;

/**
 * Lets `pushState` and `replaceState` keep their state there, with as much of the address as is allowed. The glue shows
 * a router in Rust the path that it would have seen on its site.
 * @param {string} root the path of the site's page
 */
export function keepHistory(root) {
  const own = location.pathname;
  /** @type {Map<unknown, string>} The path that each entry was refused. */
  const paths = new Map();
  /** @param {{ pathname: string }} address */
  const value = (address) => (address === location && address.pathname === own ? (paths.get(entry()) ?? root) : address.pathname);
  Object.defineProperty(globalThis, "$$linked_pathname", { value });

  for (const name of /** @type {const} */ (["pushState", "replaceState"])) {
    const change = History.prototype[name];
    History.prototype[name] = function (/** @type {Parameters<typeof change>} */ ...[state, title, address]) {
      const [, query = "", fragment = ""] = `${address}`.match(/^[^?#]*(\?[^#]*)?(#.*)?/s) ?? [];
      const page = location.href.replace(/[?#].*/s, "");
      const isRefusedAnywhere = /^https?:/.test(page) && origin !== "null";
      const fallbacks = isRefusedAnywhere ? [] : [page + query + fragment, page + location.search + fragment];
      for (let next = address; ; next = fallbacks.shift()) {
        try {
          const { pathname } = new URL(`${address ?? ""}`.replace(/^(file:\/\/|null)\//, "/"), `http://site${value(location)}`);
          change.call(this, state, title, next);
          return void paths.set(entry(), pathname === own ? root : pathname);
        } catch (error) {
          if (!fallbacks.length || /** @type {Error} */ (error).name !== "SecurityError") throw error;
        }
      }
    };
  }
}
