// Answers the attributes that load a file. A script's `src` is left to `scripts.js`.

import { answeredAddress, answeredCss, asWritten, failLinkIfMissing } from "./addresses.js";
import { converting } from "./patch.js";

/** @typedef {import("./table.js").Table} Table */

/**
 * The value to hand to the browser.
 * @param {Table} table
 * @param {Pick<Element, "localName" | "getAttribute">} element
 * @param {string} name
 * @param {unknown} value
 */
export function answeredAttribute(table, element, name, value) {
  const [tag, attribute] = [element.localName, name.replace("xlink:", "")].map((own) => own.toLowerCase());
  const isAmong = (/** @type {string} */ list, /** @type {string} */ own) => ` ${list} `.includes(` ${own} `);
  const [, , form] =
    table.settings.attributes.find(([tags, names]) => isAmong(names, attribute) && (tags === "*" || isAmong(tags, tag))) ?? [];
  table.hold?.(element);
  if (form === "css") return answeredCss(table, `${value}`);
  if (form === "srcset") {
    const candidates = /([^\s,]\S*[^\s,]|[^\s,])(,|\s[^,]*|$)/g;
    return `${value}`.replace(candidates, (_, address, size) => answeredAddress(table, address) + size);
  }
  // A script may set a link's `rel` after its `href`.
  const describes = tag === "link" && /canonical|alternate$|preconnect|dns-/i.test(element.getAttribute("rel") ?? "");
  const downloads = `${tag} ${attribute}` === "a href" && element.getAttribute("download") !== null;
  if (form === "url" ? describes : !downloads) return value;
  // A module is linked already, so there is nothing to load early.
  if (element instanceof HTMLLinkElement && element.rel === "modulepreload" && table.pathsFor(table.resolve(value) ?? new URL("data:,"))) {
    setTimeout(() => element.dispatchEvent(new Event("load")));
    return "";
  }
  const answered = answeredAddress(table, `${value}`);
  if (element instanceof HTMLLinkElement) failLinkIfMissing(table, element, answered);
  // The page that the build put in a frame would hide its next one.
  if (element instanceof HTMLIFrameElement) element.removeAttribute("srcdoc");
  return (element instanceof HTMLObjectElement && table.objectAddress?.(element, `${value}`, answered)) || answered;
}

/**
 * Sets an attribute as `answerAttributes` would.
 * @param {Table} table
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
export function setLoadingAttribute(table, element, name, value) {
  const answered = `${answeredAttribute(table, element, name, value)}`;
  if (name === "xlink:href") element.setAttributeNS("http://www.w3.org/1999/xlink", name, answered);
  else element.setAttribute(name, answered);
}

/**
 * A link is a load only once it has `download`, which may come after its address.
 * @param {Table} table
 * @param {Element} link
 */
export function answerDownload(table, link) {
  const address = link.localName === "a" && link.getAttributeNode("href");
  table.hold?.(link);
  if (address) address.value = answeredAddress(table, address.value);
}

/**
 * Makes attributes read as they were written.
 * @param {Table} table
 */
export function readAttributesAsWritten(table) {
  for (const name of /** @type {const} */ (["getAttribute", "getAttributeNS"])) {
    Element.prototype[name] = new Proxy(/** @type {any} */ (Element.prototype[name]), {
      apply: (read, element, parts) => asWritten(table, read.apply(element, parts)),
    });
  }
}

/** @param {Table} table */
export function answerAttributes(table) {
  const { setAttribute, setAttributeNS } = Element.prototype;
  Element.prototype.setAttribute = converting(setAttribute, (element, name, value) => {
    if (name === "download") answerDownload(table, element);
    return [name, answeredAttribute(table, element, name, value)];
  });
  Element.prototype.setAttributeNS = converting(setAttributeNS, (element, space, name, value) => [
    space,
    name,
    answeredAttribute(table, element, name, value),
  ]);
  readAttributesAsWritten(table);
}
