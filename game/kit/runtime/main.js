// Starts the module, supplies its imports, and runs the frame loop.
//
// A page holds only the `hostFunctions` that its module imports. The build settles each `if (hostFunctions.NAME)` by that,
// and drops what is then dead. There, `env` stands for any import of the game's own.

/**
 * @typedef {object} Game the module's exports
 * @property {WebAssembly.Memory} memory
 * @property {(milliseconds: number, width: number, height: number, ratio: number, away: boolean) => void} kit_frame
 * @property {(slot: number, down: boolean) => void} kit_key
 * @property {(id: number, phase: number, x: number, y: number) => void} kit_pointer
 */

/**
 * @typedef {HTMLScriptElement & { wasm: BufferSource } & WebAssembly.Imports} Payload this script's element. It comes
 *   with the module, and with `env`: the page's functions that the game's own `extern` blocks name.
 */

/** The view's shorter side stays between these, in its own pixels. */
const SMALLEST_VIEW = 320;
const LARGEST_VIEW = 1080;
const CARD_WIDTH = 1200;
const CARD_HEIGHT = 630;

/** @type {Game} */
let game;
/** @type {Int32Array} It stays valid until the memory grows, which the allocator reports. */
let memoryWords;
/** CSS pixels to a view pixel. */
let viewScale = 1;
let viewWidth = 0;
let viewHeight = 0;
/** Canvas pixels to a view pixel. */
let viewRatio = 0;
let screenRatio = 0;
let lastFrameTime = 0;

/**
 * @param {number} pointer
 * @param {number} length
 */
const bytesAt = (pointer, length) => new Uint8Array(game.memory.buffer, pointer, length);

/**
 * @param {number} pointer
 * @param {number} length
 */
const textAt = (pointer, length) => new TextDecoder().decode(bytesAt(pointer, length));

/**
 * @param {number} pointer
 * @param {number} length
 * @returns {string[]}
 */
const namesAt = (pointer, length) => textAt(pointer, length).match(/\w+/g) ?? [];

const resize = () => {
  // A frame that is not displayed has no size at all.
  const width = innerWidth || 1;
  const height = innerHeight || 1;
  // A sliver of a window would otherwise become a view of enormous length.
  const shorter = Math.max(Math.min(width, height), (width + height) / 9);
  screenRatio = devicePixelRatio;
  const density = Math.min(screenRatio, Math.sqrt(mostPixels / width / height));
  viewScale = shorter / Math.min(Math.max(shorter, SMALLEST_VIEW), LARGEST_VIEW);
  viewWidth = width / viewScale;
  viewHeight = height / viewScale;
  viewRatio = density * viewScale;
  makeLayer(Math.round(width * density), Math.round(height * density), canvas);
};

