#!/usr/bin/env node
// Measures page sizes, unpacking and rebuilds against their targets, beside two baselines from the same run.
//
//   node scripts/bench-size.js [--wasm-opt PROGRAM] [--only sizes|browser|rebuilds] [MODULE.wasm ...]
//
// It needs the tool (`cargo build`), and for the baselines Binaryen's wasm-opt and zopfli. Further modules, as cargo
// wrote them, are measured beside the two games.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { launch, open, root } from "../tests/browser/support.js";

const GAMES = [
  { name: "stickfight", method: "max", most: 36_500, mostZipped: Infinity },
  { name: "feltling", method: "max", most: 17_800, mostZipped: 13_312 },
];
/** The payload of `max` against zopfli's, by the least size of wasm that the target is for. */
const RATIOS = [
  { wasm: 300_000, most: 0.77 },
  { wasm: 50_000, most: 0.88 },
];
const MOST_FIRST_FRAME_MS = 1000;
const SLOWDOWN = 4;
const LEAST_UNPACKED_KB_A_SECOND = 500;
const MOST_REBUILD_MS = 300;
const MOST_SERVE_RATIO = 1.2;
const ROUNDS = 9;

/** What the tool gives cargo, so that the baselines start from the same module. */
const PROFILE = ["inherits='release'", "opt-level='z'", "lto='fat'", "codegen-units=1", "panic='abort'"];
const FEATURES = [
  "bulk-memory",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
];
const NO_BUDGET = ["--budget", "1GB", "--zip-budget", "1GB"];

const { values: options, positionals: modules } = parseArgs({
  options: { "wasm-opt": { type: "string", default: "wasm-opt" }, only: { type: "string" } },
  allowPositionals: true,
});
const tool = path.resolve(root, process.env.STICKFIGHT_BUILD ?? "target/debug/stickfight-build");
// The games are copied here, since the benchmark edits their code.
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "stickfight-bench-"));
const env = {
  ...process.env,
  STICKFIGHT_CACHE: path.join(scratch, "cache"),
  CARGO_TARGET_DIR: path.join(scratch, "target"),
};

/** @type {(program: string, args: string[], cwd?: string) => Buffer} */
const run = (program, args, cwd = scratch) => execFileSync(program, args, { cwd, env, stdio: "pipe", maxBuffer: 1e9 });
/** @type {(name: string) => Buffer} */
const read = (name) => fs.readFileSync(path.join(scratch, name));
/** @type {(number: number) => string} */
const count = (number) => Math.round(number).toLocaleString("en");
/** @type {(numbers: number[]) => number} */
const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1];
/** @type {(name: string, ...cells: string[]) => void} */
const printRow = (name, ...cells) => console.log(name.padEnd(24) + cells.map((cell) => cell.padStart(11)).join(""));

/** @type {(name: string, figure: string, target: string, met: boolean) => void} */
function judge(name, figure, target, met) {
  console.log(`${name.padEnd(56)}${figure.padStart(12)}   ${target.padEnd(22)}${met ? "ok" : "MISSED"}`);
  if (!met) process.exitCode = 1;
}

/** @type {(action: () => unknown) => Promise<number>} */
async function milliseconds(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

function copyGames() {
  for (const folder of ["game", "palettes"])
    fs.cpSync(path.join(root, folder), path.join(scratch, folder), { recursive: true });
  const members = ["kit", ...GAMES.map(({ name }) => name)].map((name) => `game/${name}`);
  fs.writeFileSync(
    path.join(scratch, "Cargo.toml"),
    `[workspace]\nresolver = "3"\nmembers = ${JSON.stringify(members)}\n`,
  );
}

/** Builds a page, and returns its text. @param {string[]} game the flags that choose it @param {string} method */
function build(game, method) {
  run(tool, [...game, ...NO_BUDGET, "--pack", method, "--zip", "--out", "index.html"]);
  return read("index.html").toString();
}

/** @param {string} page */
const payloadOf = (page) => Buffer.from(page.match(/<script id=gamePayload[^>]*>([^<]*)/)?.[1] ?? "", "base64");

/** The module and the script in a page that is not compressed. @param {string} page */
function contentsOf(page) {
  const body = payloadOf(page);
  let at = 0;
  const [module, script] = [0, 1, 2].map(() => {
    let length = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      length += (body[at] & 0x7f) << shift;
      more = body[at++] >= 0x80;
    }
    return length;
  });
  return { module: body.subarray(at, at + module), script: body.subarray(at + module, at + module + script) };
}

