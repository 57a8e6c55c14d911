// Says on screen why a game has stopped, where the player would otherwise see a blank page.

/** @type {HTMLElement | undefined} */
let notice;
/** A panic is only a trap. Its message, or the name of a missing file, is the last thing in the console. */
let lastWords = "";

/**
 * Shows the first failure until it is clicked. Later ones mostly follow from it.
 * @param {unknown} error
 */
export function showFailure(error) {
  if (notice) return;
  const shown = (notice = document.body.appendChild(document.createElement("div")));
  shown.role = "alert";
  shown.style.cssText =
    "position:fixed;inset:0 0 auto;z-index:9999;padding:12px;background:#000;color:#fff;font:16px sans-serif";
  shown.innerText = `The game has stopped: ${error}${lastWords}`;
  shown.onclick = () => shown.remove();
}

/** Shows whatever is thrown and not caught. */
export function watchForFailure() {
  addEventListener("error", (event) => event.error && showFailure(event.error));
  // A browser that refuses sound, full screen or pointer lock rejects with a DOMException, and the game goes on.
  addEventListener("unhandledrejection", (event) => event.reason instanceof DOMException || showFailure(event.reason));
}

/** Keeps the game's last complaint for the notice. */
export function hearComplaints() {
  for (const level of /** @type {const} */ (["warn", "error"])) {
    const write = console[level];
    console[level] = (...parts) => {
      lastWords = `\nIts last message: ${String(parts[0]).split("\n\nStack:")[0]}`;
      write(...parts);
    };
  }
}