/** @type {Record<string, (...numbers: number[]) => unknown>} */
const hostFunctions = {
  kit_paint(pointer, count) {
    playCommands(memoryWords, pointer >> 2, count);
  },
  kit_is_felt(pointer, length) {
    return chooseMaterial(namesAt(pointer, length)) === "felt";
  },
  kit_colors(pointer, length, colors, room) {
    memoryWords.set(namesAt(pointer, length).slice(0, room).map(readColor), colors >> 2);
  },
  kit_tone(pointer, pitch) {
    // A pitch that is no number would throw, and stop the game.
    if (audio && pitch > 0 && pitch < 1000) {
      playTone(audio, new Uint16Array(game.memory.buffer, pointer, TONE_FIELDS), pitch, audio.currentTime, limiter);
    }
  },
  kit_hush(muted) {
    if (muted) limiter?.disconnect();
    else if (audio) limiter.connect(audio.destination);
  },
  kit_stop_tune() {
    stopTune();
  },
  kit_play_voice(wave, percent, pointer, length, beatLength, loops, muted) {
    playVoice(wave, percent, bytesAt(pointer, length).slice(), beatLength, loops, () => bytesAt(muted, 1)[0]);
  },
  kit_memory_grew() {
    memoryWords = new Int32Array(game.memory.buffer);
  },
  kit_write_report(pointer, length) {
    reportText += textAt(pointer, length);
  },
  kit_send_report(kind) {
    sendReport(kind);
  },
  kit_seed() {
    return Math.random() * 2 ** 32;
  },
  kit_announce(pointer, length) {
    announcer.textContent = textAt(pointer, length);
  },
  kit_notice(pointer, length) {
    gamesNotice = showNotice(textAt(pointer, length));
  },
  kit_clear_notice() {
    gamesNotice?.remove();
  },
  kit_shows_notice(pointer, length) {
    return notice?.isConnected && notice.textContent === textAt(pointer, length);
  },
  // A character at a time, since copying a whole line would make garbage in every frame.
  kit_notice_byte(row, column, y) {
    if (!notice?.isConnected) return 0;
    if (noticeTop !== y) notice.style.top = `${(noticeTop = y) * viewScale - 20}px`;
    return noticeLines?.[row]?.charCodeAt(column);
  },
  kit_is_touch_device() {
    return touchDevice;
  },
  kit_reduced_motion() {
    return reducedMotion;
  },
  kit_key_letter(slot) {
    return keyLetters[slot];
  },
  kit_uses_gamepads() {},
  kit_uses_pointers() {},
  kit_uses_moves() {},
  kit_uses_keys() {},
  kit_uses_blur() {},
  kit_uses_overlay() {},
  kit_keep_pace() {
    keepPace();
  },
  kit_save(namePointer, nameLength, version, pointer, length) {
    storeSave(textAt(namePointer, nameLength), version, bytesAt(pointer, length));
  },
  kit_save_changed() {
    return saveChanged();
  },
  kit_load(namePointer, nameLength, version, pointer, length) {
    return loadSave(textAt(namePointer, nameLength), version, bytesAt(pointer, length));
  },
  kit_opened_link(pointer, room) {
    return linkOpened ? 0 : readLink(bytesAt(pointer, room));
  },
  kit_close_link() {
    if (location.hash) attempt(() => history.replaceState(null, "", location.href.split("#")[0]));
  },
  kit_share_link(pointer, length) {
    shareLink(bytesAt(pointer, length));
  },
  kit_begin_card() {
    makeLayer(CARD_WIDTH, CARD_HEIGHT, canvas);
  },
  kit_share_card(pointer, length) {
    shareCanvas(textAt(pointer, length));
    resize();
  },
};

/**
 * Says why the game cannot go on, and lets the error reach the console.
 * @param {unknown} error
 */
const fail = (error) => {
  showMessage(`The game has stopped. (${error})`);
  throw error;
};

/** @param {number} time */
const runFrame = (time) => {
  try {
    // Moving to another screen changes the ratio without a resize.
    if (screenRatio !== devicePixelRatio) resize();
    if (hostFunctions.kit_uses_gamepads) if (gamepadSeen) pollGamepads();
    game.kit_frame(time - (lastFrameTime || time), viewWidth, viewHeight, viewRatio, away || wasAway);
    wasAway = false;
  } catch (error) {
    fail(error);
  }
  lastFrameTime = time;
  requestAnimationFrame(runFrame);
};

/** @param {Payload} payload */
const start = async (payload) => {
  payload.kit = hostFunctions;
  if (hostFunctions.kit_announce) (announcer = addElement("div", "position:fixed;opacity:0;pointer-events:none")).setAttribute("aria-live", "polite");
  if (hostFunctions.env) Object.assign(window, { stickfightKit: { text: textAt, bytes: bytesAt } });
  game = /** @type {Game} */ ((await WebAssembly.instantiate(payload.wasm, payload)).instance.exports);
  memoryWords = new Int32Array(game.memory.buffer);
  onresize = resize;
  // A lost context takes the kept layers with it. The module redraws them all for any change of ratio.
  canvas.oncontextrestored = () => {
    const nudged = viewRatio * 1.000001;
    resize();
    viewRatio = nudged;
  };
  resize();
  listen();
  requestAnimationFrame(runFrame);
};

start(/** @type {Payload} */ (document.currentScript)).catch(fail);
