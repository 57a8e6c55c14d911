// Holds events back until the scripts that handle them are unpacked. It stands in the head, and `run.js` ends it.
{
  const types = document.currentScript?.dataset.events?.split(" ") ?? [];
  const holding = new AbortController();
  /** @type {(() => void)[]} */
  const held = [];

  /** @param {Event} event */
  const hold = (event) => {
    const target = /** @type {EventTarget & { src?: string }} */ (event.target);
    // `markup.js` waits for the links that it puts back.
    const isOurs = target instanceof HTMLLinkElement && !target.hasAttribute(`on${event.type}`);
    if (target === document || event instanceof ErrorEvent || isOurs) return;
    event.stopImmediatePropagation();
    // The handler may want to refuse what these do.
    if (event.type === "click" || event.type === "submit") event.preventDefault();
    const source = target.src;
    const SameEvent = /** @type {typeof Event} */ (event.constructor);
    // A script that has set another source waits for that one.
    held.push(() => target.src === source && target.dispatchEvent(new SameEvent(event.type, event)));
  };

  // An element's `load` never reaches the window.
  for (const root of [window, document]) {
    for (const type of types) root.addEventListener(type, hold, { capture: true, signal: holding.signal });
  }
  /** @type {import("./run.js").Held} */ (document).stopHolding = () => {
    holding.abort();
    return () => held.forEach((send) => send());
  };
}
