// From `file://`, a worker or a worklet cannot read the page's `blob:` addresses, so it must be given the Blob itself.

/**
 * Keeps each Blob under its address.
 * @param {import("./table.js").Table} table
 */
export function rememberBlobs({ blobs }) {
  const { createObjectURL, revokeObjectURL } = URL;
  URL.createObjectURL = (object) => {
    const address = createObjectURL(object);
    if (object instanceof Blob) blobs.set(address, object);
    return address;
  };
  URL.revokeObjectURL = (address) => {
    blobs.delete(address);
    revokeObjectURL(address);
  };
}
