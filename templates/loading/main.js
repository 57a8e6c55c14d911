// Unpacks a large payload and starts the game, as loader.js does for a small one. The tool joins the files of this
// folder, and puts a value in place of each name in capitals that loader.d.ts declares.

(async () => {
  /** How much of the bar stands for decoding. The rest is for the download. */
  const decodingShare = IS_MODELLED ? 0.6 : IS_SPLIT ? 0.25 : 0;
  const screen = loadingScreen();
  try {
    const body = bodyReader(() => screen.advance((1 - decodingShare) / PIECES), screen.setStalled);
    if (HAS_DECODER) {
      const front = await body.read(STREAM_END);
      // The stream's own checksum comes too late: a damaged decoder might never return.
      let sum = 0;
      for (let at = 0; at < STREAM_END; at++) sum = (Math.imul(sum, 31) + front[at]) | 0;
      if (sum >>> 0 !== CHECKSUM) throw new Error("wrong checksum");
      body.putBack(await (IS_SPLIT ? decodeLzma : decodeMax)(front, (share) => screen.advance(share * decodingShare)));
    } else {
      await body.read(MODULE_START);
    }

    /** @type {HTMLScriptElement & { wasm?: Uint8Array, files?: Record<string, Uint8Array> }} */
    const script = document.createElement("script");
    script.wasm = await body.read(SCRIPT_START - MODULE_START);
    script.text = new TextDecoder().decode(await body.read(SCRIPT_END - SCRIPT_START));
    if (HAS_FILES) {
      /** @type {[name: string, length: number][]} */
      const index = JSON.parse(new TextDecoder().decode(await body.read(INDEX_END - SCRIPT_END)));
      const files = [];
      for (const [name, length] of index) files.push([name, await body.read(length)]);
      script.files = Object.fromEntries(files);
    }
    await body.end();
    return script;
  } finally {
    screen.remove();
  }
})().then(
  (script) => document.body.append(script),
  (error) => {
    // A dialog brings colours of its own, so it can be read on any page.
    const cause = error?.name === "CompileError" ? "This game's WebAssembly cannot run" : "This game needs a newer browser";
    const message = error?.message === CUT_SHORT ? CUT_SHORT : `${cause}, or its file is damaged.`;
    document.body.innerHTML = `<dialog open>${message}`;
    // A page that waits for its scripts would otherwise seem to load for ever.
    Reflect.get(document, "releaseLoad")?.();
    throw error;
  },
);
