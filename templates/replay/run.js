// Runs the page's scripts, once they are unpacked, as its parser would have run them.

import { payload } from "../layer/payload.js";
import { codeOf, runScript } from "./script.js";
import { rewind, settled } from "./tree.js";

/**
 * One script. It has a `script` or a `module`, or the browser is to load it, or it has nothing to run.
 * @typedef {object} Step
 * @property {number} [place] the `data-packed` of its element, if it has one
 * @property {Record<string, string>} [attributes] what that element had to do without, so as not to run
 * @property {number} [script]
 * @property {number} [module]
 * @property {boolean} [isOutside]
 *
 * @typedef {object} Schedule
 * @property {Step[]} first these need no part of the page. The first of all holds the modules.
 * @property {Step[]} blocking
 * @property {Step[]} deferred
 *
 * @typedef {Document & { releaseLoad?: (staysSilent?: boolean) => void, stopHolding?: () => () => void }} Held
 * @typedef {Generator<Promise<unknown> | undefined, void>} Work
 */

/**
 * Does the work, and waits wherever it yields a promise. Any other `yield` lets the microtasks run but no timer, as
 * between two scripts. A browser does just that between two listeners of one event, so each piece is a listener.
 * @param {Work} work
 * @param {number} pieces about how many there are
 */
function drive(work, pieces) {
  const { port1, port2 } = new MessageChannel();
  let isPaused = false;
  const resume = () => {
    isPaused = false;
    port2.postMessage(0);
  };
  const advance = () => {
    if (isPaused) return;
    const { value, done } = work.next();
    isPaused = Boolean(value || done);
    value?.then(resume);
  };
  while (pieces--) port1.addEventListener("message", () => advance());
  port1.onmessage = () => isPaused || resume();
  resume();
}

/**
 * @param {string} value
 * @param {string[]} events
 */
function announce(value, ...events) {
  Object.defineProperty(document, "readyState", { configurable: true, value });
  for (const type of events) document.dispatchEvent(new Event(type, { bubbles: type === "DOMContentLoaded" }));
}

/**
 * Has the browser load a script from the host, or from a host that is allowed.
 * @param {Element} place
 */
function loadOutside(place) {
  const script = /** @type {HTMLScriptElement} */ (document.createElementNS(place.namespaceURI, "script"));
  for (const attribute of [...place.attributes]) script.setAttributeNode(place.removeAttributeNode(attribute));
  place.replaceWith(script);
  return script.hasAttribute("async") ? undefined : settled(script);
}

/**
 * @param {Schedule} schedule
 * @param {typeof import("./write.js").catchWrites} [catchWrites]
 * @param {() => Promise<unknown>} [restoreMarkup]
 * @param {() => Promise<boolean>} [loadsEarly]
 * @returns {Work}
 */
function* replay({ first, blocking, deferred }, catchWrites, restoreMarkup, loadsEarly) {
  while (!loadsEarly && document.readyState === "loading") yield new Promise((resume) => setTimeout(resume));
  yield restoreMarkup?.();
  const { releaseLoad, stopHolding, body } = /** @type {Held} */ (document);
  for (const name of ["releaseLoad", "stopHolding"]) Reflect.deleteProperty(document, name);
  const sendHeldEvents = stopHolding?.();
  // The payload, its loader and this script are no part of the page.
  const packed = document.getElementById("gamePayload");
  for (const own of [packed?.nextElementSibling, packed, /** @type {Element} */ (/** @type {unknown} */ (payload))]) own?.remove();

  /** @type {Element[]} */
  const places = [];
  for (const place of document.querySelectorAll("script[data-packed]")) {
    places[Number(place.getAttribute("data-packed"))] = place;
  }
  /** @type {((module: number) => unknown) | undefined} */
  let runModule;

  /**
   * @param {Step} step
   * @param {boolean} [canWrite]
   * @returns {Work}
   */
  function* run({ place: number = -1, attributes = {}, script, module, isOutside }, canWrite) {
    const place = places[number];
    const isInline = !isOutside && !Object.keys(attributes).some((name) => /src|href/.test(name));
    for (const name of ["data-packed", "data-cfasync", "type"]) place?.removeAttribute(name);
    for (const name in attributes) place?.setAttributeNode(Object.assign(document.createAttribute(name), { value: attributes[name] }));
    if (place) place.textContent = isInline && script !== undefined ? codeOf(script) : "";
    const endWrites = place && catchWrites?.(canWrite ? place : undefined, body);
    if (isOutside) {
      yield place?.isConnected ? loadOutside(place) : undefined;
    } else if (script !== undefined) {
      const { run } = runScript(script, place);
      runModule ??= run;
    } else if (module !== undefined) {
      try {
        Promise.resolve(runModule?.(module)).catch(reportError);
      } catch (error) {
        reportError(error);
      }
    }
    yield endWrites?.();
    if (!isInline && !isOutside && !place?.hasAttribute("nomodule")) place?.dispatchEvent(new Event("load"));
  }

  for (const step of first) yield* run(step);
  const grow = rewind(blocking.flatMap((step) => places[step.place ?? -1] ?? []));
  if (releaseLoad) announce("loading");
  for (const step of blocking) {
    const place = places[step.place ?? -1];
    if (place) yield grow(place);
    yield* run(step, true);
  }
  yield grow();
  if (releaseLoad) announce("interactive", "readystatechange");
  yield;
  for (const step of deferred) yield* run(step);
  sendHeldEvents?.();
  if (!releaseLoad) return;

  announce("interactive", "DOMContentLoaded");
  let poses = false;
  if (loadsEarly) yield loadsEarly().then((can) => (poses = can));
  if (poses) announce("complete");
  else Reflect.deleteProperty(document, "readyState");
  yield;
  const hasLoaded = document.readyState === "complete";
  releaseLoad(poses);
  if (hasLoaded) {
    document.dispatchEvent(new Event("readystatechange"));
    dispatchEvent(new Event("load"));
    dispatchEvent(new PageTransitionEvent("pageshow"));
  }
}

/**
 * @param {Schedule} schedule
 * @param {typeof import("./write.js").catchWrites} [catchWrites] for a page whose scripts may call `document.write`
 * @param {() => Promise<unknown>} [restoreMarkup] for one whose markup waits for embedded files
 * @param {() => Promise<boolean>} [loadsEarly] for one that starts while its files are arriving: see `early.js`
 */
export function runPage(schedule, catchWrites, restoreMarkup, loadsEarly) {
  const { first, blocking, deferred } = schedule;
  drive(replay(schedule, catchWrites, restoreMarkup, loadsEarly), 3 * (first.length + blocking.length + deferred.length + 2));
}
