// The page's elements, its notices, and the palette block.

const NOTICE_MILLISECONDS = 7000;
const UNDER_NOTICE =
  "position:fixed;inset:auto 0;display:block;margin:24px auto;max-width:80%;max-height:45%;border:8px solid #fff;box-shadow:0 0 8px #000";

/**
 * Adds an element to the page.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} style
 * @param {HTMLElement} parent
 */
const addElement = (tag, style, parent = document.body) => {
  const element = parent.appendChild(document.createElement(tag));
  element.style.cssText = style;
  return element;
};

const canvas = addElement(
  "canvas",
  "position:fixed;inset:0;width:100%;height:100%;touch-action:none;user-select:none;-webkit-user-select:none",
);
/** @type {HTMLElement} */
let announcer;
const notices = addElement("div", "position:fixed;inset:0 0 auto;font:16px sans-serif;text-align:center");
notices.setAttribute("role", "alert");

/**
 * Shows a message until it is clicked.
 * @param {string} text
 */
const showMessage = (text) => {
  const message = addElement("div", "padding:12px;background:#000;color:#fff", notices);
  message.textContent = text;
  message.onclick = () => message.remove();
  return message;
};

/** @type {HTMLElement | undefined} The latest notice, which stands for as long as it is in the page. */
let notice;
/** @type {HTMLElement | undefined} The latest that came of what the game did, and that it may take away. */
let gamesNotice;
/** @type {string[] | null} */
let noticeLines;
/** Where it has been put, in view pixels. */
let noticeTop = 0;

/**
 * Has the module letter a message for a few seconds. The real text lies unseen over it, for screen readers and to take
 * the click that dismisses it, of which the game hears. One that the alphabet cannot spell is shown as it is.
 * @param {string} text
 */
const showNotice = (text) => {
  notice?.remove();
  noticeTop = 0;
  const message = (notice = showMessage(text));
  noticeLines = /[^ -?a-z]/i.test(text) ? null : text.match(/.{1,31}( |$)|.{32}/g);
  if (noticeLines) message.style.cssText = "position:fixed;inset:0 25% auto;padding:12px;color:#0000";
  message.onclick = () => {
    message.remove();
    game.kit_key(NOTICE_SLOTS + hash(text), true);
    game.kit_key(NOTICE_SLOTS + hash(text), false);
  };
  setTimeout(() => message.firstElementChild || message.remove(), NOTICE_MILLISECONDS);
  return message;
};

/**
 * Shows a notice with what cannot be lettered under it: a picture, or a link to copy. It stays until it is dismissed.
 * @template {"img" | "input"} Tag
 * @param {Tag} tag
 * @param {string} text
 */
const showWithNotice = (tag, text) => addElement(tag, UNDER_NOTICE, (gamesNotice = showNotice(text)));

/**
 * Runs something that the browser may forbid or the player may have broken, and gives nothing if it throws.
 * @template Result
 * @param {() => Result} action
 */
const attempt = (action) => {
  try {
    return action();
  } catch {
    return;
  }
};

/** @type {{ material?: string, colors?: Record<string, string> } | undefined} */
const palette = attempt(() => JSON.parse(/** @type {HTMLElement} */ (document.getElementById("palette")).textContent));

/**
 * The palette's material, if the game carries it, and otherwise the game's default.
 * @param {string[]} carried
 */
const chooseMaterial = (carried) => {
  const chosen = carried.find((material) => material === palette?.material);
  if (!palette) showMessage("The palette is not valid JSON.");
  else if (!chosen) showMessage(`The palette's material must be ${carried.join(" or ")}.`);
  return chosen ?? carried[0];
};

/**
 * A role's colour as a paint: six bits of alpha above red, green and blue.
 * @param {string} role
 */
const readColor = (role) => {
  const color = palette?.colors?.[role];
  // A style ignores what it cannot parse. So a browser without `color-mix`, which turns any colour into sRGB, still
  // reads the older forms. Reading a pixel back would be shorter, but some browsers add noise to it for privacy.
  const probe = addElement("div", `forced-color-adjust:none;color:${color};color:color-mix(in srgb,${color},${color})`);
  const computed = getComputedStyle(probe).color;
  // That is `color(srgb 1 0.5 0 / 0.5)`, or else `rgba(255, 128, 0, 0.5)`.
  const parts = computed.match(/[\d.e-]+/g) ?? [];
  const [red, green, blue, alpha = 255] = new Uint8ClampedArray(
    parts.map((part, index) => +part * (computed[0] === "r" && index < 3 ? 1 : 255)),
  );
  probe.remove();
  if (probe.style.color) return ((alpha >> 2) << 24) | (red << 16) | (green << 8) | blue;
  if (palette) showMessage(`The palette's ${role} must be a CSS colour.`);
  // Half-clear black on white keeps the game playable, whatever is missing.
  return role === "paper" ? 0x3fffffff : 0x20000000;
};
