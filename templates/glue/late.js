// The page's scripts run once the payload is unpacked, which may be after the events that they wait for.
// Both exports are called ahead of those scripts.

/** @param {() => void} task */
function afterScripts(task) {
  // The page's modules join the queue between these two.
  queueMicrotask(() => queueMicrotask(task));
}

/** Sends the events that `early.js` has held back. */
export function repeatHeldEvents() {
  afterScripts(/** @type {Document & { stopHolding: () => () => void }} */ (document).stopHolding());
}

/** Sends each event of the page's loading again, if it has passed. */
export function repeatLoadEvents() {
  const state = document.readyState;
  afterScripts(() => {
    if (state === "loading") return;
    Object.defineProperty(document, "readyState", { configurable: true, value: "interactive" });
    document.dispatchEvent(new Event("readystatechange"));
    document.dispatchEvent(new Event("DOMContentLoaded", { bubbles: true }));
    delete (/** @type {{ readyState?: string }} */ (document).readyState);
    if (state !== "complete") return;
    document.dispatchEvent(new Event("readystatechange"));
    dispatchEvent(new Event("load"));
    dispatchEvent(new PageTransitionEvent("pageshow"));
  });
}
