// Keeps the page from finishing its loading until its scripts are unpacked and have run. It stands in the head.
{
  let isHolding = true;
  /** @param {Event} event */
  const silence = (event) => {
    // The parser's end comes too early for the scripts, so `run.js` sends it again.
    const isOfParser = event.type === "DOMContentLoaded" || document.readyState !== "complete";
    if (event.isTrusted && event.target === document && (isHolding || isOfParser)) event.stopImmediatePropagation();
  };
  for (const type of ["readystatechange", "DOMContentLoaded", "load", "pageshow"]) addEventListener(type, silence, true);

  // A page has not loaded while a frame in it is open for writing. In a sandbox, the frame cannot be reached.
  const frame = document.head.appendChild(document.createElement("iframe"));
  frame.contentDocument?.open();
  /** @type {import("./run.js").Held} */ (document).releaseLoad = (staysSilent = false) => {
    isHolding = staysSilent;
    frame.contentDocument?.close();
    frame.remove();
  };
}
