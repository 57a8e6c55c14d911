// Says on screen why a game has stopped, where the player would otherwise see a blank page. It never covers one that runs.

/** @type {HTMLElement | undefined} */
let notice;
/** A panic is only a trap. Its place and message, or the name of a missing file, are in the console. */
const heard = { panic: "", missing: "", complaint: "" };
/**
 * What `start.js` knows: whether the game is yet to start, and what it last threw on purpose.
 * @type {{ isStarting?: boolean, thrown?: unknown }}
 */
export const game = {};

/**
 * winit leaves its caller by throwing, when all is well.
 * @param {any} error
 */
export function isControlFlow(error) {
  return /^Using exceptions for control flow/.test(error?.message);
}

/**
 * Shows the first failure until it is clicked. Later ones mostly follow from it.
 * @param {unknown} error
 */
export function showFailure(error) {
  if (notice || !globalThis.document || isControlFlow(error)) return;
  const shown = (notice = document.body.appendChild(document.createElement("div")));
  shown.role = "alert";
  shown.style.cssText =
    "position:fixed;inset:0 0 auto;z-index:9999;padding:12px;background:#000;color:#fff;font:16px sans-serif";
  const lines = [`The game has stopped: ${heard.panic || error}`, heard.missing, !heard.panic && heard.complaint];
  shown.innerText = lines.filter(Boolean).join("\n");
  shown.onclick = () => shown.remove();
}

/** Shows what stops the game: a trap, a module that cannot start, or an exception after which no frame is drawn. */
export function watchForFailure() {
  if (!globalThis.document) return;
  const request = requestAnimationFrame;
  let requests = 0;
  let isInFrame = false;

  /** @param {unknown} error */
  const showUnlessDrawing = (error) => {
    const before = requests;
    // A hidden tab draws nothing, so the wait starts with a frame.
    request(() => setTimeout(() => request(() => requests === before && showFailure(error)), 500));
  };

  globalThis.requestAnimationFrame = (draw) => {
    const isLoop = isInFrame;
    requests++;
    return request((time) => {
      const before = requests;
      isInFrame = true;
      try {
        draw(time);
      } catch (error) {
        if (requests === before) {
          const isInModule = /wasm-function/.test(/** @type {Error} */ (error)?.stack ?? "");
          const mayBeGame = !game.isStarting && document.querySelector("canvas");
          if (isInModule && isLoop) showFailure(error);
          else if (isInModule || (mayBeGame && (isLoop || /AnimationFrame/.test(`${draw}`)))) showUnlessDrawing(error);
        }
        throw error;
      } finally {
        isInFrame = false;
      }
    });
  };

  /**
   * @param {Event} event
   * @param {unknown} error
   */
  const judge = (event, error) => {
    const { RuntimeError, LinkError, CompileError } = WebAssembly;
    if (isControlFlow(error)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if ([RuntimeError, LinkError, CompileError].some((Fatal) => error instanceof Fatal)) {
      showFailure(error);
    } else if (error && error === game.thrown) {
      showUnlessDrawing(error);
    }
  };
  addEventListener("error", (event) => judge(event, event.error));
  addEventListener("unhandledrejection", (event) => judge(event, event.reason));
}

/** Keeps for the notice what the game says of a panic, and its last complaint. */
export function hearComplaints() {
  for (const level of /** @type {const} */ (["log", "warn", "error"])) {
    const write = console[level];
    console[level] = (...parts) => {
      const [text] = parts
        .filter((part) => typeof part === "string")
        .join(" ")
        .split("\n\nStack:");
      // miniquad logs the Debug form of the panic, which holds a message only under older compilers.
      const [, message, file, line] =
        text.match(/^Panic\w*Info {.*?(?:message: Some\((.*)\), )?location: .*?file: "(.*?)(?:\\0)?", line: (\d+)/s) ??
        [];
      if (file) heard.panic ||= `panicked at ${file}:${line}\n${message ?? ""}`.trim();
      else if (text.includes("panicked at")) heard.panic ||= text;
      else if (text.includes(" is not embedded in this page")) heard.missing = text;
      else if (text && level !== "log") heard.complaint = `Its last message: ${text}`;
      write(...parts);
      // A page that starts the module itself may catch what stops it, and only log that.
      const trap = parts.find((part) => part instanceof WebAssembly.RuntimeError);
      if (trap) showFailure(trap);
    };
  }
}
