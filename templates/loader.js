// Unpacks the payload and starts the game. The tool puts a value in place of each name in capitals (loader.d.ts says
// what they mean), and the minifier then drops the branches that a page does not take.
/* global gamePayload, IS_DEFLATED, CHECKSUM, MODULE_START, SCRIPT_START, SCRIPT_END, HAS_FILES, INDEX_END */

(async () => {
  let bytes = Uint8Array.from(atob(gamePayload.text), (character) => character.charCodeAt(0));

  if (IS_DEFLATED) {
    // The stream ends in a checksum, so any damage is caught here.
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  } else if (bytes.slice(0, -4).reduce((sum, byte) => (sum * 31 + byte) >>> 0, 0) !== CHECKSUM) {
    throw new Error("wrong checksum");
  }

  /** @type {HTMLScriptElement & { wasm?: Uint8Array, files?: Record<string, Uint8Array> }} */
  const script = document.createElement("script");
  script.wasm = bytes.slice(MODULE_START, SCRIPT_START);
  script.text = new TextDecoder().decode(bytes.slice(SCRIPT_START, SCRIPT_END));
  if (HAS_FILES) {
    /** @type {[name: string, length: number][]} */
    const index = JSON.parse(new TextDecoder().decode(bytes.slice(SCRIPT_END, INDEX_END)));
    let end = INDEX_END;
    script.files = Object.fromEntries(index.map(([name, length]) => [name, bytes.slice(end, (end += length))]));
  }
  document.body.append(script);
})().catch((error) => {
  // A dialog brings colours of its own, so it can be read on any page.
  document.body.innerHTML = "<dialog open>This game needs a newer browser, or its file is damaged.";
  throw error;
});
