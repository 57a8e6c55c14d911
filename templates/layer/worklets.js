// Answers `audioWorklet.addModule(…)` and its kind. From `file://`, Chromium refuses a `blob:` address and takes `data:`.

/** @param {import("./table.js").Table} table */
export function answerWorklets(table) {
  // Only a secure context has worklets.
  if (!globalThis.Worklet) return;
  const { addModule } = Worklet.prototype;
  /**
   * @param {string | URL} address
   * @param {WorkletOptions} [options]
   */
  Worklet.prototype.addModule = async function (address, options) {
    const blob = location.protocol === "file:" && table.blobs.get(`${address}`);
    const answer = blob ? { bytes: await blob.arrayBuffer() } : table.find(address);
    if (!answer) return addModule.call(this, address, options);
    if (!answer.bytes) throw new DOMException("Unable to load a worklet's module.", "AbortError");
    const code = encodeURIComponent(new TextDecoder().decode(answer.bytes));
    return addModule.call(this, `data:text/javascript;charset=utf-8,${code}`, options);
  };
}
