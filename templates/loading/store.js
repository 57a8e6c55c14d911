/**
 * Gives `files` those of the store, which src/pack/store/mod.rs describes. Each is restored when it is asked for, and
 * kept only while it is in use. Returns the blocks that the game may start without, each with what reads it.
 * @param {Record<string, Bytes>} files
 * @param {(length: number) => Bytes | Promise<Bytes>} read gives the payload's next bytes
 */
async function openStore(files, read) {
  /** @type {[early: number, [length: number, unpacked: number, [form: number, length: number, restored: number, names: string[]][]][]]} */
  const [early, catalogue] = JSON.parse(new TextDecoder().decode(files["/catalogue"]));
  const decoder = /** @type {{ memory: WebAssembly.Memory } & Record<"reserve" | "restore", (...numbers: number[]) => number>} */ (
    RESTORES ? (await WebAssembly.instantiate(files["/restore"])).instance.exports : {}
  );
  /** @type {(form: number, input: () => Bytes, length: number) => () => Bytes} */
  function restoring(form, input, length) {
    /** @type {WeakRef<Bytes> | undefined} */
    let held;
    return () => {
      let bytes = held?.deref();
      if (bytes) return bytes;
      const stored = input();
      const start = decoder.reserve(stored.length + length);
      const memory = new Uint8Array(decoder.memory.buffer, start);
      memory.set(stored);
      decoder.restore(form, stored.length, length);
      held = new WeakRef((bytes = memory.slice(stored.length, stored.length + length)));
      return bytes;
    };
  }

  const blocks = catalogue.map(([length, unpacked, entries]) => {
    /** @type {Bytes} */
    let block;
    let end = 0;
    const whole = RESTORES ? (unpacked ? restoring(0, () => block, unpacked) : () => block) : () => block;
    for (const [form, size, restored, names] of entries) {
      const start = (end += size) - size;
      const part = () => whole().subarray(start, start + size);
      const get = RESTORES ? (form ? restoring(form, part, restored) : part) : part;
      for (const name of names) Object.defineProperty(files, name, { get, enumerable: true });
    }
    return { entries, fill: async () => (block = await read(length)) };
  });
  for (const { fill } of blocks.splice(0, early)) await fill();
  return blocks;
}
