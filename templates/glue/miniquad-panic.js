// miniquad logs the Debug form of a panic, which shows `Any { .. }` for its message. The message is in the module's
// memory all the same, and the stack has its address beside that of the panic's place.

/** The stack lies at the start of the memory, and is far shorter than this many words. */
const STACK_WORDS = 2 ** 21;

/**
 * @param {number} line
 * @param {number} column
 */
function messageAt(line, column) {
  const { buffer } = /** @type {WebAssembly.Memory} */ (wasm_memory);
  const words = new Uint32Array(buffer);
  /** @type {(address: number, index: number) => number} */
  const field = (address, index) => words[address / 4 + index];
  for (let at = 2; at < Math.min(words.length, STACK_WORDS); at++) {
    if (words[at] % 4 || field(words[at], 2) !== line || field(words[at], 3) !== column) continue;
    for (const start of [at - 2, at + 1]) {
      // The payload's table gives its size and its alignment. A `&str` has two words, and a `String` one more ahead of those.
      const [payload, table] = words.subarray(start);
      const size = field(table, 1);
      if (field(table, 2) !== 4 || (size !== 8 && size !== 12)) continue;
      const [text, length] = [field(payload, size / 4 - 2), field(payload, size / 4 - 1)];
      if (text + length <= buffer.byteLength) return new TextDecoder().decode(new Uint8Array(buffer, text, length));
    }
  }
  return undefined;
}

export function showPanicMessages() {
  for (const level of /** @type {const} */ (["log", "error"])) {
    const write = console[level];
    console[level] = (text, ...rest) => {
      const place = typeof text === "string" && text.match(/^PanicHookInfo { payload: Any.*line: (\d+), col\w*: (\d+)/);
      const message = place && messageAt(+place[1], +place[2]);
      write(message ? text.replace("payload: Any { .. }", () => `message: Some(${message})`) : text, ...rest);
    };
  }
}
