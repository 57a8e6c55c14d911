// Answers `image.src = …`, `new Audio(…)` and the other properties that load a file.

import { answeredAddress, asWritten } from "./addresses.js";
import { answerDownload, answeredAttribute, readAttributesAsWritten } from "./attributes.js";
import { constructing, convertProperty, reflections } from "./patch.js";

/** @param {import("./table.js").Table} table */
export function answerProperties(table) {
  const others = [
    ["img audio video", "currentSrc", "url"],
    ["a", "href", "url"],
  ];
  for (const [prototype, name, form] of reflections([...table.settings.attributes, ...others])) {
    if (form === "script") continue;
    convertProperty(
      prototype,
      name,
      (element, value) => answeredAttribute(table, element, name, value),
      (_, value) => {
        const written = asWritten(table, value);
        return written === value || form === "srcset" ? written : `${table.resolve(written)}`;
      },
    );
  }
  convertProperty(HTMLAnchorElement.prototype, "download", (link, name) => {
    answerDownload(table, link);
    return name;
  });

  // `className` is an animated string too, and one does not know its element.
  const addresses = new WeakSet();
  for (const { prototype } of [SVGUseElement, SVGImageElement, SVGFEImageElement]) {
    convertProperty(
      prototype,
      "href",
      (_, value) => value,
      (_, animated) => addresses.add(animated) && animated,
    );
  }
  convertProperty(
    SVGAnimatedString.prototype,
    "baseVal",
    (animated, value) => (addresses.has(animated) ? answeredAddress(table, `${value}`) : value),
    (_, value) => asWritten(table, value),
  );

  globalThis.Audio = constructing(Audio, (address) => [address && answeredAddress(table, `${address}`)]);
  readAttributesAsWritten(table);
}
