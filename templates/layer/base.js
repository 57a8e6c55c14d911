// A `<base>` that leads to the page's own folder is emptied, or `#top` would leave a page that is not that folder's index.

import { convertProperty } from "./patch.js";

/**
 * Shows scripts the base as it was written. The page's folder is the site's root.
 * @param {string} written
 */
export function showBase(written) {
  const emptied = document.baseURI;
  // A page at a `blob:` address has no folder.
  const base = /^[^:]+:\//.test(emptied) ? new URL(written.replace(/.*\//, "./"), emptied).href : emptied;
  /** @type {(target: unknown, address: string) => string} */
  const read = (_, address) => (address === emptied ? base : address);
  convertProperty(Node.prototype, "baseURI", (_, value) => value, read);
  convertProperty(HTMLBaseElement.prototype, "href", (_, value) => value, read);
  HTMLBaseElement.prototype.getAttribute = function (/** @type {string} */ name) {
    const value = Element.prototype.getAttribute.call(this, name);
    return name === "href" && value === "" ? written : value;
  };
}
