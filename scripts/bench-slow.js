#!/usr/bin/env node
// @ts-nocheck: it drives the browser tests' helpers, which have no types.
// Compares the frame rate of StickFight in felt with that of another checkout, in one run, on a CPU slowed three times.
//
//   node scripts/bench-slow.js [--rounds N] CHECKOUT
//
// Each plays its own recorded boss fight. The two take turns, and each figure is the median of the rounds.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { busiestFight } from "../tests/browser/stickfight-scenes.js";
import { PHONE, launch, open, root } from "../tests/browser/support.js";
import { median } from "./first-frame.js";

const SLOWDOWN = 3;
/** Of the other checkout's frame rate. Runs differ by about a tenth. */
const LEAST_SHARE = 0.9;
/** Long enough for the resolution to settle. */
const WARM_UP_SECONDS = 6;
const SECONDS = 4;
const SCREENS = { "1280×720": {}, "390×844@2": PHONE };

function release(folder) {
  const out = path.join(fs.mkdtempSync(path.join(os.tmpdir(), "stickfight-page-")), "index.html");
  const tool = path.resolve(root, process.env.STICKFIGHT_BUILD ?? "target/debug/stickfight-build");
  execFileSync(tool, ["-p", "stickfight", "--palette", "palettes/felt.toml", "--out", out], { cwd: folder, stdio: "pipe" });
  const html = fs.readFileSync(out, "utf8");
  fs.rmSync(path.dirname(out), { recursive: true });
  const replay = fs.readFileSync(path.join(folder, "game/stickfight/tests/boss.replay"), "utf8").trim();
  return { html, hash: `#${Buffer.from(replay, "hex").toString("base64url")}` };
}

async function slowDown(page) {
  const cdp = await page.context().newCDPSession(page);
  await cdp.send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
}

async function timeFight(browser, { html, hash }, screen) {
  const game = await open(browser, html, { ...screen, hash, init: "AudioContext = undefined" });
  try {
    await busiestFight(game);
    await slowDown(game.page);
    await game.page.evaluate("useRealClock()");
    await game.page.waitForTimeout(WARM_UP_SECONDS * 1000);
    return await game.page.evaluate(async (seconds) => {
      const start = await new Promise(requestAnimationFrame);
      for (let frames = 1; ; frames++) {
        const elapsed = (await new Promise(requestAnimationFrame)) - start;
        if (elapsed > seconds * 1000) return (frames * 1000) / elapsed;
      }
    }, SECONDS);
  } finally {
    await game.close();
  }
}

const { values, positionals } = parseArgs({ options: { rounds: { type: "string", default: "3" } }, allowPositionals: true });
if (positionals.length !== 1) throw new Error("Name a checkout to compare with.");
const releases = [path.resolve(positionals[0]), root].map(release);

const browser = await launch();
try {
  console.log(`Chromium ${browser.version()}, ${os.cpus().length} cores, load ${os.loadavg()[0].toFixed(1)}`);
  for (const [name, screen] of Object.entries(SCREENS)) {
    const figures = [[], []];
    for (let round = 0; round < Number(values.rounds); round++) {
      for (const index of [0, 1]) figures[index].push(await timeFight(browser, releases[index], screen));
    }
    const [theirs, ours] = figures.map(median);
    const isMet = ours >= theirs * LEAST_SHARE;
    console.log(`${name}: ${ours.toFixed(1)} fps against ${theirs.toFixed(1)}, ×${(ours / theirs).toFixed(2)}, ${isMet ? "ok" : "MISSED"}`);
    if (!isMet) process.exitCode = 1;
  }
} finally {
  await browser.close();
}
