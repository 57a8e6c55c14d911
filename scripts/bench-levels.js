#!/usr/bin/env node
// @ts-nocheck: it drives the browser tests' helpers, which have no types.
// Compares a game's page at each opt-level with its plain release build: the bytes, and the time that a frame takes.
//
//   node scripts/bench-levels.js FOLDER [FLAGS…]     the game's folder, and any flags that its build needs
//
// The release build is at level 3 and does not go through wasm-opt. Drawing is switched off, so the time is the game's own.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { launch, open, root } from "../tests/browser/support.js";

const ROUNDS = 7;
const FRAMES = 300;
/** The game's clock follows its frames, and WebGL draws nothing. */
const SET_UP = `{
  self.realNow = performance.now.bind(performance);
  self.gameTime = 1e12;
  Date.now = () => gameTime;
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const name of Object.keys(prototype).filter((name) => /^(clear$|draw[AE]|bufferSubData|uniform)/.test(name))) prototype[name] = () => {};
  }
}`;

const [folder, ...flags] = process.argv.slice(2);
const tool = path.resolve(root, process.env.STICKFIGHT_BUILD ?? "target/debug/stickfight-build");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "stickfight-levels-"));

function build(name, variables, ...more) {
  const out = path.join(scratch, `${name}.html`);
  const env = { ...process.env, ...variables };
  execFileSync(tool, [...flags, ...more, "--waive", "start", "--out", out], { cwd: folder, env, stdio: "pipe" });
  return { name, html: fs.readFileSync(out, "utf8"), times: [] };
}

/** Milliseconds for each of so many frames. */
const time = (game, count) =>
  game.page.evaluate((count) => {
    const start = self.realNow();
    for (let frame = 0; frame < count; frame++) {
      self.gameTime += 1000 / 60;
      self.runFrames(1, 60, false, true);
    }
    return (self.realNow() - start) / count;
  }, count);

const copier = path.join(scratch, "no-wasm-opt");
fs.writeFileSync(copier, '#!/bin/sh\n[ "$1" = --version ] || cp "$1" "$3"\n', { mode: 0o755 });
const pages = [
  build("release", { CARGO_PROFILE_RELEASE_OPT_LEVEL: "3" }, "--profile", "release", "--wasm-opt", copier),
  ...["z", "s", "3"].map((level) => build(level, { CARGO_PROFILE_STICKFIGHT_OPT_LEVEL: level })),
];
fs.rmSync(scratch, { recursive: true });

const browser = await launch("--enable-unsafe-swiftshader", "--js-flags=--no-liftoff");
for (const page of pages) {
  page.game = await open(browser, page.html, { init: SET_UP });
  // Time for the game to load its files, and the keys that leave most title screens.
  for (let frame = 0; frame < 100; frame++) await time(page.game, 1).then(() => page.game.page.waitForTimeout(10));
  for (const key of ["Enter", "Space"]) await page.game.press(key, 5);
}
for (let round = 0; round < ROUNDS; round++) {
  for (const page of pages) page.times.push(await time(page.game, FRAMES));
}
for (const { name, html, times, game } of pages) {
  const ratios = times.map((time, round) => time / pages[0].times[round]).sort((a, b) => a - b);
  console.log(`${name}\t${html.length} bytes\t${Math.min(...times).toFixed(3)} ms\t${ratios[ROUNDS >> 1].toFixed(2)} times release`);
  await game.close();
}
await browser.close();
