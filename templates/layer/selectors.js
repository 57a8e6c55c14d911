// Lets a selector such as `[src$=".png"]` see an address as it was written.
// An element whose address was answered gets a twin of that attribute, and the selector tests the twin.

import { asWritten } from "./addresses.js";
import { converting } from "./patch.js";

const TWIN = "data-written-";

/** @param {import("./table.js").Table} table */
export function matchAsWritten(table) {
  const rows = table.settings.attributes.filter(([, , form]) => form === "url" || form === "srcset");
  const names = [...new Set(rows.map(([, name]) => name))];
  const tests = new RegExp(`\\[\\s*(${names.join("|")})\\s*([~|^$*]?=(?:"[^"]*"|'[^']*'|[^\\]"'])*)\\]`, "gi");
  // `:where` adds nothing to the selector's weight.
  table.selector = (text) => text.replace(tests, `:is([${TWIN}$1$2],[$1$2]:where(:not([${TWIN}$1])))`);

  const holders = names.flatMap((name) => [`[${name}]`, `[${TWIN}${name}]`]).join();
  /** @param {Node} root */
  const update = (root) => {
    const inside = /** @type {Partial<ParentNode>} */ (root).querySelectorAll?.(holders) ?? [];
    for (const element of root instanceof Element ? [root, ...inside] : inside) {
      for (const name of names) {
        const value = element.getAttributeNode(name)?.value ?? "";
        const written = asWritten(table, value);
        if (written === value) element.removeAttribute(TWIN + name);
        else if (element.getAttribute(TWIN + name) !== written) element.setAttribute(TWIN + name, written);
      }
    }
  };
  const observer = new MutationObserver((changes) => {
    for (const { type, target, addedNodes } of changes) (type === "attributes" ? [target] : addedNodes).forEach(update);
  });
  observer.observe(document, { subtree: true, childList: true, attributeFilter: names });
  update(document);

  for (const { prototype } of /** @type {any[]} */ ([Document, DocumentFragment, Element])) {
    for (const name of ["querySelector", "querySelectorAll", "matches", "closest"].filter((own) => own in prototype)) {
      prototype[name] = converting(prototype[name], (node, written) => {
        const selector = table.selector?.(`${written}`);
        if (selector !== `${written}`) update(node.getRootNode());
        return [selector];
      });
    }
  }
}