/** @param {string} module its path */
function optimise(module) {
  const strip = ["--strip-debug", "--strip-producers", "--strip-target-features"];
  run(options["wasm-opt"], [
    module,
    "-Oz",
    ...strip,
    ...FEATURES.map((name) => `--enable-${name}`),
    "-o",
    "plain.wasm",
  ]);
}

/** What wasm-opt -Oz makes of a module, less the custom sections that it keeps. @param {string} module its path */
function optimised(module) {
  const bytes = fs.readFileSync(module);
  optimise(module);
  const custom = ["stickfight.runtime", "stickfight.game"].flatMap((name) =>
    WebAssembly.Module.customSections(new WebAssembly.Module(bytes), name).map((section) => Buffer.from(section)),
  );
  return custom.reduce((whole, section) => {
    const at = whole.indexOf(section);
    return Buffer.concat([whole.subarray(0, at), whole.subarray(at + section.length)]);
  }, read("plain.wasm"));
}

/** @param {Buffer[]} parts */
function zopfli(...parts) {
  fs.writeFileSync(path.join(scratch, "plain.bin"), Buffer.concat(parts));
  return run("zopfli", ["--deflate", "-c", "plain.bin"]).length;
}

/**
 * One row of sizes. The baselines are given our shell, minified script and loader, so only the packing differs.
 * @param {string} name
 * @param {string[]} game
 * @param {string} compiled the path of its module, as cargo wrote it
 */
function weigh(name, game, compiled) {
  const [none, deflate, nearMax, max] = ["none", "deflate", "near-max", "max"].map((method) => build(game, method));
  const zipped = read("index.zip").length;
  const ours = contentsOf(none);
  // wasm-bindgen's module cannot be run as cargo wrote it, so there the baselines start from ours.
  const module = fs.readFileSync(compiled).includes("__wbindgen_placeholder__") ? ours.module : optimised(compiled);
  const base64 = (/** @type {number} */ bytes) => Math.ceil((bytes * 4) / 3);
  const shell = (/** @type {string} */ page) => page.length - base64(payloadOf(page).length);
  const plain = shell(none) + base64(module.length) + ours.script.length;
  const strong = shell(deflate) + base64(zopfli(module, ours.script));
  const ratio = payloadOf(max).length / zopfli(ours.module, ours.script);
  const cells = [ours.module.length, plain, strong, deflate.length, nearMax.length, max.length];
  printRow(name, ...cells.map(count), ratio.toFixed(3));
  return { name, wasm: ours.module.length, nearMax: nearMax.length, max: max.length, zipped, ratio };
}

/** @param {string} name */
const compiledPath = (name) => path.join(env.CARGO_TARGET_DIR, "wasm32-unknown-unknown", "stickfight", `${name}.wasm`);

function sizes() {
  printRow("Page, in bytes", "its wasm", "plain", "strong", "deflate", "near-max", "max", "max/zopfli");
  const games = GAMES.map((game) => ({ ...game, ...weigh(game.name, ["-p", game.name], compiledPath(game.name)) }));
  const others = modules.map((file) =>
    weigh(path.basename(file, ".wasm"), ["--wasm", path.resolve(file)], path.resolve(file)),
  );
  console.log();
  for (const { name, method, nearMax, max, most, zipped, mostZipped } of games) {
    const bytes = method === "max" ? max : nearMax;
    judge(name, count(bytes), `at most ${count(most)}`, bytes <= most);
    if (mostZipped < Infinity)
      judge(`${name}, zipped`, count(zipped), `at most ${count(mostZipped)}`, zipped <= mostZipped);
  }
  for (const { name, wasm, ratio } of [...games, ...others]) {
    const most = RATIOS.find((target) => wasm >= target.wasm)?.most;
    if (most)
      judge(`${name}: max against zopfli, with its decoder`, ratio.toFixed(3), `at most ${most}`, ratio <= most);
  }
}

/**
 * Runs in the page: notes when the loader starts, first reads the coded stream and hands over, and the first frame.
 * @param {string} until the note after which they are all logged
 */
