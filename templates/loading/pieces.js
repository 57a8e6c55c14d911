// Reads a payload that comes in pieces, while the page is still arriving. src/pack/elements.rs describes them.

/** @param {string} text */
function fromBase64(text) {
  const native = /** @type {{ fromBase64?: (text: string) => Bytes }} */ (Uint8Array).fromBase64;
  if (native) return native(text);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

/**
 * Takes each piece out of the page as it begins, where the game's scripts would see it. The parser goes on filling it.
 * Returns what gives the next one's text, which is whole once another has begun.
 * @param {(notice: string) => void} say
 */
function pieceTaker(say) {
  /** A page can hold back the event for the parser's end, so it is also looked for this often, in milliseconds. */
  const LONGEST_WAIT = 200;
  /** Chrome tells a page nothing when its connection breaks, so this many waits with no byte are taken as a sign of it. */
  const STALL = 25;
  /** @type {Node[]} */
  const pieces = [];
  /** @type {(() => void) | undefined} */
  let wake;
  const observer = new MutationObserver((changes) => {
    for (const node of changes.flatMap((change) => [...change.addedNodes])) {
      if (!(node instanceof HTMLScriptElement && node.type === "game/piece")) continue;
      pieces.push(node);
      node.remove();
      wake?.();
    }
  });
  observer.observe(gamePayload.parentNode ?? document, { childList: true });

  /** @param {(text: string) => boolean} isLast */
  return async (isLast) => {
    for (let waits = 0, arrived = 0; pieces.length < 2; waits++) {
      const length = pieces[0]?.textContent?.length ?? 0;
      if (length > arrived) [waits, arrived] = [0, length];
      say(waits > STALL ? "The download has stalled, or was cut short. If it does not go on, load the page again." : "");
      // The page may pose as loaded to its scripts.
      const hasEnded = Reflect.get(Document.prototype, "readyState", document) !== "loading";
      await new Promise((resume) => setTimeout((wake = () => resume(0)), hasEnded ? 0 : LONGEST_WAIT));
      if (hasEnded && pieces.length < 2) throw new Error("cut short", { cause: "This game's file was cut short. Load the page again." });
    }
    say("");
    if (isLast(pieces.shift()?.textContent ?? "")) observer.disconnect();
  };
}

/**
 * The payload's body, to be read from its start to its end.
 * @param {ReturnType<typeof loadingScreen>} screen
 */
function bodyReader(screen) {
  const takePiece = pieceTaker(screen.say);
  let loaded = 0;
  function tell() {
    const event = new ProgressEvent(PROGRESS_EVENT, { lengthComputable: true, loaded, total: PAYLOAD_LENGTH });
    dispatchEvent(Object.assign(event, { needed: NEEDED_LENGTH }));
  }
  if (IS_HEARD) tell();
  const pieces = new ReadableStream({
    async pull(stream) {
      const before = loaded;
      await takePiece((text) => {
        const piece = IS_DENSE ? fromDense(text) : fromBase64(text);
        loaded += piece.length;
        stream.enqueue(piece);
        return loaded >= PAYLOAD_LENGTH;
      });
      if (IS_HEARD) tell();
      if (loaded >= PAYLOAD_LENGTH) stream.close();
      await screen.arrive(before, loaded);
    },
  });
  const inflated = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  /** @type {Uint8Array[]} What has been unpacked, and not read yet. */
  const ahead = [];

  return {
    /**
     * The next bytes, in a buffer of their own.
     * @param {number} length
     */
    async read(length) {
      const bytes = new Uint8Array(length);
      for (let at = 0; at < length; ) {
        const chunk = ahead.shift() ?? (await inflated.read()).value;
        if (!chunk) throw new Error("the payload is too short");
        if (chunk.length > length - at) ahead.unshift(chunk.subarray(length - at));
        bytes.set(chunk.subarray(0, length - at), at);
        at += chunk.length;
      }
      return bytes;
    },
    /** @param {Uint8Array} bytes These are to be read next. */
    putBack: (bytes) => ahead.unshift(bytes),
    /** The stream ends in a checksum, so any damage is caught here at the latest. */
    async end() {
      if (!(await inflated.read()).done) throw new Error("the payload is too long");
    },
  };
}
