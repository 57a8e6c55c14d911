// Supplies the module to a page that asks for it gzipped, as one does whose host limits the size of a file.

import { payload } from "./payload.js";

/** The most that one stored block of deflate holds. */
const BLOCK = 0xffff;

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  const table = Int32Array.from({ length: 256 }, (_, value) => {
    for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
    return value;
  });
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = (crc >>> 8) ^ table[(crc ^ bytes[at]) & 255];
  return ~crc;
}

/**
 * The page inflates it again at once, so the blocks are only stored.
 * @param {string[]} paths
 */
export function supplyGzipped(paths) {
  const { wasm } = payload;
  const file = new Uint8Array(18 + wasm.length + 5 * Math.ceil(wasm.length / BLOCK));
  const view = new DataView(file.buffer);
  file.set([0x1f, 0x8b, 8]);
  let end = 10;
  for (let start = 0; start < wasm.length; start += BLOCK) {
    const block = wasm.subarray(start, start + BLOCK);
    file[end] = Number(start + BLOCK >= wasm.length);
    view.setUint32(end + 1, block.length | (~block.length << 16), true);
    file.set(block, end + 5);
    end += 5 + block.length;
  }
  view.setUint32(end, crc32(wasm), true);
  view.setUint32(end + 4, wasm.length, true);
  for (const path of paths) (payload.files ??= {})[path] = file;
}