function watch(until) {
  /** @type {Record<string, number>} */
  const times = {};
  const note = (/** @type {string} */ name) => {
    if (times[name]) return;
    times[name] = performance.now();
    if (name === until) console.debug(JSON.stringify(times));
  };
  const { atob, requestAnimationFrame } = window;
  const { append } = Element.prototype;
  window.atob = (text) => {
    note("start");
    return atob(text);
  };
  const { instantiate } = WebAssembly;
  /** @type {(decoder: BufferSource, imports: { a: { a: () => number } }) => unknown} */
  const instantiateDecoder = (decoder, imports) => {
    WebAssembly.instantiate = instantiate;
    const nextByte = () => {
      note("decoding");
      return imports.a.a();
    };
    return instantiate(decoder, { a: { a: nextByte } });
  };
  Object.assign(WebAssembly, { instantiate: instantiateDecoder });
  Element.prototype.append = function (/** @type {(Node | string)[]} */ ...nodes) {
    if (nodes[0] instanceof HTMLScriptElement) note("unpacked");
    append.apply(this, nodes);
  };
  window.requestAnimationFrame = (callback) =>
    requestAnimationFrame((now) => {
      callback(now);
      note("frame");
    });
}

/**
 * Loads a page several times, each in a fresh context, and returns the times of each load.
 * @param {import("playwright-core").Browser} browser
 * @param {string} html
 * @param {number} slowdown
 * @param {string} until the time to wait for
 * @returns {Promise<Record<string, number>[]>}
 */
async function load(browser, html, slowdown, until) {
  const loads = [];
  for (let round = 0; round < ROUNDS; round++) {
    const empty = "<!doctype html><link rel=icon href=data:,>";
    const settings = { realClock: true, wait: false, init: `(${watch})("${until}")`, pages: { "/game": html } };
    const { page, url, close } = await open(browser, empty, settings);
    try {
      const session = await page.context().newCDPSession(page);
      await session.send("Emulation.setCPUThrottlingRate", { rate: slowdown });
      // A new context is busy for a moment, which is no part of the page's time.
      await page.waitForTimeout(500);
      // Polling would run the driver's own script on the thread that is being timed.
      const isTimes = (/** @type {import("playwright-core").ConsoleMessage} */ message) => message.type() === "debug";
      const logged = page.waitForEvent("console", isTimes);
      await page.goto(`${url}game`, { waitUntil: "commit" });
      loads.push(JSON.parse((await logged).text()));
    } finally {
      await close();
    }
  }
  return loads;
}

async function inBrowser() {
  const games = [
    { name: "stickfight pen", flags: ["-p", "stickfight", "--palette", "palettes/notebook.toml"], isOurs: true },
    { name: "stickfight felt", flags: ["-p", "stickfight", "--palette", "palettes/felt.toml"], isOurs: true },
    { name: "feltling", flags: ["-p", "feltling"], isOurs: true },
  ];
  const others = modules.map((file) => ({
    name: path.basename(file, ".wasm"),
    flags: ["--wasm", path.resolve(file)],
    isOurs: false,
  }));
  const browser = await launch();
  try {
    console.log(`Chromium ${browser.version()}`);
    for (const { name, flags, isOurs } of [...games, ...others]) {
      const method = GAMES.find((game) => flags.includes(game.name))?.method ?? "max";
      const [none, packed] = [build(flags, "none"), build(flags, method)];
      if (!packed.includes(`type=${method}/`)) continue;
      const loads = await load(browser, packed, 1, "unpacked");
      // Start-up hardly grows with the size: it is mostly the system handing out the model's memory.
      const startUp = median(loads.map((times) => times.decoding - times.start));
      const decoding = median(loads.map((times) => times.unpacked - times.decoding));
      const speed = payloadOf(none).length / decoding;
      judge(
        `${name}: unpacking, ${count(decoding)} ms after ${count(startUp)} to start`,
        `${count(speed)} KB/s`,
        `at least ${LEAST_UNPACKED_KB_A_SECOND} KB/s`,
        speed >= LEAST_UNPACKED_KB_A_SECOND,
      );
      if (!isOurs) continue;
      const frame = median((await load(browser, packed, SLOWDOWN, "frame")).map((times) => times.frame));
      const label = `${name}: first frame, CPU slowed ${SLOWDOWN} times`;
      judge(label, `${count(frame)} ms`, `under ${count(MOST_FIRST_FRAME_MS)} ms`, frame < MOST_FIRST_FRAME_MS);
    }
  } finally {
    await browser.close();
  }
}

