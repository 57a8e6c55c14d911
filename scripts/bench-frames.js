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

const fight = { scenes: stickfight, reach: stickfight.busiestFight };
const SCENES = [
  { name: "empty page" },
  { name: "stickfight pen", html: () => build("stickfight", "notebook"), ...fight },
  { name: "stickfight felt", html: () => build("stickfight", "felt"), ...fight },
  { name: "feltling", html: () => build("feltling", "felt"), scenes: feltling, reach: feltling.busiestMeadow },
];

/** Runs in the page. With no audio context the synthesiser is idle, which is how sound is set aside. */
function countFramesInSilence() {
  window.AudioContext = undefined;
  window.frameCount = 0;
  const count = () => {
    window.frameCount++;
    requestAnimationFrame(count);
  };
  window.startCounting = count;
}

/** The bytes allocated in a node of a heap profile, and below it. */
const allocated = ({ selfSize, children }) => children.reduce((sum, child) => sum + allocated(child), selfSize);

async function measure(browser, scene, screen, seconds) {
  const { init = () => {}, hash } = scene.scenes ?? {};
  const game = await open(browser, scene.html?.() ?? "<!doctype html><link rel=icon href=data:,>", {
    ...screen.options,
    hash,
    init: `(${init})(); (${countFramesInSilence})()`,
    wait: Boolean(scene.html),
  });
  try {
    await scene.reach?.(game);
    const cdp = await game.page.context().newCDPSession(game.page);
    // The thread's own clock leaves out the time that other programs take.
    await cdp.send("Performance.enable", { timeDomain: "threadTicks" });
    await game.page.evaluate("useRealClock(); startCounting()");

    const read = async () => {
      const { result } = await cdp.send("Runtime.evaluate", { expression: "frameCount" });
      const { metrics } = await cdp.send("Performance.getMetrics");
      return { frames: result.value, ...Object.fromEntries(metrics.map(({ name, value }) => [name, value])) };
    };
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
const printRow = (name, ...cells) => console.log(name.padEnd(28) + cells.map((cell) => cell.padStart(12)).join(""));

const browser = await launch();
try {
  console.log(`Chromium ${browser.version()}, ${os.cpus().length} cores, load ${os.loadavg()[0].toFixed(1)}`);
  printRow("", "fps", "script ms", "thread ms", "garbage B");
  for (const screen of SCREENS) {
    for (const scene of SCENES) {
      const name = `${scene.name}, ${screen.name}`;
      if (!name.includes(positionals[0] ?? "")) continue;
      const { fps, script, thread, garbage } = await measure(browser, scene, screen, Number(values.seconds));
      const met = fps >= screen.leastFps && script <= MOST_SCRIPT_MS && garbage < MOST_GARBAGE_BYTES;
      printRow(name, fps.toFixed(1), script.toFixed(2), thread.toFixed(1), garbage.toFixed(0), met ? "ok" : "MISSED");
      if (!met) process.exitCode = 1;
    }
  }
} finally {
  await browser.close();
}
