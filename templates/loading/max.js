/**
 * The decoder is src/pack/max/decoder.rs. It has one import and one export.
 * @type {Decode}
 */
async function decodeMax(body, bytes, advance) {
  let next = STREAM_START;
  const decode = /** @type {(isCode: boolean, known?: number) => number} */ (
    (await WebAssembly.instantiate(body.slice(DECODER_START, STREAM_START), { a: { a: () => body[next++] } })).instance.exports.a
  );
  body.slice(PRIMER_START, PRIMER_END).map((byte) => decode(true, byte + 256));
  for (let at = 0; at < HELD_END; at++) {
    if (IS_SLOW) if (at % 25_000 === 0) await advance(25_000 / HELD_END);
    bytes[at] = decode(at >= CODE_START && at < CODE_END);
  }
}
