// Writes a PNG with a palette. Felt is all fine noise, which in full colour makes a file four times as large.

import zlib from "node:zlib";

const COLORS = 255;
const SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");
const CHANNELS = [0, 1, 2];

/**
 * Pixels that will share a colour: their mean, and the channel in which they differ most.
 * @param {Uint8Array} data RGBA
 * @param {number[]} pixels
 */
function group(data, pixels) {
  const sum = (/** @type {(at: number) => number} */ term) => pixels.reduce((all, pixel) => all + term(pixel * 4), 0);
  const mean = CHANNELS.map((channel) => sum((at) => data[at + channel]) / pixels.length);
  const errors = CHANNELS.map((channel) => sum((at) => (data[at + channel] - mean[channel]) ** 2));
  const error = Math.max(...errors);
  return { pixels, mean, error, channel: errors.indexOf(error) };
}

/**
 * @param {string} type
 * @param {Uint8Array} body
 */
function chunk(type, body) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), body, Buffer.alloc(4)]);
  bytes.writeUInt32BE(body.length);
  bytes.writeUInt32BE(zlib.crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/**
 * Encodes an opaque picture, choosing its colours by splitting the worst group of pixels again and again.
 * @param {{ width: number, height: number, data: Uint8Array }} picture
 */
export function indexedPng({ width, height, data }) {
  const groups = [group(data, [...Array(width * height).keys()])];
  while (groups.length < COLORS && groups[0].error > 0) {
    const [{ pixels, mean, channel }] = groups.splice(0, 1);
    for (const above of [false, true]) {
      const half = pixels.filter((pixel) => data[pixel * 4 + channel] > mean[channel] === above);
      groups.push(group(data, half));
    }
    groups.sort((a, b) => b.error - a.error);
  }

  // Each row starts with a zero, for no filter.
  const rows = Buffer.alloc((width + 1) * height);
  groups.forEach(({ pixels }, index) => {
    for (const pixel of pixels) rows[pixel + Math.floor(pixel / width) + 1] = index;
  });
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 3, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", header),
    chunk("PLTE", Buffer.from(groups.flatMap(({ mean }) => mean.map(Math.round)))),
    chunk("IDAT", zlib.deflateSync(rows, { level: 9 })),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}
