// Unpacks a large payload while the page is still arriving, and starts the game, as loader.js does for a small one. The
// tool puts a value in place of each name in capitals that loader.d.ts declares.

(async () => {
  HELPERS;
  const screen = loadingScreen();
  let hasStarted = false;
  try {
    const reader = bodyReader(screen);
    if (HAS_DECODER) {
      const body = await reader.read(STREAM_END);
      // The stream's own checksum comes too late: a damaged decoder might never return.
      let sum = 0;
      for (let at = 0; at < STREAM_END; at++) sum = (Math.imul(sum, 31) + body[at]) | 0;
      if (sum >>> 0 !== CHECKSUM) throw new Error("wrong checksum");
      const bytes = new Uint8Array(HELD_END);
      const advance = (/** @type {number} */ share) => screen.advance(share * DECODING_SHARE);
      DECODE;
      reader.putBack(bytes);
    } else {
      await reader.read(MODULE_START);
    }

    /** @type {GameScript} */
    const script = document.createElement("script");
    script.wasm = await reader.read(SCRIPT_START - MODULE_START);
    script.text = new TextDecoder().decode(await reader.read(SCRIPT_END - SCRIPT_START));
    if (HAS_FILES) {
      /** @type {[name: string, length: number][]} */
      const index = JSON.parse(new TextDecoder().decode(await reader.read(INDEX_END - SCRIPT_END)));
      const files = [];
      for (const [name, length] of index) files.push([name, await reader.read(length)]);
      script.files = Object.fromEntries(files);
    }
    if (STARTS_EARLY) {
      /** @type {Map<string | undefined, Promise<unknown>>} The last of all is under no name. */
      const arrivals = new Map();
      /** @type {Promise<unknown>} */
      let last = Promise.resolve();
      for (const { entries, fill } of await openStore(script.files ?? {}, reader.read)) {
        const names = entries.flatMap((entry) => entry[3]);
        last = last.then(fill).then(() => names.forEach((name) => arrivals.delete(name)));
        for (const name of names) arrivals.set(name, last);
      }
      arrivals.set(undefined, (last = last.then(() => arrivals.clear())));
      script.waitFor = (name, isUnseen) => (isUnseen ? arrivals.get(name) : screen.showWhile(arrivals.get(name)));
      hasStarted = true;
      screen.stepAside();
      document.body.append(script);
      await last;
      await reader.end();
      screen.remove();
    } else {
      if (HAS_STORE) for (const { fill } of await openStore(script.files ?? {}, reader.read)) await fill();
      await reader.end();
      screen.remove();
      document.body.append(script);
    }
  } catch (/** @type {any} */ error) {
    const cause = error?.name === "CompileError" ? "This game's WebAssembly cannot run" : "This game needs a newer browser";
    const message = error?.cause ?? `${cause}, or its file is damaged.`;
    if (hasStarted) {
      screen.say(message);
    } else {
      screen.remove();
      // A dialog brings colours of its own, so it can be read on any page.
      document.body.innerHTML = `<dialog open>${message}`;
      // A page that waits for its scripts would otherwise seem to load for ever.
      Reflect.get(document, "releaseLoad")?.();
    }
    throw error;
  }
})();
