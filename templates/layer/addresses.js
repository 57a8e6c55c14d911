// Gives embedded files `blob:` addresses, for the loads that only the browser can make, and takes them back out of text.

/** @typedef {import("./table.js").Table} Table */

/**
 * @typedef {object} Given
 * @property {Map<string, Blob>} blobs one for each file, however many addresses it has
 * @property {Map<string, string>} addresses a game may set the same source on every frame
 * @property {Map<string, string>} written each spelling has its own address, so even a clone can be read back
 * @property {Set<string>} missing the addresses that stand for no file
 */

/** A file of the markup, with the address that it was written as, and its base64. */
export const INLINED = /data:[^,\s]*;src=([^;]*);base64,([\w+/=]*)/g;

/**
 * @param {Table & { given?: Given }} table
 * @returns {Given}
 */
export function givenBy(table) {
  return (table.given ??= { blobs: new Map(), addresses: new Map(), written: new Map(), missing: new Set() });
}

/**
 * The address to hand to the browser. A missing file gets one of plain text, which fails to load with no request.
 * @param {Table} table
 * @param {string} address
 * @param {string[]} sheets the addresses of the style sheets that led here, the nearest first
 * @returns {string}
 */
export function answeredAddress(table, address, sheets = []) {
  const [written] = address.trim().split("#");
  if (!written || /^(blob|data):/.test(written)) return address;
  const { blobs, addresses, written: spellings, missing } = givenBy(table);
  const absolute = table.resolve(written, sheets[0]);
  const key = `${absolute} ${written}`;
  let answered = addresses.get(key) ?? table.standIn?.(written, sheets);
  if (!answered) {
    const answer = table.find(written, sheets[0]);
    // A sheet at a `blob:` address cannot resolve what the host supplies.
    if (!answer) return sheets[0] ? `${table.resolve(address, sheets[0])}` : address;
    const { bytes, type, url, name } = answer;
    if (sheets.includes(url)) return "data:text/css,";
    const isSheet = bytes && type.startsWith("text/css");
    let blob = blobs.get(name);
    if (isSheet) {
      const css = answeredCss(table, new TextDecoder().decode(bytes), [url, ...sheets]);
      blob = new Blob([css], { type: "text/css;charset=utf-8" });
    }
    blob ??= bytes ? new Blob([bytes], { type }) : new Blob(["missing"], { type: "text/plain" });
    blobs.set(name, blob);
    addresses.set(key, (answered = URL.createObjectURL(blob)));
    spellings.set(answered, written);
    if (!bytes) missing.add(answered);
  }
  return answered + address.trim().slice(written.length);
}

/**
 * Chromium ignores a sheet of the wrong type, but says that it has loaded.
 * @param {Table} table
 * @param {HTMLLinkElement} link
 * @param {string} answered the address that the link is about to get
 */
export function failLinkIfMissing(table, link, answered) {
  if (!givenBy(table).missing.has(answered)) return;
  /** @param {Event} event */
  const fail = (event) => {
    if (link.getAttributeNode("href")?.value !== answered) return;
    event.stopImmediatePropagation();
    link.dispatchEvent(new Event("error"));
  };
  link.addEventListener("load", fail, { capture: true, once: true });
}

/**
 * The text as the script wrote it.
 * @template T
 * @param {Table} table
 * @param {T} text
 */
export function asWritten(table, text) {
  if (typeof text !== "string") return text;
  return text
    .replace(/(?:about:blank#)?(blob:\S*?\/[\da-f-]{36})/g, (whole, address) => givenBy(table).written.get(address) ?? whole)
    .replace(INLINED, (_, written) => decodeURIComponent(written));
}

/**
 * CSS, of any extent from a value to a sheet, with its local addresses answered.
 * @param {Table} table
 * @param {string} css
 * @param {string[]} [sheets] as for `answeredAddress`
 */
export function answeredCss(table, css, sheets) {
  if (!table.selector && !/url\(|@import|image-set\(/i.test(css)) return css;
  const tokens =
    /\/\*[^]*?\*\/|url\((?!\s*["'])((?:\\.|[^)\\])*)\)|(["'])((?:\\[^]|(?!\2)[^\\])*)\2|\[(?:"[^"]*"|'[^']*'|[^\]"'])*\]|@import|[\w-]*\(|[);]|\\./gi;
  /** @type {string[]} The functions that are open. They decide whether a string is an address. */
  const open = [];
  let previous = "";
  return css.replace(tokens, (token, bare, quote, quoted) => {
    const isAddress = quote ? previous === "@import" || /^url\(|image-set\($/.test(open.at(-1) ?? "") : bare;
    if (token.startsWith("/*")) return token;
    if (token.startsWith("[")) return table.selector?.(token) ?? token;
    previous = token.toLowerCase();
    if (token.endsWith("(")) open.push(previous);
    if (token === ")") open.pop();
    if (!isAddress) return token;
    const address = unescaped(quoted ?? bare);
    const answered = answeredAddress(table, address, sheets);
    if (answered === address) return token;
    return quote ? `${quote}${answered}${quote}` : `url(${answered.replace(/[\s"'()]/g, "\\$&")})`;
  });
}

/** @param {string} text */
function unescaped(text) {
  return text.replace(
    /\\(?:([\da-f]{1,5})\s?|(.))/gi,
    (_, code, plain) => plain ?? String.fromCodePoint(parseInt(code, 16)),
  );
}

/**
 * Anything that a script passes as CSS. What needs no answer stays as it is, since `null` and "null" differ.
 * @param {Table} table
 * @param {unknown} value
 */
export function answeredIfCss(table, value) {
  return typeof value === "string" ? answeredCss(table, value) : value;
}
