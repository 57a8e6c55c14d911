// Tells the play gate when the game has started, what draws it, and the time of each frame. It keeps its own
// references, so a page that replaces `requestAnimationFrame` is still measured truly.
(() => {
  const scope = /** @type {Record<string, any>} */ (/** @type {unknown} */ (globalThis));
  // An audio worklet has no clock, and draws nothing.
  if (!scope.performance) return;
  const binding = scope.stickfightGate;
  const { stringify } = JSON;
  const { apply } = Reflect;
  /** @param {object} message */
  const tell = (message) => binding(stringify(message));
  // Times are since the epoch, so that they carry across a reload.
  const { timeOrigin } = performance;
  const elapsed = performance.now.bind(performance);
  const now = () => timeOrigin + elapsed();

  /** A game has started once it has gone this long, and this many frames, without loading or compiling. */
  const SETTLED_MS = 300;
  const SETTLED_FRAMES = 5;
  let lastWork = { time: now(), frames: 0 };
  const noteWork = () => (lastWork = { time: now(), frames: 0 });

  /**
   * Shows `see` the result and the arguments of each call of a function of the browser's.
   * @param {any} owner
   * @param {string} name
   * @param {(result: any, values: any[]) => unknown} see
   */
  const watch = (owner, name, see) => {
    if (!owner?.[name]) return;
    owner[name] = new Proxy(owner[name], {
      apply(original, self, values) {
        const result = apply(original, self, values);
        return see(result, values) ?? result;
      },
    });
  };

  let isRendererKnown = false;
  for (const canvas of [scope.HTMLCanvasElement, scope.OffscreenCanvas]) {
    watch(canvas?.prototype, "getContext", (context) => {
      if (isRendererKnown || !context?.getExtension) return;
      isRendererKnown = true;
      const names = context.getExtension("WEBGL_debug_renderer_info");
      tell({ renderer: `${context.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER)}` });
      noteWork();
    });
  }
  // The browser's own error page is not the game.
  if (!scope.document || location.protocol === "chrome-error:") return;
  if (window !== top) return void Object.defineProperty(scope, "stickfightFrames", { value: { watch } });

  let compiling = 0;
  for (const name of ["compile", "compileStreaming", "instantiate", "instantiateStreaming"]) {
    // The page gets the derived promise, so a failure that it does not handle is still reported.
    watch(WebAssembly, name, (/** @type {Promise<unknown>} */ result) => {
      compiling++;
      return result.finally(() => (compiling--, noteWork()));
    });
  }
  for (const context of [scope.WebGLRenderingContext, scope.WebGL2RenderingContext]) {
    watch(context?.prototype, "linkProgram", () => void noteWork());
  }
  // A built page may pose as loaded to its own scripts, by this property and by events of its own making.
  const readyState = /** @type {Function} */ (Object.getOwnPropertyDescriptor(Document.prototype, "readyState")?.get);
  const isLoading = () => compiling > 0 || apply(readyState, document, []) !== "complete";

  const nextFrame = requestAnimationFrame.bind(window);
  const BATCH = 10;
  /** @type {number[]} */
  const frames = [];
  const flush = () => tell({ frames: frames.splice(0) });
  const count = () => {
    if (isLoading()) noteWork();
    else lastWork.frames++;
    if (frames.push(now()) === BATCH) flush();
    nextFrame(count);
  };
  nextFrame(count);
  addEventListener("pagehide", flush);
  Object.defineProperty(scope, "stickfightFrames", {
    value: {
      watch,
      hasStarted: () => !isLoading() && lastWork.frames >= SETTLED_FRAMES && now() - lastWork.time >= SETTLED_MS,
      begin: () => tell({ begin: now() }),
      end() {
        flush();
        tell({ end: now() });
      },
    },
  });

  tell({ opened: timeOrigin });
  new PerformanceObserver((list) => {
    for (const { startTime } of list.getEntriesByName("first-contentful-paint")) {
      tell({ paint: timeOrigin + startTime });
    }
  }).observe({ type: "paint", buffered: true });
})();
