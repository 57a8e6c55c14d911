/**
 * The decoder is src/pack/lzma/decoder.rs.
 * @type {Decode}
 */
async function decodeLzma(body, bytes, advance) {
  const { memory, reserve, step } =
    /** @type {{ memory: WebAssembly.Memory, reserve: (bytes: number) => number, step: (...places: number[]) => number }} */ (
      (await WebAssembly.instantiate(body.subarray(DECODER_START, STREAM_START))).instance.exports
    );
  const start = reserve(CODED_LENGTH + STREAMS_LENGTH + HELD_END);
  new Uint8Array(memory.buffer).set(body.subarray(STREAM_START, STREAM_END), start);
  for (let done, shown = 0; (done = step(start, CODED_LENGTH, STREAMS_LENGTH, HELD_END)) >= 0; shown = done) {
    if (IS_SLOW) await advance((done - shown) / (STREAMS_LENGTH + HELD_END));
  }
  bytes.set(new Uint8Array(memory.buffer, start + CODED_LENGTH + STREAMS_LENGTH, HELD_END));
}
