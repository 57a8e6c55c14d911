// Forwards keys, pointers and gamepads to the module, and keeps track of focus.

const KEY_SLOTS = 1021;
const HASH_FACTOR = 25;
const BUTTONS = 16;
/** After the keys and the gamepads, a tap on a notice has a slot by its text. */
const NOTICE_SLOTS = 1085;
/** Then a key has one by its letter. Names such as "Enter" start with a capital, which no game can ask for. */
const LETTER_SLOTS = 2106;
const GAMEPAD_SLOTS = 64;
const FIRST_DIRECTION = 12;
const FIRST_SIDEWAYS = 14;
const STICK_THRESHOLD = 0.5;

const PHASE_MOVE = 0;
const PHASE_DOWN = 1;
const PHASE_UP = 2;

let reducedMotion = false;
/** Whether the player's hands are on the screen, and not on the keys. */
let touchDevice = false;
/** @type {number[]} For a key's slot, the character that the player's layout gives it. */
const keyLetters = [];
let away = false;
/** Whether focus has been lost since the last frame: a hidden tab gets no frames, so it must hear of it later. */
let wasAway = false;
let fingerDown = false;
let gamepadSeen = false;
/** @type {(() => void) | undefined} */
let onRelease;

/**
 * The same hash as `Key::code` in input.rs.
 * @param {string} text
 */
const hash = (text, modulus = KEY_SLOTS) =>
  [...text].reduce((sum, character) => (sum * HASH_FACTOR + character.charCodeAt(0)) % modulus, 0);

/**
 * Runs something that needs a gesture. A finger going down is none, so it waits for the finger to lift.
 * @param {() => void} action
 */
const duringGesture = (action) => {
  if (fingerDown) onRelease = action;
  else action();
};

const leave = () => {
  away = wasAway = true;
  audio?.suspend();
};

const comeBack = () => {
  away = false;
  audio?.resume();
};

/**
 * @param {string} key as the layout has it
 * @param {string} code
 */
const learnKey = (key, code) => {
  if (/^[!-?a-z]$/i.test(key)) keyLetters[hash(code)] = key.charCodeAt(0);
};

/**
 * Reading gamepads allocates, so it starts only once one has been connected. One with no standard mapping is left
 * out: its buttons are in any order, and an axis may be a pedal that rests at one end.
 */
const pollGamepads = () => {
  const gamepads = attempt(() => navigator.getGamepads().filter((gamepad) => gamepad?.mapping)) ?? [];
  for (let slot = 0; slot < GAMEPAD_SLOTS; slot++) {
    const gamepad = gamepads[slot >> 4];
    const button = slot % BUTTONS;
    // The directions are up, down, left and right; the stick's axes are x, then y.
    const lean = (gamepad?.axes[button < FIRST_SIDEWAYS ? 1 : 0] ?? 0) * (button % 2 ? 1 : -1);
    const down = gamepad?.buttons[button]?.pressed || (button >= FIRST_DIRECTION && lean > STICK_THRESHOLD);
    game.kit_key(KEY_SLOTS + slot, down);
  }
};

/**
 * @param {PointerEvent} event
 * @param {number} phase
 */
const forward = (event, phase) =>
  game.kit_pointer(event.pointerId, phase, event.clientX / viewScale, event.clientY / viewScale);

const listen = () => {
  onkeydown = onkeyup = (event) => {
    const down = event.type === "keydown";
    // The browser keeps its shortcuts and its way out of the page. Any other key might scroll a page around this one.
    if (down && (event.ctrlKey || event.metaKey || event.altKey || /^(F\d|Tab)/.test(event.code))) return;
    event.preventDefault();
    if (down) {
      away = false;
      if (hostFunctions.kit_is_touch_device) touchDevice = false;
      if (hostFunctions.kit_notice_byte) if (event.code === "Escape") notice?.remove();
      if (hostFunctions.kit_key_letter) if (!event.shiftKey) learnKey(event.key, event.code);
      wakeSound();
    }
    if (hostFunctions.kit_uses_keys) game.kit_key(hash(event.code), down);
    if (hostFunctions.kit_uses_gamepads) game.kit_key(LETTER_SLOTS + event.key.charCodeAt(0), down);
  };
  canvas.onpointerdown = (event) => {
    if (hostFunctions.kit_uses_pointers) forward(event, PHASE_DOWN);
    if (hostFunctions.kit_notice_byte) fingerDown = event.pointerType !== "mouse";
    if (hostFunctions.kit_is_touch_device) touchDevice ||= event.pointerType === "touch";
    focus();
    comeBack();
  };
  onpointerup = onpointercancel = (event) => {
    if (hostFunctions.kit_uses_pointers) forward(event, PHASE_UP);
    wakeSound();
    if (hostFunctions.kit_notice_byte) {
      fingerDown = false;
      onRelease?.();
      onRelease = undefined;
    }
  };
  if (hostFunctions.kit_uses_moves) onpointermove = (event) => forward(event, PHASE_MOVE);
  canvas.oncontextmenu = () => false;
  addEventListener("touchend", wakeSound);
  if (hostFunctions.kit_uses_gamepads) {
    addEventListener("gamepadconnected", (event) => {
      gamepadSeen = true;
      if (!event.gamepad.mapping) showNotice("The gamepad cannot be read.");
      // A gamepad's button is not a gesture in every browser.
      else if (!audio) noticeOfSilence = showNotice("For sound, tap or press a key.");
    });
  }
  if (hostFunctions.kit_is_touch_device) touchDevice = matchMedia("(pointer:coarse)").matches;
  if (hostFunctions.kit_reduced_motion) {
    // Asking the query in each frame would be slow.
    const query = matchMedia("(prefers-reduced-motion)");
    reducedMotion = query.matches;
    query.onchange = () => (reducedMotion = query.matches);
  }
  if (hostFunctions.kit_key_letter) {
    // Only some browsers tell the layout, and not to a frame. Elsewhere each key is learned as it is pressed.
    /** @type {{ keyboard?: { getLayoutMap(): Promise<Map<string, string>> } } & Navigator} */ (navigator).keyboard
      ?.getLayoutMap()
      .then((layout) => layout.forEach(learnKey), Object);
  }
  onblur = leave;
  onfocus = comeBack;
  document.onvisibilitychange = () => (document.hidden ? leave() : comeBack());
};
