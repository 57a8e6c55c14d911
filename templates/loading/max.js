/**
 * The decoder is src/pack/max/decoder.rs. It has one import and one export, and is told of each byte whether that is the
 * module's code (2), the rest of the module (1) or text (0).
 * @type {Decode}
 */
async function decodeMax(body, bytes, advance) {
  let next = STREAM_START;
  const decode = /** @type {(part: number | boolean, known?: number) => number} */ (
    (await WebAssembly.instantiate(body.slice(DECODER_START, STREAM_START), { a: { a: () => body[next++] } })).instance.exports.a
  );
  body.slice(PRIMER_START, PRIMER_END).map((byte) => decode(2, byte + 256));
  for (let at = 0; at < HELD_END; at++) {
    if (IS_SLOW) if (at % 25_000 === 0) await advance(25_000 / HELD_END);
    bytes[at] = decode(at >= CODE_START && at < CODE_END ? 2 : at < SCRIPT_START);
  }
}
