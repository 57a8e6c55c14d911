// The one table that every way of loading a file asks. It stands in for a web server that holds the embedded files.

import { payload } from "./payload.js";

/**
 * @typedef {object} Settings
 * @property {string[]} moduleNames the module is there under each of these, in every folder
 * @property {Record<string, string>} types media types by file extension
 * @property {string[]} hostFiles paths that the host supplies
 * @property {[from: string, to: string][]} aliases a path that no file has is tried again with `to` in place of its start
 * @property {Record<string, string>} hosted the paths of the files that came from other hosts, by their addresses
 * @property {string[][]} attributes those that load a file: their elements, their names, and the form of their value
 *
 * @typedef {object} Answer
 * @property {string} url the absolute address, without its fragment
 * @property {string} type
 * @property {import("./payload.js").Bytes} [bytes] absent, if the file is missing or still on its way
 * @property {string} name its name in the payload, or else its path
 * @property {boolean} isLinked whether it is a script that the build has linked
 *
 * @typedef {object} Hooks what the parts that a page may lack add to the others
 * @property {(text: string) => string} [selector] see `selectors.js`
 * @property {(object: HTMLObjectElement, written: string, answered: string) => string} [objectAddress] see `objects.js`
 * @property {(written: string, sheets: string[]) => string | undefined} [standIn] see `stand-ins.js`, for these three
 * @property {(element: unknown) => unknown} [hold]
 * @property {() => HTMLImageElement[]} [pictures]
 * @property {(worker: object, start: () => void) => void} [whenWhole] see `late.js`
 *
 * @typedef {ReturnType<typeof fileTable> & Hooks} Table
 */

/**
 * Whether other addresses can be relative to this one, as they cannot to `blob:` or `about:srcdoc`.
 * @param {string} address
 */
function hasFolders(address) {
  return /^[^:]+:\//.test(address);
}

/**
 * macOS spells an accent as a separate character, and a keyboard does not.
 * @param {URL} url
 */
function pathOf(url) {
  let path = url.pathname.replace(/\/+/g, "/");
  try {
    path = decodeURIComponent(path.replace(/%(?![\da-f]{2})/gi, "%25"));
  } catch {
    // The escapes are not UTF-8, so they can only be part of the name.
  }
  return path.normalize();
}

/**
 * @param {Settings} settings
 * @param {string} [home] the page's address, which only a worker has to be told
 */
export function fileTable(settings, home) {
  const page = new URL(home ?? [location.href, document.baseURI, `${origin}/`].find(hasFolders) ?? "file:///");
  const files = payload.files ?? {};
  /** @type {Map<string, string>} The name in the payload, by path. */
  const names = new Map();
  for (const name of Object.keys(files)) {
    const path = name.replace(/^\/script\//, "").normalize();
    if (path !== name.normalize() || !names.has(path)) names.set(path, name);
  }

  /** @type {Map<string | undefined, () => import("./payload.js").Bytes>} The files that stand in the markup, by path. */
  const inlined = new Map();

  /**
   * The absolute form of an address, if it has one.
   * @param {unknown} address
   * @param {string} [base]
   */
  function resolve(address, base = globalThis.document?.baseURI ?? location.href) {
    try {
      const written = globalThis.document?.querySelector("base")?.getAttribute("href");
      // `location.origin + path` starts with "null" where the page has no origin.
      return new URL(`${address}`.replace(/^null\//, "/"), hasFolders(base) ? base : new URL(written ?? "", page));
    } catch {
      return undefined;
    }
  }

  /** @param {string} path */
  function inOtherCase(path) {
    const matches = [...names].filter(([other]) => other.toLowerCase() === path.toLowerCase());
    return matches.length === 1 && matches[0][1];
  }

  /**
   * The paths in the site that an address may mean. Gives nothing for one that is the browser's to load, or to refuse.
   * @param {URL} url
   */
  function pathsFor(url) {
    const hosted = settings.hosted[url.href.split("#")[0].replace(/^file:(?=\/\/[^/])/, "https:")];
    if (hosted) return [hosted];
    if (url.protocol !== page.protocol || url.host !== page.host) return undefined;
    // The page was written for the root of a site, and any folder above it may be what the address takes for that.
    const [whole, folders] = [pathOf(url), pathOf(page).split("/")];
    const paths = [];
    while (folders.length > 1) {
      folders.pop();
      const folder = `${folders.join("/")}/`;
      if (whole.startsWith(folder)) paths.push(whole.slice(folder.length));
    }
    if (paths.some((path) => settings.hostFiles.includes(path))) return undefined;
    for (const [from, to] of settings.aliases) {
      paths.push(...paths.filter((path) => path.startsWith(from)).map((path) => to + path.slice(from.length)));
    }
    return paths;
  }

  /**
   * Gives nothing where `pathsFor` does.
   * @param {unknown} address
   * @param {string} [base]
   */
  function locate(address, base) {
    const url = resolve(address, base);
    const asked = url && pathsFor(url);
    if (!url || !asked) return undefined;
    url.hash = "";
    const paths = asked.map((path) => path.replace(/(^|\/)$/, "$1index.html"));
    const [path] = paths;
    const isModule = settings.moduleNames.includes(path.replace(/.*\//, ""));
    const name = paths.map((own) => names.get(own)).find(Boolean) || (!isModule && paths.map(inOtherCase).find(Boolean)) || "";
    return { url, asked, paths, name, isModule };
  }

  /**
   * @param {unknown} address
   * @param {string} [base]
   * @returns {Answer | undefined}
   */
  function find(address, base) {
    const place = locate(address, base);
    if (!place) return undefined;
    const { url, asked, paths, name, isModule } = place;
    const [path] = paths;
    const isPage = !name && (paths.includes("index.html") || pathOf(url) === pathOf(page));

    let bytes = isModule ? payload.wasm : inlined.get(path)?.();
    // The page as it now stands must do for its source.
    if (isPage) bytes = new TextEncoder().encode(`<!doctype html>${globalThis.document?.documentElement.outerHTML ?? ""}`);
    // Bevy asks for a `.meta` beside each asset, and takes a 404 for "none".
    if (!name && !bytes && !path.endsWith(".meta")) console.warn(`${asked[0]} is not embedded in this page: see --assets`);
    const type = isPage ? "text/html" : settings.types[path.replace(/.*\./, "").toLowerCase()];
    return {
      url: url.href,
      type: type ?? "application/octet-stream",
      name: name || path,
      isLinked: name.startsWith("/script/"),
      // A file is restored only when it is read.
      get bytes() {
        return name ? (payload.waitFor?.(name, true) ? undefined : files[name]) : bytes;
      },
    };
  }

  /** @type {Map<string, Blob>} `blobs.js` fills it. */
  const blobs = new Map();
  return { settings, home: page.href, inlined, blobs, resolve, pathsFor, locate, find };
}
