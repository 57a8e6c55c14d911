// Tells the play gate of the requests that the browser's own events do not. It runs in every frame and worker.
(() => {
  const scope = /** @type {Record<string, any>} */ (/** @type {unknown} */ (globalThis));
  const binding = scope.stickfightGate;
  const { stringify } = JSON;
  /** @param {object} message */
  const tell = (message) => binding(stringify(message));

  // An audio worklet has no events.
  scope.addEventListener?.(
    "securitypolicyviolation",
    (/** @type {SecurityPolicyViolationEvent} */ { blockedURI, effectiveDirective, disposition }) => {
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
      tell({ unproxied: "a WebRTC connection" });
      throw new DOMException("Refused by the play gate", "NotAllowedError");
    };
  }

  // These hints reach a name server or a host without any request to show for it.
  const hint = "link[rel~=dns-prefetch i], link[rel~=preconnect i]";
  new MutationObserver((changes) => {
    for (const node of changes.flatMap(({ target, addedNodes }) => [target, ...Array.from(addedNodes)])) {
      if (node instanceof HTMLLinkElement && node.matches(hint) && node.href) tell({ unproxied: node.href });
    }
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["rel", "href"] });
})();
