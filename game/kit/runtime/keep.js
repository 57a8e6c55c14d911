// What leaves the game: saves, links and share cards.

const CHECKSUM_MODULUS = 999983;

/** Whether the game has been given the address's present fragment. */
let linkOpened = false;

/** @param {string} name */
const saveKey = (name) => `stickfight:${name}`;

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
  const stored = attempt(() => localStorage.getItem(saveKey(name)));
  if (!stored) return false;
  const numbers = stored.split(";").at(-2)?.split(",") ?? [];
  const bytes = into.map((_, index) => +numbers[index]);
  const intact = stored === encodeSave(name, version, bytes);
  if (intact) into.set(bytes);
  else showNotice("The save cannot be read, so the game starts afresh.");
  return intact;
};

/**
 * Copies the fragment's bytes, which are in base64url, and counts them.
 * @param {Uint8Array} into
 */
const readLink = (into) => {
  linkOpened = true;
  onhashchange = () => (linkOpened = false);
  try {
    const text = atob(location.hash.slice(1).replaceAll("-", "+").replaceAll("_", "/"));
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
      showNotice("Link copied.");
    } catch {
      const field = addElement("input", "width:60%", showMessage("Copy this link: "));
      field.value = url;
      field.onclick = field.onkeydown = (/** @type {Event} */ event) => event.stopPropagation();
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
      const link = addElement("a", "display:block", showNotice(file.name));
      link.href = addElement("img", "width:240px", link).src = URL.createObjectURL(file);
      link.download = file.name;
      link.onclick = (event) => event.stopPropagation();
      link.click();
    });
  });
