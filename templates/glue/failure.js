// Says on screen why a game has stopped, where the player would otherwise see a blank page.

/** @type {HTMLElement | undefined} */
let notice;
/** What the game last wrote with `console.error`. A Rust panic says its piece there, and then traps. */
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
  shown.innerText = `The game has stopped.\n${lastWords}${error}`;
  shown.onclick = () => shown.remove();
}

/** Shows whatever is thrown and not caught. */
export function watchForFailure() {
  addEventListener("error", (event) => event.error && showFailure(event.error));
  // A browser that refuses sound, full screen or pointer lock rejects with a DOMException, and the game goes on.
  addEventListener("unhandledrejection", (event) => event.reason instanceof DOMException || showFailure(event.reason));
}

/** Keeps a panic's message for the notice. */
export function hearPanics() {
  const write = console.error;
  console.error = (...parts) => {
    lastWords = `${parts.join(" ").split("\n\nStack:")[0]}\n`;
    write(...parts);
  };
}
