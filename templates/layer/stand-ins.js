// Only the browser can load a picture or a sound for an element or a style, and it cannot be made to wait. So a file that
// is on its way gets an address that loads nothing, and that is exchanged wherever it stands once the file has come.

import { answeredAddress, givenBy } from "./addresses.js";
import { arrivalOf } from "./late.js";
import { convertProperty } from "./patch.js";
import { payload } from "./payload.js";

const BLOB = /blob:\S*?\/[\da-f-]{36}/g;

/** @param {import("./table.js").Table} table */
export function standInForLateFiles(table) {
  /** @type {Map<string, { arrival: Promise<unknown>, real?: string }>} */
  const standIns = new Map();
  /** @type {Set<ParentNode>} What may hold one. An element need not be in the document to load a file. */
  const holders = new Set();
  let isArriving = true;

  /** @param {string} text */
  const exchanged = (text) => text.replace(BLOB, (address) => standIns.get(address)?.real ?? address);

  /** @param {unknown} element */
  const arrivalsFor = (element) => {
    const all = element instanceof Element ? [element, ...element.querySelectorAll("source")] : [];
    const addresses = all.flatMap((own) => [...own.attributes]).flatMap(({ value }) => value.match(BLOB) ?? []);
    return addresses.flatMap((address) => standIns.get(address)?.arrival ?? []);
  };

  /** @param {CSSStyleSheet | CSSRule} parent */
  const exchangeInRules = (parent) => {
    for (const rule of /** @type {Iterable<CSSStyleRule>} */ (Reflect.get(parent, "cssRules") ?? [])) {
      if (exchanged(rule.cssText) === rule.cssText) continue;
      if (rule.style) rule.style.cssText = exchanged(rule.style.cssText);
      exchangeInRules(rule);
    }
  };

  /** @param {ParentNode} root */
  const exchangeIn = (root) => {
    for (const element of [root, ...root.querySelectorAll("*")].filter((own) => own instanceof Element)) {
      for (const attribute of [...element.attributes].filter(({ value }) => exchanged(value) !== value)) {
        attribute.value = exchanged(attribute.value);
        if (element.parentNode instanceof HTMLMediaElement) element.parentNode.load();
      }
      if (element instanceof HTMLStyleElement && element.sheet) exchangeInRules(element.sheet);
    }
    Reflect.get(root, "adoptedStyleSheets")?.forEach(exchangeInRules);
  };

  /** @param {Event} event */
  const silence = (event) => arrivalsFor(event.target).length && event.stopImmediatePropagation();

  /** @type {<T>(holder: T) => T} */
  const hold = (holder) => {
    if (isArriving && holder instanceof Node) {
      holders.add(/** @type {any} */ (holder));
      holder.addEventListener("error", silence, true);
    }
    return holder;
  };

  // A copy of a template may bring one into the page at any time.
  const observer = new MutationObserver((changes) => {
    const added = standIns.size ? changes.flatMap((change) => [...change.addedNodes]) : [];
    added.filter((node) => node instanceof Element).forEach(exchangeIn);
  });
  /** @type {<T extends Node>(root: T) => T} */
  const watch = (root) => (isArriving && observer.observe(root, { subtree: true, childList: true }), hold(root));
  watch(document);
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, { apply: (...call) => watch(Reflect.apply(...call)) });
  convertProperty(Element.prototype, "innerHTML", (element, html) => (hold(element), html));
  globalThis.Audio = new Proxy(Audio, { construct: (...call) => hold(Reflect.construct(...call)) });
  table.hold = hold;

  /** @type {Map<string, string>} */
  const given = new Map();
  table.standIn = (written, sheets) => {
    const key = `${table.resolve(written, sheets[0])} ${written}`;
    const awaited = arrivalOf(table, written, sheets[0]);
    if (!awaited || given.has(key)) return awaited && given.get(key);
    const address = URL.createObjectURL(new Blob([" "], { type: "text/plain" }));
    const arrival = awaited.then(() => {
      standIns.set(address, { arrival, real: answeredAddress(table, written, sheets) });
      holders.forEach(exchangeIn);
    });
    standIns.set(address, { arrival });
    given.set(key, address);
    givenBy(table).written.set(address, written);
    return address;
  };
  const stop = () => {
    isArriving = false;
    holders.clear();
    if (!standIns.size) observer.disconnect();
  };
  // After the last exchange.
  Promise.resolve(payload.waitFor?.(undefined, true)).then(() => setTimeout(stop), stop);

  convertProperty(HTMLImageElement.prototype, "complete", Object, (image, value) => value && !arrivalsFor(image).length);
  /** @type {WeakMap<object, object>} The sounds that are to play once they have come. */
  const wanted = new WeakMap();
  /** @type {[any, string][]} */
  const methods = [[HTMLImageElement.prototype, "decode"], [HTMLMediaElement.prototype, "play"], [HTMLAnchorElement.prototype, "click"]];
  for (const [prototype, name] of methods) {
    const method = prototype[name];
    prototype[name] = function () {
      const arrivals = arrivalsFor(this);
      if (!arrivals.length) return method.call(this);
      wanted.set(this, arrivals);
      const interrupted = new DOMException("The play() request was interrupted by a call to pause().", "AbortError");
      return Promise.all(arrivals).then(() => (wanted.has(this) ? method.call(this) : Promise.reject(interrupted)));
    };
  }
  const { pause } = HTMLMediaElement.prototype;
  HTMLMediaElement.prototype.pause = function () {
    wanted.delete(this);
    pause.call(this);
  };
  table.pictures = () => [...holders].filter((holder) => holder instanceof HTMLImageElement);
}
