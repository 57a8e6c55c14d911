/**
 * The loading screen of a large page: a bar in the palette's colours. Whatever the page itself shows stays in view, and a
 * page that hears the progress gets no bar.
 */
function loadingScreen() {
  const { body, documentElement } = document;
  /** @type {Record<string, string | undefined>} The palette block comes first, and may have lost its id. */
  const colors = JSON.parse(document.querySelector("head>script[type='application/json']")?.textContent ?? "{}").colors ?? {};
  /** @param {Element} element */
  const hasBackground = (element) => {
    const { backgroundColor, backgroundImage } = getComputedStyle(element);
    return backgroundColor !== "rgba(0, 0, 0, 0)" || backgroundImage !== "none";
  };
  const isBare = !body.querySelector(":not(script,canvas,template)") && !body.innerText.trim() && ![body, documentElement].some(hasBackground);

  const screen = document.createElement("game-loading");
  screen.style.cssText = "all:initial;position:fixed;inset:0;z-index:2147483646;pointer-events:none";
  const bar = document.createElement("progress");
  bar.style.cssText = `all:revert;position:absolute;left:30%;width:40%;top:${isBare ? 48 : 88}%`;
  bar.style.accentColor = colors.accent ?? colors.ink ?? "";
  bar.ariaLabel = "Loading";
  bar.value = 0;
  if (!IS_HEARD) {
    screen.append(bar);
    if (isBare) screen.style.background = colors.paper ?? "";
  }
  const notice = screen.appendChild(document.createElement("dialog"));
  notice.style.cssText = "all:revert;top:30%;font-family:sans-serif";
  // Outside the body, which the page may hide or move.
  documentElement.append(screen);

  /** The longest that work goes on, in milliseconds, before the browser is given time to draw. */
  let longestStretch = 100;
  let lastPause = performance.now();
  let waits = 0;

  /**
   * Moves the bar on, and lets the browser draw if that is due.
   * @param {number} share of all the work
   */
  async function advance(share) {
    bar.value += share;
    if (performance.now() - lastPause < longestStretch) return;
    // A timer would wait a second in a tab that is hidden.
    const { port1, port2 } = new MessageChannel();
    await new Promise((resume) => {
      port1.onmessage = resume;
      port2.postMessage(0);
    });
    lastPause = performance.now();
  }

  /** @param {number} change in how many loads wait for their files */
  function count(change) {
    waits += change;
    bar.style.visibility = waits ? "" : "hidden";
  }

  return {
    advance,
    /** @type {(from: number, to: number) => Promise<void>} The bar fills once before the start, and once after it. */
    arrive: (from, to) =>
      advance((to - from) / (from < NEEDED_LENGTH ? NEEDED_LENGTH / (1 - DECODING_SHARE) : PAYLOAD_LENGTH - NEEDED_LENGTH)),
    /** @param {string} text */
    say(text) {
      if (notice.textContent !== text) Object.assign(notice, { open: Boolean(text), textContent: text });
    },
    remove: () => screen.remove(),
    /** Leaves the page to the game. The bar becomes a line at its foot. */
    stepAside: STARTS_EARLY
      ? () => {
          [longestStretch, screen.style.background, bar.value] = [8, "", 0];
          bar.style.cssText += ";inset:auto 0 0;width:100%;height:8px";
          count(0);
        }
      : Object,
    /** @type {(arrival?: Promise<unknown>) => Promise<unknown> | undefined} */
    showWhile: STARTS_EARLY ? (arrival) => arrival && (count(1), arrival.finally(() => count(-1))) : Object,
  };
}
