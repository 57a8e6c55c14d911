// What the benchmarks of large pages share.

import { launch } from "../tests/browser/support.js";

const PATIENCE_MS = 120_000;

/** @type {(values: number[]) => number} */
export const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

/**
 * Prints a ratio. One that is over `most` fails the run.
 * @type {(what: string, ours: number, theirs: number, most?: number) => void}
 */
export function report(what, ours, theirs, most) {
  const figures = [ours, theirs].map((figure) => Math.round(figure).toLocaleString("en")).join(" / ");
  const isMet = ours / theirs <= (most ?? Infinity);
  console.log(`${what}: ${figures} = ${(ours / theirs).toFixed(3)}${most ? `, at most ${most}: ${isMet ? "met" : "MISSED"}` : ""}`);
  if (!isMet) process.exitCode = 1;
}

/** Runs in the page: `firstFrame` gives the time of the animation frame after the first drawing. */
function watchForFirstFrame() {
  // WebGL 1 may draw through an extension, but only once it has set its attributes.
  const DRAWING = /^(draw(Arrays|Elements|Image)|fill(Rect)?$|vertexAttribPointer)/;
  const drawn = new Promise((resolve) => {
    for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext, CanvasRenderingContext2D]) {
      for (const name of Object.keys(prototype).filter((name) => DRAWING.test(name))) {
        const apply = (/** @type {Function} */ draw, /** @type {unknown} */ context, /** @type {unknown[]} */ parts) =>
          resolve(0) ?? draw.apply(context, parts);
        Reflect.set(prototype, name, new Proxy(Reflect.get(prototype, name), { apply }));
      }
    }
  });
  Reflect.set(window, "firstFrame", drawn.then(() => new Promise(requestAnimationFrame)).then(() => performance.now()));
}

/**
 * The median time of each page's first frame. They take turns.
 * @param {string[]} addresses
 * @param {number} rounds
 */
export async function firstFrames(addresses, rounds) {
  const times = addresses.map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < rounds; round++) {
    for (const [side, address] of addresses.entries()) {
      // A browser of its own, which has no shader or module from the last.
      const browser = await launch("--enable-unsafe-swiftshader");
      const tab = await browser.newPage();
      await tab.addInitScript(watchForFirstFrame);
      await tab.goto(address, { waitUntil: "commit" });
      const frame = await tab.waitForFunction("window.firstFrame", undefined, { timeout: PATIENCE_MS, polling: 250 });
      times[side].push(await frame.jsonValue());
      await browser.close();
    }
  }
  console.log(times.map((side) => `    ${side.map(Math.round).join(" ")}`).join("\n"));
  return times.map(median);
}