/** Changes a game's code, and so its module, in a way that no earlier edit has. @param {string} name */
function edit(name) {
  const source = path.join(scratch, "game", name, "src", "lib.rs");
  const mark = fs.statSync(source).size;
  fs.appendFileSync(source, `#[unsafe(no_mangle)]\nextern "C" fn edit_${mark}() {}\n`);
}

/** From an edit until `serve` has a new page, beside cargo and wasm-opt alone on the same edit. @param {string} name */
async function serveAgainstBareTools(name) {
  const settings = PROFILE.map((setting) => `--config=profile.bare.${setting}`);
  const cargo = [
    "rustc",
    "-p",
    name,
    "--lib",
    "--crate-type=cdylib",
    "--target=wasm32-unknown-unknown",
    "--profile=bare",
  ];
  const bareBuild = () => {
    run("cargo", [...cargo, ...settings]);
    optimise(path.join(env.CARGO_TARGET_DIR, "wasm32-unknown-unknown", "bare", `${name}.wasm`));
  };
  bareBuild();
  const [bare, served] = /** @type {number[][]} */ ([[], []]);

  const server = spawn(tool, ["serve", "-p", name, "--port", "0"], { cwd: scratch, env });
  const exited = once(server, "exit");
  const [progress, results] = [server.stderr, server.stdout].map((input) =>
    createInterface({ input })[Symbol.asyncIterator](),
  );
  /** @type {(lines: AsyncIterator<string>, word: string) => Promise<void>} */
  const hear = async (lines, word) => {
    const { done, value } = await lines.next();
    if (done || value.startsWith("error")) throw new Error(`serve failed: ${value}`);
    if (!value.includes(word)) await hear(lines, word);
  };
  try {
    await hear(progress, "Reloaded");
    // Serve goes on to pack each page for its true size, and nothing is timed until that is done.
    await hear(results, "bytes");
    for (let round = 0; round < ROUNDS; round++) {
      edit(name);
      served.push(await milliseconds(() => hear(progress, "Reloaded")));
      await hear(results, "bytes");
      bare.push(await milliseconds(bareBuild));
    }
  } finally {
    server.kill();
    await exited;
  }
  const ratio = median(served) / median(bare);
  const label = `${name}: serve ${count(median(served))} ms, bare tools ${count(median(bare))} ms`;
  judge(label, ratio.toFixed(2), `at most ${MOST_SERVE_RATIO}`, ratio <= MOST_SERVE_RATIO);
}

async function rebuilds() {
  for (const { name } of GAMES) {
    const rebuild = () => run(tool, ["-p", name, "--palette", "bench.toml"]);
    const recolour = (/** @type {number} */ red) =>
      fs.writeFileSync(path.join(scratch, "bench.toml"), `[colors]\npaper = "rgb(${red} 220 195)"\n`);
    recolour(0);
    rebuild();
    for (const change of ["nothing", "only the palette"]) {
      const times = [];
      for (let round = 1; round <= ROUNDS; round++) {
        if (change !== "nothing") recolour(round);
        times.push(await milliseconds(rebuild));
      }
      const time = median(times);
      judge(
        `${name}: rebuild with ${change} changed`,
        `${count(time)} ms`,
        `under ${MOST_REBUILD_MS} ms`,
        time < MOST_REBUILD_MS,
      );
    }
    await serveAgainstBareTools(name);
  }
}

try {
  const remedies = [
    [tool, "--version", "run `cargo build`"],
    [options["wasm-opt"], "--version", "install Binaryen 116 or later, or name its program with --wasm-opt"],
    ["zopfli", "-h", "install zopfli"],
  ];
  for (const [program, flag, remedy] of remedies) {
    try {
      run(program, [flag]);
    } catch {
      throw new Error(`Could not run ${program}: ${remedy}.`);
    }
  }
  copyGames();
  const baseline = run(options["wasm-opt"], ["--version"]).toString().trim();
  console.log(`${os.cpus().length} cores, load ${os.loadavg()[0].toFixed(1)}; baselines by ${baseline}`);
  const parts = Object.entries({ sizes, browser: inBrowser, rebuilds }).filter(
    ([name]) => name === (options.only ?? name),
  );
  if (parts.length === 0) throw new Error("--only takes sizes, browser or rebuilds.");
  for (const [, measure] of parts) {
    console.log();
    await measure();
  }
} finally {
  fs.rmSync(scratch, { recursive: true });
}
