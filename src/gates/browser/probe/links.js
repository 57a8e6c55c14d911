// Keeps the page where it is, and tells the play gate which links the player opened.
//
// The browser's own user activation cannot say: it lasts for seconds, and the gate never stops pressing keys. So a link
// is the player's if it opens while an input is being handled. Engines queue input for their next frames, so a link
// that opens just after one is told as `late`, and the gate then looks whether it also opens with no player.
(() => {
  const scope = /** @type {Record<string, any>} */ (/** @type {unknown} */ (globalThis));
  if (!scope.document) return;
  const binding = scope.stickfightGate;
  const { stringify } = JSON;
  const { apply } = Reflect;
  const { URL, Element } = globalThis;
  /** @param {object} message */
  const tell = (message) => binding(stringify(message));
  const now = performance.now.bind(performance);
  const nextFrame = requestAnimationFrame.bind(window);

  /** "Just after" lasts this long, or this many frames where they are slow. */
  const LATE_MS = 250;
  const LATE_FRAMES = 3;
  /** How many `await`s on from a timer still count as its doing. */
  const AWAITS_FOLLOWED = 16;

  /** @type {{ event: Event, time: number, frames: number } | undefined} */
  let lastInput;
  let isInLongTimer = false;

  /** @param {Event} event */
  const noteInput = (event) => {
    if (!event.isTrusted) return;
    const input = (lastInput = { event, time: now(), frames: 0 });
    const count = () => ++input.frames <= LATE_FRAMES && input === lastInput && nextFrame(count);
    nextFrame(count);
  };
  const inputs = "keydown keypress keyup pointerdown pointerup mousedown mouseup touchstart touchend click dblclick";
  for (const type of inputs.split(" ")) addEventListener(type, noteInput, { capture: true, passive: true });

  /**
   * Puts `call` between the page and a function of the browser's.
   * @param {any} owner
   * @param {string} name
   * @param {(original: Function, self: any, values: any[]) => unknown} call
   */
  const intercept = (owner, name, call) => (owner[name] = new Proxy(owner[name], { apply: call }));

  // A timer that outlasts "just after" fires for its own reasons, whatever key happens to be down.
  const markLongTimer = async () => {
    isInLongTimer = true;
    for (let turn = 0; turn < AWAITS_FOLLOWED; turn++) await undefined;
    isInLongTimer = false;
  };
  for (const name of ["setTimeout", "setInterval"]) {
    intercept(window, name, (schedule, self, values) => {
      const [task, delay] = values;
      if (typeof task === "function" && delay > LATE_MS) {
        values[0] = (/** @type {unknown[]} */ ...given) => (markLongTimer(), apply(task, window, given));
      }
      return apply(schedule, self, values);
    });
  }

  /**
   * The whole address, if it leads out of the page.
   * @param {unknown} address
   */
  const outside = (address) => {
    if (!address || !URL.canParse(`${address}`, document.baseURI)) return undefined;
    const { href } = new URL(`${address}`, document.baseURI);
    const isThisPage = href.split(/[?#]/)[0] === location.origin + location.pathname;
    return isThisPage || /^(data|blob|about|javascript):/.test(href) ? undefined : href;
  };

  /**
   * Tells of a link if it is the player's. The caller must then stop it; any other goes on, to be heard as a request.
   * @param {unknown} address
   */
  const listAsPlayers = (address) => {
    const url = outside(address);
    if (!url || !lastInput || isInLongTimer) return false;
    const isLate = lastInput.event.eventPhase === lastInput.event.NONE;
    if (isLate && now() - lastInput.time > LATE_MS && lastInput.frames > LATE_FRAMES) return false;
    tell({ link: { url, late: isLate } });
    return true;
  };

  // `null` would mean a blocked pop-up, which a game may treat as an error.
  const standInWindow = () => ({ closed: false, location: {}, close() {}, focus() {}, blur() {}, postMessage() {} });
  intercept(window, "open", (open, self, values) =>
    listAsPlayers(values[0]) ? standInWindow() : apply(open, self, values),
  );

  /** @param {Event} event */
  const stopLink = (event) => {
    const link = event.composedPath().find((node) => node instanceof Element && node.matches(":any-link"));
    if (!(link instanceof Element) || event.type !== "click" || event.defaultPrevented) return;
    const address = link.getAttribute("href") ?? link.getAttribute("xlink:href") ?? "";
    if (/^\s*(#|javascript:)/i.test(address)) return;
    if (listAsPlayers(address) || event.isTrusted) event.preventDefault();
  };
  addEventListener("click", stopLink, true);
  // A click on a link that is in no document never reaches the window.
  for (const name of ["click", "dispatchEvent"]) {
    intercept(HTMLAnchorElement.prototype, name, (click, link, values) => {
      link.addEventListener("click", stopLink);
      return apply(click, link, values);
    });
  }

  /**
   * Attributes are read, since a field named `action` or `method` hides the property.
   * @param {Element} form
   * @param {Element | null} [button]
   */
  const actionOf = (form, button) => {
    const read = (/** @type {string} */ name) => button?.getAttribute(`form${name}`) ?? form.getAttribute(name);
    return read("method")?.toLowerCase() === "dialog" ? undefined : read("action");
  };
  /** @param {SubmitEvent} event */
  const stopForm = (event) => {
    if (event.target instanceof Element && listAsPlayers(actionOf(event.target, event.submitter))) {
      event.preventDefault();
    }
  };
  addEventListener("submit", stopForm, true);
  intercept(HTMLFormElement.prototype, "submit", (submit, form) => {
    if (!listAsPlayers(actionOf(form))) apply(submit, form, []);
  });

  // What a frame navigates to is loaded into the page, so it is a request whoever asked.
  if (window !== top) return;
  scope.navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
    const url = !event.destination.sameDocument && outside(event.destination.url);
    if (!url) return;
    if (!listAsPlayers(url)) tell({ unproxied: url });
    event.preventDefault();
  });
})();
