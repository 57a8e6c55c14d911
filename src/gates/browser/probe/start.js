// Tells the start whether a built page has loaded all that it starts with, and each time that the game does something
// which a player could see. It runs after `frames.js`, in the page and in its frames.
(() => {
  const scope = /** @type {Record<string, any>} */ (/** @type {unknown} */ (globalThis));
  const binding = scope.stickfightGate;
  const { watch, hasStarted } = scope.stickfightFrames ?? {};
  if (!watch) return;

  // The game acts when it draws, or changes the document or its title. Telling that once in a while is enough.
  let hasTold = false;
  /** Whether the game was refused the last kind of graphics that it asked for, and has not drawn since. */
  let lacksGraphics = false;
  const noteAct = () => {
    if (!hasTold) binding('{"acted":null}');
    hasTold = true;
  };
  setInterval(() => (hasTold = false), 50);

  const DRAWING = /^(clear|clearRect|draw.*|fill|fillRect|fillText|putImageData|stroke|strokeRect|strokeText|submit|transferFromImageBitmap)$/;
  const contexts = "CanvasRenderingContext2D OffscreenCanvasRenderingContext2D WebGLRenderingContext WebGL2RenderingContext ImageBitmapRenderingContext GPUQueue";
  for (const prototype of contexts.split(" ").map((name) => scope[name]?.prototype ?? {})) {
    for (const name of Object.keys(prototype).filter((name) => DRAWING.test(name) && !name.startsWith("drawingBuffer"))) {
      watch(prototype, name, () => void ((lacksGraphics = false), noteAct()));
    }
  }
  // What a worker draws cannot be seen from here.
  watch(HTMLCanvasElement.prototype, "transferControlToOffscreen", () => void setInterval(noteAct, 50));

  const { getContext } = HTMLCanvasElement.prototype;
  watch(HTMLCanvasElement.prototype, "getContext", (/** @type {unknown} */ context, /** @type {[string]} */ [kind]) => {
    // A canvas that has a context of another kind refuses too, which is the game's own doing.
    lacksGraphics = !context && !getContext.call(document.createElement("canvas"), kind);
  });
  watch(scope.GPU?.prototype, "requestAdapter", (/** @type {Promise<unknown>} */ asked) => {
    asked.then((adapter) => (lacksGraphics = !adapter), () => {});
  });

  /** The loader ends by adding a script that carries the module. A served page has no loader, and a frame may have none. */
  let isUnpacked = false;
  /** @type {WeakSet<Node>} What the parser made. Our runtime takes it out and puts it back, script by script. */
  const markup = new WeakSet();
  /** @type {string | undefined} What our own notice tells the player. */
  let notice;
  /** @param {Node} node */
  const isOurs = (node) => ["SCRIPT", "HEAD"].includes(node.nodeName) ||
    Boolean(document.querySelector("html>game-loading")?.contains(node)) ||
    node.nodeName === "GAME-LOADING" ||
    /^The game has stopped[.:] /.test(node.textContent ?? "");
  /** @param {MutationRecord[]} changes */
  const noteChanges = (changes) => {
    const isReplaying = () => document.querySelector("script[data-packed]");
    for (const { target, addedNodes, removedNodes } of changes) {
      const added = [...addedNodes];
      if (!isUnpacked) added.forEach((node) => markup.add(node));
      isUnpacked ||= added.some((node) => "wasm" in node);
      const shown = added.find((node) => node.nodeName === "DIV" && isOurs(node));
      notice ??= /** @type {HTMLElement | undefined} */ (shown)?.innerText;
      const isGames = added.length
        ? target.nodeName !== "SCRIPT" && added.some((node) => !markup.has(node) && !isOurs(node))
        : !isOurs(target) && !(removedNodes.length && ([...removedNodes].every(isOurs) || isReplaying()));
      if (isUnpacked && isGames) noteAct();
    }
  };
  const observer = new MutationObserver(noteChanges);
  /** @param {Node} root */
  const observe = (root) => observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  observe(document);
  document.addEventListener("readystatechange", () => {
    noteChanges(observer.takeRecords());
    isUnpacked ||= scope.stickfightIsServed || (window !== top && !document.getElementById("gamePayload"));
  });
  watch(Element.prototype, "attachShadow", observe);

  /** Keeps what the game did before an error apart from what it does afterwards. */
  const drawLine = () => {
    noteChanges(observer.takeRecords());
    hasTold = false;
  };
  for (const type of ["error", "unhandledrejection"]) addEventListener(type, drawLine, true);
  // A panic lies deep under the game's own code.
  scope.Error.stackTraceLimit = 30;

  /** A game has all that it starts with once it has gone this long, and this many frames, without loading a file. */
  const QUIET_MS = 700;
  const QUIET_FRAMES = 10;
  /** A timer that is set meanwhile is waited for, unless it is longer than this. */
  const LONGEST_TIMER_MS = 2500;
  let lastLoad = { time: 0, frames: 0 };
  const noteLoad = () => void (lastLoad = { time: performance.now(), frames: 0 });
  const isLoading = () => lastLoad.frames < QUIET_FRAMES || performance.now() - lastLoad.time < QUIET_MS;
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
  let timers = 0;
  const later = setTimeout;
  for (const name of ["setTimeout", "setInterval"]) {
    watch(scope, name, (/** @type {unknown} */ _, /** @type {[unknown, number]} */ [, delay = 0]) => {
      if (!isLoading() || delay > LONGEST_TIMER_MS) return;
      timers++;
      later(() => timers--, delay);
    });
  }

  const nextFrame = requestAnimationFrame;
  let frames = 0;
  const count = () => {
    frames++;
    if (decoding || !isUnpacked) noteLoad();
    else lastLoad.frames++;
    nextFrame(count);
  };
  nextFrame(count);

  let hasModule = false;
  let isLinked = false;
  /** @type {string | undefined} Why a module could not be linked, which a page may catch and keep to itself. */
  let refusal;
  /** @param {unknown} instance or a promise of one */
  const noteModule = (instance) => {
    noteChanges(observer.takeRecords());
    if (!isUnpacked && !scope.stickfightIsServed) return;
    hasModule = true;
    Promise.resolve(instance).then(
      () => ((isLinked = true), noteLoad()),
      (error) => (refusal = `${error}`),
    );
  };
  for (const name of ["instantiate", "instantiateStreaming"]) watch(WebAssembly, name, noteModule);
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(...call) {
      const instance = Reflect.construct(...call);
      noteModule(instance);
      return instance;
    },
  });

  /** @returns {any[]} The probes of the pages in frames. One that is out of sight gets no frames, and is never quiet. */
  const framed = () =>
    [...document.querySelectorAll("iframe")]
      .filter((frame) => frame.contentDocument?.scripts.length && frame.checkVisibility())
      .flatMap((frame) => /** @type {any} */ (frame.contentWindow).stickfightStart ?? []);

  Object.defineProperty(scope, "stickfightStart", {
    value: {
      state() {
        const isQuiet = (window !== top || hasStarted()) && !isLoading() && !timers;
        // A page may try again in another way, but no other way supplies an import that it lacks.
        const stop = notice ?? (isQuiet && (!isLinked || refusal?.includes("Import #")) ? refusal : undefined);
        const state = { stop, isQuiet, isUnpacked, hasModule, lacksGraphics, frames };
        for (const inner of framed().map((probe) => JSON.parse(probe.state()))) {
          state.stop ??= inner.stop;
          state.isQuiet &&= inner.isQuiet;
          state.hasModule ||= inner.hasModule;
          state.lacksGraphics ||= inner.lacksGraphics;
        }
        return JSON.stringify(state);
      },
      pressButton() {
        const button = [...document.querySelectorAll("button")].find((button) => button.checkVisibility());
        if (button) noteLoad();
        button?.click();
        if (!button) framed().forEach((probe) => probe.pressButton());
      },
      noteThrow() {
        drawLine();
        binding('{"thrown":null}');
      },
    },
  });
})();
