// Gives the page's markup and styles the embedded files that they were written to load.

import { INLINED, answeredCss } from "../layer/addresses.js";
import { setLoadingAttribute } from "../layer/attributes.js";
import { settled } from "./tree.js";

/** @typedef {import("../layer/table.js").Table} Table */

/** Begins the name of an attribute that has to wait for its file. */
const WAITING = "data-packed-";
/** Begins such an address in CSS. Until it is taken away, the address is one that loads nothing. */
const WAITING_IN_CSS = "data:,packed";
/** Holds the address of the link that a `<style>` stands in for. */
const WAS_LINK = "data-link";

/** @param {string} text */
const released = (text) => text.replaceAll(WAITING_IN_CSS, "");

/**
 * Lets the table answer with a file that stands in the markup.
 * @param {Table} table
 * @param {string} written
 * @param {() => import("../layer/payload.js").Bytes} read
 */
function offer(table, written, read) {
  const url = table.resolve(written);
  /** @type {ReturnType<typeof read> | undefined} */
  let bytes;
  table.inlined.set(url && table.pathsFor(url)?.[0], () => (bytes ??= read()));
}

/**
 * Puts a link back. The `<style>` stays until the link has loaded, and for good where the host's policy refuses that.
 * @param {Table} table
 * @param {Element} style
 * @param {string} written
 */
async function restoreLink(table, style, written) {
  const css = released(style.textContent ?? "");
  offer(table, written, () => new TextEncoder().encode(css));
  const link = document.createElement("link");
  style.removeAttribute(WAS_LINK);
  for (const { name, value } of style.attributes) link.setAttribute(name, value);
  setLoadingAttribute(table, link, "href", written);
  style.after(link);
  if (style.isConnected && (await settled(link)).type === "error") return;
  style.remove();
}

/**
 * @param {Table} table
 * @param {ParentNode} root
 * @returns {Promise<unknown>} it waits for the style sheets, as a script would
 */
export function restoreMarkup(table, root = document) {
  const loading = [];
  for (const element of root.querySelectorAll("*")) {
    for (const { name, value } of [...element.attributes]) {
      for (const [, encoded, base64] of value.matchAll(INLINED)) {
        const written = decodeURIComponent(encoded);
        offer(table, written, () => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
        // Its selectors have yet to be led to the addresses as they were written.
        if (table.selector && element.matches("link[rel~=stylesheet]")) setLoadingAttribute(table, element, name, written);
      }
      if (name.startsWith(WAITING)) {
        element.removeAttribute(name);
        setLoadingAttribute(table, element, name.slice(WAITING.length), value);
        if (element.parentNode instanceof HTMLMediaElement) element.parentNode.load();
      } else if (value.includes(WAITING_IN_CSS)) {
        setLoadingAttribute(table, element, name, released(value));
      }
    }
    if (element.localName === "style") {
      const [css, link] = [element.textContent ?? "", element.getAttribute(WAS_LINK)];
      if (link) loading.push(restoreLink(table, element, link));
      const answered = table.selector || css.includes(WAITING_IN_CSS) ? answeredCss(table, released(css)) : css;
      if (answered !== css) element.textContent = answered;
    }
    if (element instanceof HTMLTemplateElement) restoreMarkup(table, element.content);
  }
  return Promise.all(loading);
}
