// Unpacks the payload and starts the game. The tool puts a value in place of each name in capitals (loader.d.ts says
// what they mean), and then drops the branches that a page does not take.

(async () => {
  HELPERS;
  let bytes = IS_DENSE ? fromDense(gamePayload.text) : Uint8Array.from(atob(gamePayload.text), (character) => character.charCodeAt(0));

  if (IS_DEFLATED) {
    // The stream ends in a checksum, so any damage is caught here.
    // A `Blob` would also give a stream, but slowly: its bytes go to the browser's own process and back.
    bytes = new Uint8Array(await new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
  } else if (bytes.slice(0, -4).reduce((sum, byte) => (sum * 31 + byte) >>> 0, 0) !== CHECKSUM) {
    throw new Error("wrong checksum");
  }

  if (HAS_DECODER) {
    const body = bytes;
    bytes = new Uint8Array(ARCHIVE_END);
    if (IS_SLOW) {
      const bar = document.body.appendChild(document.createElement("progress"));
      bar.style.cssText = "position:fixed;top:50%;left:30%;width:40%";
      const advance = (/** @type {number} */ share) => new Promise((resume) => setTimeout(resume, 0, (bar.value += share)));
      DECODE;
      bar.remove();
    } else {
      DECODE;
    }
    if (HAS_REST) bytes.set(body.subarray(STREAM_END), HELD_END);
  }

  /** @type {GameScript} */
  const script = document.createElement("script");
  script.wasm = bytes.slice(MODULE_START, SCRIPT_START);
  script.text = new TextDecoder().decode(bytes.slice(SCRIPT_START, SCRIPT_END));
  if (HAS_FILES) {
    /** @type {[name: string, length: number][]} */
    const index = JSON.parse(new TextDecoder().decode(bytes.slice(SCRIPT_END, INDEX_END)));
    let end = INDEX_END;
    script.files = Object.fromEntries(index.map(([name, length]) => [name, bytes.slice(end, (end += length))]));
    if (HAS_STORE) await openStore(script.files, (length) => bytes.subarray(end, (end += length)));
  }
  document.body.append(script);
})().catch((error) => {
  // A dialog brings colours of its own, so it can be read on any page.
  document.body.innerHTML = RUNS_WASM
    ? "<dialog open>This game's WebAssembly cannot run, or its file is damaged."
    : "<dialog open>This game needs a newer browser, or its file is damaged.";
  throw error;
});
