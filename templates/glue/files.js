// Answers the page's requests from the embedded files. A page gets only the parts that its scripts can use.
// An address outside the page's own site goes to the browser, which holds it to the Content-Security-Policy.

/** @typedef {(address: unknown) => { status: number, body: Blob } | undefined} Site */

const payload =
  /** @type {HTMLScriptElement & { wasm: BufferSource, files?: Record<string, BufferSource> }} */ (
    document.currentScript
  );

/**
 * The path that an address asks for, as if the page stood at the root of a site; nothing, if it lies elsewhere.
 * @param {string} address
 */
function pathOf(address) {
  const folder = document.baseURI.replace(/[^/?#]*([?#].*)?$/, "");
  const home = [folder, `${location.origin}/`].find((start) => address.startsWith(start));
  const local = (home ? `./${address.slice(home.length)}` : address).replaceAll("\\", "/").trim();
  if (/^([a-z][\w+.-]*:|\/\/)/i.test(local)) return undefined;
  const path = new URL(local, "file:///").pathname.slice(1);
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/**
 * Stands in for a web server that holds the embedded files.
 * @param {string[]} moduleNames the module is there under each of these, in every folder
 * @param {Record<string, string>} types media types by file extension
 * @returns {Site}
 */
export function embeddedSite(moduleNames, types) {
  // macOS spells an accent as a separate character, and a keyboard does not.
  const files = new Map(Object.entries(payload.files ?? {}).map(([name, bytes]) => [name.normalize(), bytes]));
  return (address) => {
    const path = pathOf(`${address}`);
    if (path === undefined) return undefined;
    const isModule = moduleNames.includes(path.replace(/.*\//, ""));
    const bytes = files.get(path.normalize()) ?? (isModule ? payload.wasm : undefined);
    if (!bytes) console.warn(`${path} is not embedded in this page: see --assets`);
    const type = types[path.replace(/.*\./, "").toLowerCase()];
    return { status: bytes ? 200 : 404, body: new Blob(bytes && [bytes], { type }) };
  };
}

/** @param {Site} site */
export function answerFetch(site) {
  const browserFetch = fetch;
  globalThis.fetch = async (request, options) => {
    const answer = site(request instanceof Request ? request.url : request);
    if (!answer) return browserFetch(request, options);
    return new Response(answer.body, { status: answer.status, headers: { "content-length": `${answer.body.size}` } });
  };
}

/**
 * The browser reads a `blob:` address itself, so every response type and event is its own.
 * @param {Site} site
 */
export function answerXhr(site) {
  globalThis.XMLHttpRequest = class extends XMLHttpRequest {
    /**
     * @param {string} method
     * @param {string | URL} address
     * @param {boolean} isAsync
     * @param {(string | null | undefined)[]} credentials
     */
    open(method, address, isAsync = true, ...credentials) {
      const answer = site(address);
      const read = () => (answer && this.readyState > 1 ? answer.status : super.status);
      Object.defineProperty(this, "status", { get: read, configurable: true });
      if (answer) {
        const blob = URL.createObjectURL(answer.body);
        this.addEventListener("loadend", () => URL.revokeObjectURL(blob));
        super.open("GET", blob, isAsync);
      } else {
        super.open(method, address, isAsync, ...credentials);
      }
    }
  };
}

/**
 * Answers `image.src = …`, `sound.src = …` and `new Audio(…)`.
 * @param {Site} site
 */
export function answerMedia(site) {
  /** @type {Map<string, string>} A game may set the same source on every frame. */
  const blobs = new Map();
  /** @param {string} address */
  const resolve = (address) => {
    const answer = address && !blobs.has(address) && site(address);
    if (answer) blobs.set(address, URL.createObjectURL(answer.body));
    return blobs.get(address) ?? address;
  };
  for (const { prototype } of [HTMLImageElement, HTMLMediaElement, HTMLSourceElement]) {
    const own = Object.getOwnPropertyDescriptor(prototype, "src");
    Object.defineProperty(prototype, "src", {
      set(address) {
        own?.set?.call(this, resolve(`${address}`));
      },
    });
  }
  globalThis.Audio = new Proxy(Audio, {
    construct: (Sound, addresses) => new Sound(...addresses.map((address) => address && resolve(`${address}`))),
  });
}
