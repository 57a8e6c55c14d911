#!/usr/bin/env node
// Measures the frame loop of both games in headless Chromium without a GPU, beside an empty page in the same run.
//
//   node scripts/bench-frames.js [--seconds N] [WORD]     only the rows whose name holds WORD

import os from "node:os";
import { parseArgs } from "node:util";
import * as feltling from "../tests/browser/feltling-scenes.js";
import * as stickfight from "../tests/browser/stickfight-scenes.js";
import { PHONE, build, launch, open } from "../tests/browser/support.js";

const MOST_SCRIPT_MS = 0.6;
const MOST_GARBAGE_BYTES = 200;
/** Long enough for the JIT to settle: until it has, every float that the loop touches is boxed. */
const WARM_UP_SECONDS = 4;

const SCREENS = [
  { name: "1280×720", leastFps: 55, options: {} },
  { name: "390×844@2", leastFps: 40, options: PHONE },
];

/**
 * @typedef {object} Scene
 * @property {string} name
 * @property {[string, string]} [built] its package and palette
 * @property {string} [hash]
 * @property {(game: unknown) => Promise<void>} [reach] plays from the start to the scene
 */

const FIGHT = { hash: stickfight.hash, reach: stickfight.busiestFight };
/** @type {Scene[]} */
const SCENES = [
  { name: "empty page" },
  { name: "stickfight pen", built: ["stickfight", "notebook"], ...FIGHT },
  { name: "stickfight felt", built: ["stickfight", "felt"], ...FIGHT },
  { name: "feltling", built: ["feltling", "felt"], reach: feltling.busiestMeadow },
];

const EMPTY_PAGE =
  "<!doctype html><link rel=icon href=data:,><script>(function idle() { requestAnimationFrame(idle); })()</script>";
/** With no audio context the synthesiser is idle, which is how sound is set aside. */
const SILENCE = "AudioContext = undefined";
/** Counts the page's own requests for frames, since a loop beside the page's would add to its script time. */
const COUNT_FRAMES = `{
  const request = requestAnimationFrame;
  frameCount = 0;
  requestAnimationFrame = (callback) => (frameCount++, request(callback));
}`;

/** @typedef {{ selfSize: number, children: HeapNode[] }} HeapNode */

/**
 * The bytes allocated in a node of a heap profile, and below it.
 * @param {HeapNode} node
 * @returns {number}
 */
const allocated = ({ selfSize, children }) => children.reduce((sum, child) => sum + allocated(child), selfSize);

/**
 * @param {import("playwright-core").Browser} browser
 * @param {Scene} scene
 * @param {object} screen options for the browser's context
 * @param {number} seconds
 */
async function measure(browser, scene, screen, seconds) {
  const html = scene.built ? build(...scene.built) : EMPTY_PAGE;
  const options = { ...screen, hash: scene.hash, init: SILENCE };
  const game = await open(browser, html, options);
  try {
    await scene.reach?.(game);
    /** @type {import("playwright-core").CDPSession} */
    const cdp = await game.page.context().newCDPSession(game.page);
    // The thread's own clock leaves out the time that other programs take.
    await cdp.send("Performance.enable", { timeDomain: "threadTicks" });
    await game.page.evaluate(`useRealClock(); ${COUNT_FRAMES}`);

    /** @type {() => Promise<Record<string, number>>} */
    const read = async () => {
      const { result } = await cdp.send("Runtime.evaluate", { expression: "frameCount" });
      const { metrics } = await cdp.send("Performance.getMetrics");
      return { frames: result.value, ...Object.fromEntries(metrics.map(({ name, value }) => [name, value])) };
    };
    /** @type {(duration: number) => Promise<(metric: string) => number>} */
    const watch = async (duration) => {
      const before = await read();
      await game.page.waitForTimeout(duration * 1000);
      const after = await read();
      return (name) => after[name] - before[name];
    };

    await watch(WARM_UP_SECONDS);
    const timed = await watch(seconds);
    // The sampler slows the page, so it has a turn of its own.
    await cdp.send("HeapProfiler.startSampling", {
      samplingInterval: 128,
      includeObjectsCollectedByMajorGC: true,
      includeObjectsCollectedByMinorGC: true,
    });
    const sampled = await watch(seconds);
    const { profile } = await cdp.send("HeapProfiler.stopSampling");
    if (game.errors.length) throw new Error(`${scene.name}: ${game.errors[0]}`);
    return {
      fps: timed("frames") / timed("Timestamp"),
      script: (timed("ScriptDuration") * 1000) / timed("frames"),
      thread: (timed("TaskDuration") * 1000) / timed("frames"),
      garbage: allocated(profile.head) / sampled("frames"),
    };
  } finally {
    await game.close();
  }
}

const { values, positionals } = parseArgs({
  options: { seconds: { type: "string", default: "5" } },
  allowPositionals: true,
});
/** @type {(name: string, ...cells: string[]) => void} */
const printRow = (name, ...cells) => console.log(name.padEnd(28) + cells.map((cell) => cell.padStart(12)).join(""));

const browser = await launch();
try {
  console.log(`Chromium ${browser.version()}, ${os.cpus().length} cores, load ${os.loadavg()[0].toFixed(1)}`);
  printRow("", "fps", "script ms", "thread ms", "garbage B");
  for (const screen of SCREENS) {
    for (const scene of SCENES) {
      const name = `${scene.name}, ${screen.name}`;
      if (!name.includes(positionals[0] ?? "")) continue;
      const { fps, script, thread, garbage } = await measure(browser, scene, screen.options, Number(values.seconds));
      const met = fps >= screen.leastFps && script <= MOST_SCRIPT_MS && garbage < MOST_GARBAGE_BYTES;
      printRow(name, fps.toFixed(1), script.toFixed(2), thread.toFixed(1), garbage.toFixed(0), met ? "ok" : "MISSED");
      if (!met) process.exitCode = 1;
    }
  }
} finally {
  await browser.close();
}
