// What leaves the game: saves, links and share cards.

const CHECKSUM_MODULUS = 999983;

/** Whether the game has been given the address's present fragment. */
let linkOpened = false;

/** @type {string} Where the save is, once the game has loaded it. */
let watchedKey;
/** @type {string | undefined} What this tab last saw there. */
let knownSave;
let refusalTold = false;

const readSave = () => localStorage[watchedKey];

/** Whether another tab has saved since the last call. The game asks ahead of each step, so it replaces nothing unseen. */
const saveChanged = () => {
  const before = knownSave;
  knownSave = attempt(readSave);
  return knownSave && knownSave !== before;
};

/**
 * A save as it is stored: the game's name, the version, the bytes, and a checksum of those.
 * @param {string} name
 * @param {number} version
 * @param {Uint8Array} bytes
 */
const encodeSave = (name, version, bytes) => {
  const text = `${name};${version};${bytes}`;
  return `${text};${hash(text, CHECKSUM_MODULUS)}`;
};

/**
 * @param {string} name
 * @param {number} version
 * @param {Uint8Array} into
 */
const loadSave = (name, version, into) => {
  watchedKey = `stickfight:${name}`;
  saveChanged();
  const numbers = knownSave?.match(/\d+/g)?.slice(-1 - into.length) ?? [];
  const bytes = into.map((_, index) => +numbers[index]);
  const intact = knownSave === encodeSave(name, version, bytes);
  if (intact) into.set(bytes);
  else if (knownSave) showNotice("The save cannot be read.");
  return intact;
};

/**
 * @param {string} name
 * @param {number} version
 * @param {Uint8Array} bytes
 */
const storeSave = (name, version, bytes) => {
  try {
    watchedKey = `stickfight:${name}`;
    knownSave = localStorage[watchedKey] = encodeSave(name, version, bytes);
  } catch {
    if (!refusalTold) showNotice("Nothing can be saved.");
    refusalTold = true;
  }
};

/**
 * Copies the fragment's bytes, which are in base64url, and counts them.
 * @param {Uint8Array} into
 */
const readLink = (into) => {
  linkOpened = true;
  onhashchange = () => (linkOpened = false);
  try {
    // A link in a sentence is often copied with the punctuation after it.
    const text = atob(location.hash.replace(/^#|[.,;:!?)\]]+$/g, "").replaceAll("-", "+").replaceAll("_", "/"));
    into.set([...text].map((character) => character.charCodeAt(0)));
    return text.length;
  } catch {
    showNotice("The link cannot be read.");
    return 0;
  }
};

/**
 * Opens the device's share sheet, or falls back where there is none or it is forbidden.
 * @param {ShareData} data
 * @param {() => unknown} fallback
 */
const share = (data, fallback) =>
  duringGesture(async () => {
    try {
      await navigator.share(data);
    } catch (error) {
      if (/** @type {Error} */ (error).name !== "AbortError") fallback();
    }
  });

/** @param {Uint8Array} bytes */
const shareLink = (bytes) => {
  const base64 = btoa(bytes.reduce((text, byte) => text + String.fromCharCode(byte), ""));
  const url = `${location.href.split("#")[0]}#${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  share({ url }, async () => {
    try {
      await navigator.clipboard.writeText(url);
      gamesNotice = showNotice("Link copied.");
    } catch {
      const field = showWithNotice("input", "Copy this link.");
      field.value = url;
      field.size = 50;
      // Keys still reach the game, which leaves the browser its shortcut for copying.
      field.readOnly = true;
      field.onclick = (event) => event.stopPropagation();
      field.select();
    }
  });
};

/**
 * Shares what the canvas shows now.
 * @param {string} name
 */
const shareCanvas = (name) =>
  canvas.toBlob((png) => {
    const file = new File([/** @type {Blob} */ (png)], `${name}.png`, { type: "image/png" });
    share({ files: [file] }, () => {
      // A sandbox may drop the download without a word, so the picture is shown too, to be saved by hand.
      const link = document.createElement("a");
      link.href = showWithNotice("img", "Right-click or hold to save.").src = URL.createObjectURL(file);
      link.download = file.name;
      link.click();
    });
  });
