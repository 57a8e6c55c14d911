// From `file://`, a document at a `blob:` address is of another origin, so a script cannot reach into an SVG `<object>`.
// An empty document is of the page's own, and the picture is put into that.

import { shadow } from "./patch.js";

/**
 * @param {string} text
 * @param {HTMLObjectElement} object
 */
function fill(text, object) {
  const inner = object.contentDocument;
  if (!inner?.body) return;
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  inner.documentElement.replaceWith(svg);
  shadow(object, { getSVGDocument: () => object.contentDocument });
  setTimeout(() => object.contentDocument === inner && object.dispatchEvent(new Event("load")));

  // The size that the picture would have given the object, as a rule that any other overrules.
  const [, , across, down] = svg.getAttribute("viewBox")?.trim().split(/[\s,]+/) ?? [];
  const [width, height] = ["width", "height"].map((name) => svg.getAttribute(name)?.replace(/[\d.]$/, "$&px"));
  const isSized = object.hasAttribute("width") || object.hasAttribute("height");
  const ratio = across ? `${across}/${down}` : `${parseFloat(`${width}`)}/${parseFloat(`${height}`)}`;
  const sheet = new CSSStyleSheet();
  const selector = `object[data=${JSON.stringify(object.getAttributeNode("data")?.value)}]`;
  sheet.replaceSync(`@layer{:where(${selector}){aspect-ratio:${ratio};${isSized ? "" : `width:${width ?? "100%"}`}}}`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
}

/** @param {import("./table.js").Table} table */
export function openObjects(table) {
  if (location.protocol !== "file:") return;
  /** @type {Map<HTMLObjectElement, string>} */
  const pictures = new Map();
  // An object has a fresh document each time that it is put in the page, or given an address.
  new MutationObserver(() => pictures.forEach(fill)).observe(document, { subtree: true, childList: true, attributeFilter: ["data"] });
  table.objectAddress = (object, written, answered) => {
    const { bytes, type } = table.find(written) ?? {};
    // Its own answer may pass by here again.
    if (!written.startsWith("about:blank#")) pictures.delete(object);
    if (!bytes || type !== "image/svg+xml") return answered;
    pictures.set(object, new TextDecoder().decode(bytes));
    return `about:blank#${answered}`;
  };
}
