// The loading screen of a large page.

/** The longest that work goes on, in milliseconds, before the browser is given time to draw. */
const LONGEST_STRETCH = 100;

/** Shows a bar in the palette's colours. Whatever the page itself shows stays in view. */
function loadingScreen() {
  const { body, documentElement } = document;
  /** @type {Record<string, string | undefined>} The palette block comes first, and may have lost its id. */
  const colors = JSON.parse(document.querySelector("head>script[type='application/json']")?.textContent ?? "{}").colors ?? {};
  /** @param {Element} element */
  const hasBackground = (element) => {
    const { backgroundColor, backgroundImage } = getComputedStyle(element);
    return backgroundColor !== "rgba(0, 0, 0, 0)" || backgroundImage !== "none";
  };
  const isBare = !body.querySelector(":not(script,canvas)") && !body.innerText.trim() && ![body, documentElement].some(hasBackground);

  const screen = document.createElement("div");
  screen.style.cssText = "all:initial;position:fixed;inset:0;z-index:2147483646;pointer-events:none";
  if (isBare) screen.style.background = colors.paper ?? "";
  const bar = screen.appendChild(document.createElement("progress"));
  bar.style.cssText = `all:revert;position:absolute;left:30%;width:40%;top:${isBare ? 48 : 88}%`;
  bar.style.accentColor = colors.accent ?? colors.ink ?? "";
  bar.ariaLabel = "Loading";
  bar.value = 0;
  const notice = screen.appendChild(document.createElement("dialog"));
  notice.style.cssText = "all:revert;top:30%;font-family:sans-serif";
  // Outside the body, which the page may hide or move.
  documentElement.append(screen);

  let lastPause = performance.now();
  return {
    /**
     * Moves the bar on, and lets the browser draw if that is due.
     * @param {number} share of all the work
     */
    async advance(share) {
      bar.value += share;
      if (performance.now() - lastPause < LONGEST_STRETCH) return;
      // A timer would wait a second in a tab that is hidden.
      const { port1, port2 } = new MessageChannel();
      await new Promise((resume) => {
        port1.onmessage = resume;
        port2.postMessage(0);
      });
      lastPause = performance.now();
    },
    /** @param {boolean} isStalled */
    setStalled(isStalled) {
      notice.open = isStalled;
      notice.textContent = isStalled ? "The download has stalled, or was cut short. If the bar does not move, load the page again." : "";
    },
    remove: () => screen.remove(),
  };
}
