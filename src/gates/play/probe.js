// Runs before the page's own code, in every frame and worker, and tells the play gate what the browser's own events
// do not. It keeps its own references, so a page that replaces `requestAnimationFrame` is still measured truly.
(() => {
  const scope = /** @type {Record<string | symbol, any>} */ (/** @type {unknown} */ (globalThis));
  const binding = scope.stickfightGate;
  const { stringify } = JSON;
  /** @param {object} message */
  const tell = (message) => binding(stringify(message));

  addEventListener(
    "securitypolicyviolation",
    ({ blockedURI, effectiveDirective, disposition }) => {
      if (blockedURI.includes("://")) tell({ request: blockedURI });
      else if (disposition === "enforce") {
        tell({ error: `the page's Content-Security-Policy (${effectiveDirective}) blocked: ${blockedURI}` });
      }
    },
    true,
  );
  if (!scope.document) return;

  // WebRTC passes by proxies and policies, so the page never gets the real thing.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) {
    scope[name] = function () {
      tell({ request: "a WebRTC connection" });
      throw new DOMException("Refused by the play gate", "NotAllowedError");
    };
  }

  // These hints reach a name server or a host without any request to show for it.
  const hint = "link[rel~=dns-prefetch i], link[rel~=preconnect i]";
  new MutationObserver((changes) => {
    for (const node of changes.flatMap(({ target, addedNodes }) => [target, ...Array.from(addedNodes)])) {
      if (node instanceof HTMLLinkElement && node.matches(hint) && node.href) tell({ request: node.href });
    }
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["rel", "href"] });

  // A link that the gate's own tap lands on is the player's choice, not the page's request.
  addEventListener(
    "click",
    (event) => {
      const link = event.composedPath().find((node) => node instanceof Element && node.matches(":any-link"));
      const target = link instanceof Element ? (link.getAttribute("href") ?? "") : "#";
      if (event.isTrusted && !/^\s*(#|javascript:)/i.test(target)) event.preventDefault();
    },
    true,
  );

  if (window !== top) return;

  // The page is kept where it is, so that the other gates can still judge it.
  scope.navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
    const { url, sameDocument } = event.destination;
    const path = url.split(/[?#]/)[0];
    if (sameDocument || !/^https?:/.test(url) || path === location.origin + location.pathname) return;
    tell({ request: url });
    event.preventDefault();
  });

  // Times are since the epoch, so that they carry across a reload.
  const { timeOrigin } = performance;
  const elapsed = performance.now.bind(performance);
  const nextFrame = requestAnimationFrame.bind(window);
  const BATCH = 10;
  /** @type {number[]} */
  const frames = [];
  const flush = () => tell({ frames: frames.splice(0) });
  const count = () => {
    if (frames.push(timeOrigin + elapsed()) === BATCH) flush();
    nextFrame(count);
  };
  nextFrame(count);
  addEventListener("pagehide", flush);
  scope[Symbol.for("stickfightGate")] = () => {
    flush();
    tell({ end: timeOrigin + elapsed() });
  };

  tell({ start: timeOrigin });
  new PerformanceObserver((list) => {
    for (const { startTime } of list.getEntriesByName("first-contentful-paint")) {
      tell({ paint: timeOrigin + startTime });
    }
  }).observe({ type: "paint", buffered: true });
})();
