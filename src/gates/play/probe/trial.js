// Tells the trial how a built page's start is going. It runs after `frames.js`, and only in a trial.
(() => {
  const scope = /** @type {Record<string, any>} */ (/** @type {unknown} */ (globalThis));
  if (!scope.stickfightFrames) return;
  const { hasStarted, watch } = scope.stickfightFrames;

  /** A game has all that it starts with once it has gone this long, and this many frames, without loading a file. */
  const QUIET_MS = 1000;
  const QUIET_FRAMES = 10;
  let lastLoad = { time: 0, frames: 0 };
  const noteLoad = () => void (lastLoad = { time: performance.now(), frames: 0 });
  // A built page answers every load in one of these forms.
  watch(XMLHttpRequest.prototype, "open", noteLoad);
  watch(URL, "createObjectURL", noteLoad);
  for (const name of ["arrayBuffer", "blob", "bytes", "json", "text"]) watch(Response.prototype, name, noteLoad);
  let decoding = 0;
  watch(BaseAudioContext.prototype, "decodeAudioData", (/** @type {Promise<unknown>} */ sound) => {
    decoding++;
    const end = () => (decoding--, noteLoad());
    sound.then(end, end);
  });

  const nextFrame = requestAnimationFrame;
  // The loader ends by adding a script that carries the module. A page may remove it later.
  let wasUnpacked = false;
  const isUnpacked = () => (wasUnpacked ||= [...document.scripts].some((script) => "wasm" in script));
  new MutationObserver((changes, observer) => {
    wasUnpacked ||= changes.some((change) => [...change.addedNodes].some((node) => "wasm" in node));
    if (wasUnpacked) observer.disconnect();
  }).observe(document, { subtree: true, childList: true });
  const count = () => {
    if (decoding || !isUnpacked()) noteLoad();
    else lastLoad.frames++;
    nextFrame(count);
  };
  nextFrame(count);

  let hasModule = false;
  let hasActed = false;
  /** @type {string | undefined} Why the module could not be linked, which a page may catch and keep to itself. */
  let refusal;
  /** @param {unknown} instance or a promise of one */
  const noteModule = (instance) => {
    if (!isUnpacked()) return;
    hasModule = true;
    Promise.resolve(instance).then(
      () => (refusal = undefined),
      (error) => (refusal = `${error}`),
    );
    const changes = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver(() => (hasActed = true)).observe(document, changes);
  };
  for (const name of ["instantiate", "instantiateStreaming"]) watch(WebAssembly, name, noteModule);
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(...call) {
      const instance = Reflect.construct(...call);
      noteModule(instance);
      return instance;
    },
  });

  let lacksGraphics = false;
  watch(HTMLCanvasElement.prototype, "getContext", (/** @type {unknown} */ context) => {
    hasActed = true;
    // A game may ask for the newest kind, and then for an older one.
    lacksGraphics = !context;
  });
  watch(scope.GPU?.prototype, "requestAdapter", (/** @type {Promise<unknown>} */ asked) => {
    asked.then((adapter) => (lacksGraphics = !adapter), noteLoad);
  });

  scope.stickfightTrial = {
    state() {
      const isQuiet = hasStarted() && lastLoad.frames >= QUIET_FRAMES && performance.now() - lastLoad.time >= QUIET_MS;
      const texts = [...document.querySelectorAll("body > div")].map((div) => /** @type {HTMLElement} */ (div).innerText);
      const notice = texts.map((text) => text.match(/^The game has stopped: (.*)/s)?.[1]).find(Boolean);
      // A page may try again in another way.
      const stop = notice ?? (isQuiet ? refusal : undefined);
      return JSON.stringify({ stop, isQuiet, hasModule, hasActed, lacksGraphics });
    },
    pressButton() {
      noteLoad();
      [...document.querySelectorAll("button")].find((button) => button.checkVisibility())?.click();
    },
  };
})();
