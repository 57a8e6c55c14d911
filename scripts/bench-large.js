#!/usr/bin/env node
// Measures a large wasm-bindgen game's page against its targets, each beside its baseline from the same run.
//
//   node scripts/bench-large.js [--only ROW,...] [--rounds N] [--wasm-opt PROGRAM] [--edit FILE] PROJECT [-- TOOL FLAGS]
//
// The rows are `build`, `size`, `frame`, `memory` and `serve`. It needs Linux, the tool (`cargo build`), Binaryen's
// wasm-opt, xz, the project's version of wasm-bindgen, and trunk. `serve` edits FILE, src/main.rs by default, and puts it back.

import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { launch, root } from "../tests/browser/support.js";
import { firstFrames, median, report } from "./first-frame.js";

const ASSET_MEGABYTES = 150;
const PATIENCE_MS = 300_000;
const TYPES = new Map(Object.entries({ ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" }));

const { values: options, positionals } = parseArgs({
  options: {
    only: { type: "string", default: "build,size,frame,memory,serve" },
    "wasm-opt": { type: "string", default: "wasm-opt" },
    rounds: { type: "string", default: "7" },
    edit: { type: "string", default: "src/main.rs" },
  },
  allowPositionals: true,
});
const [project = ".", ...flags] = positionals;
const tool = path.resolve(root, process.env.STICKFIGHT_BUILD ?? "target/debug/stickfight-build");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "stickfight-bench-"));
const env = { ...process.env, STICKFIGHT_CACHE: path.join(scratch, "cache") };
const folder = path.join(scratch, "folder");

/** @type {(row: string) => boolean} */
const wants = (row) => options.only.split(",").includes(row);
/** @type {(name: string) => string} */
const inScratch = (name) => path.join(scratch, name);

/**
 * Runs a program in the project, and returns the milliseconds of CPU that it took with its children.
 * @param {string[]} command
 */
function run(...command) {
  const times = execFileSync("bash", ["-c", '"$@" >&2 && times', "-", ...command], { cwd: project, env, stdio: "pipe" });
  return [...`${times}`.matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, m, s]) => sum + (60 * +m + +s) * 1000, 0);
}

/** @type {(name: string, ...more: string[]) => number} */
const build = (name, ...more) => run(tool, ...flags, "--wasm-opt", options["wasm-opt"], "--waive", "start", "--out", inScratch(name), ...more);

/** Has cargo do its part, and returns the module. */
function compile() {
  if (flags.includes("--wasm")) return flags[flags.indexOf("--wasm") + 1];
  fs.writeFileSync(inScratch("no-opt"), '#!/bin/sh\n[ "$1" = --version ] || cp "$1" "$3"\n', { mode: 0o755 });
  run(tool, ...flags, "--wasm-opt", inScratch("no-opt"), "--pack", "none", "--waive", "start", "--out", inScratch("unoptimised.html"));
  fs.rmSync(inScratch("cache"), { recursive: true });
  const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"], { cwd: project });
  const output = path.join(JSON.parse(`${metadata}`).target_directory, "wasm32-unknown-unknown/stickfight");
  const modules = fs.readdirSync(output).filter((name) => name.endsWith(".wasm")).map((name) => path.join(output, name));
  return modules.sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs)[0];
}

/**
 * Makes the game as one would for a web server. Returns the CPU time of wasm-opt.
 * @param {string} module
 */
function makeFolder(module) {
  run("wasm-bindgen", "--target", "web", "--no-typescript", "--out-name", "game", "--out-dir", folder, module);
  fs.renameSync(path.join(folder, "game_bg.wasm"), inScratch("bound.wasm"));
  const time = run(options["wasm-opt"], inScratch("bound.wasm"), "-o", path.join(folder, "game_bg.wasm"), "-Oz");
  const assets = path.join(project, "assets");
  if (fs.existsSync(assets)) fs.cpSync(assets, path.join(folder, "assets"), { recursive: true });
  // A game may look for the canvas of its own page.
  const own = path.join(project, "index.html");
  const canvas = (fs.existsSync(own) && fs.readFileSync(own, "utf8").match(/<canvas[^>]*>/)?.[0]) || "";
  const start = '<script type=module>import init from "./game.js"; init({ module_or_path: "game_bg.wasm" })</script>';
  fs.writeFileSync(path.join(folder, "index.html"), `<!doctype html><link rel=icon href=data:,><body>${canvas}${canvas && "</canvas>"}${start}`);
  return time;
}

function sizes() {
  build("deflate.html", "--pack", "deflate");
  build("dense.html", "--dense");
  const [page, deflate, dense] = ["page", "deflate", "dense"].map((name) => fs.statSync(inScratch(`${name}.html`)).size);
  const files = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const gzipped = files.map((file) => gzipSync(fs.readFileSync(path.join(file.parentPath, file.name)), { level: 9 }).length);
  report("Page against --pack deflate, bytes", page, deflate, 0.7);
  report("With --dense, bytes", dense, deflate, 0.61);
  report("Page against the gzipped folder, bytes", page, gzipped.reduce((a, b) => a + b), 1);
}

/** Serves the scratch folder on loopback. */
async function serveScratch() {
  const server = http.createServer((request, response) => {
    const file = inScratch(path.normalize(request.url ?? ""));
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES.get(path.extname(file)) ?? "", "cache-control": "no-store" });
    return fs.createReadStream(file).pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
}

/**
 * The most bytes of memory that the processes below this one hold while `work` is done. What they share counts once.
 * @param {() => Promise<unknown>} work
 */
async function peakMemory(work) {
  /** @type {(file: string) => string} A process may end at any moment. */
  const read = (file) => {
    try {
      return fs.readFileSync(`/proc/${file}`, "utf8");
    } catch {
      return "";
    }
  };
  let [peak, isDone] = [0, false];
  const working = work().finally(() => (isDone = true));
  while (!isDone) {
    const parents = fs.readdirSync("/proc").filter(Number).map((id) => [id, read(`${id}/status`).match(/PPid:\s*(\d+)/)?.[1]]);
    /** @type {(parent?: string) => unknown[]} */
    const below = (parent) => parents.filter(([, own]) => own === parent).flatMap(([id]) => [id, ...below(id)]);
    const shares = below(`${process.pid}`).map((id) => Number(read(`${id}/smaps_rollup`).match(/Pss:\s*(\d+)/)?.[1] ?? 0));
    peak = Math.max(peak, 1024 * shares.reduce((a, b) => a + b, 0));
    await Promise.race([working, sleep(100)]);
  }
  return peak;
}

/** With an empty module, since wasm-opt's memory goes by the code. */
async function memory() {
  const files = 30;
  fs.mkdirSync(inScratch("assets"));
  for (let file = 0; file < files; file++) fs.writeFileSync(inScratch(`assets/${file}.bin`), randomBytes((ASSET_MEGABYTES * 1e6) / files));
  fs.writeFileSync(inScratch("empty.wasm"), "\0asm\x01\0\0\0");
  const load = `fetch("assets/${files - 1}.bin").then((reply) => reply.arrayBuffer()).then((last) => (window.last = last))`;
  fs.writeFileSync(inScratch("host.js"), `WebAssembly.instantiate(document.currentScript.wasm).then(() => ${load})`);
  const command = ["--wasm", "empty.wasm", "--script", "host.js", "--assets", "assets", "--waive", "start", "--out", "heavy.html"];
  const building = await peakMemory(() => once(spawn(tool, command, { cwd: scratch, env, stdio: ["ignore", "ignore", "inherit"] }), "exit"));
  const page = fs.statSync(inScratch("heavy.html")).size;
  report(`Memory of a build with ${ASSET_MEGABYTES} MB of assets against its page, bytes`, building, page, 4);

  const browser = await launch();
  const tab = await browser.newPage();
  const loading = await peakMemory(async () => {
    await tab.goto(`file://${inScratch("heavy.html")}`, { waitUntil: "commit" });
    // The game starts early. The loading screen goes once the last file is there.
    const isWhole = () => Reflect.get(window, "last")?.byteLength && !document.querySelector("game-loading");
    await tab.waitForFunction(isWhole, undefined, { timeout: PATIENCE_MS, polling: 100 });
  });
  console.log(`  all had arrived after ${Math.round(await tab.evaluate("performance.now()"))} ms`);
  await browser.close();
  report("Memory of the browser against that page, bytes", loading, page, 5);
}

/**
 * Starts a development server, and gives the time of each edit after the first, which fills the compiler's caches.
 * @param {string[]} command
 * @param {RegExp} done what it prints once a page is ready
 */
async function timeEdits([program, ...args], done) {
  const file = path.join(project, options.edit);
  const source = fs.readFileSync(file, "utf8");
  const server = spawn(program, args, { cwd: project, env, stdio: "pipe" });
  for (const input of [server.stdout, server.stderr]) {
    createInterface({ input }).on("line", (line) => done.test(line) && server.emit("ready"));
  }
  const times = [];
  try {
    await once(server, "ready");
    for (let edit = 0; edit < 4; edit++) {
      // Trunk ignores a save that comes just after a build.
      await sleep(3000);
      const started = performance.now();
      fs.writeFileSync(file, `${source}\n#[unsafe(no_mangle)]\nextern "C" fn edited() -> u64 { ${Date.now()} }\n`);
      await once(server, "ready", { signal: AbortSignal.timeout(PATIENCE_MS) });
      times.push(performance.now() - started);
    }
  } finally {
    server.kill();
    fs.writeFileSync(file, source);
  }
  return times.slice(1);
}

/** The two would answer the same save, so they take turns. */
async function edits() {
  const [ours, trunks] = /** @type {number[][]} */ ([[], []]);
  for (let turn = 0; turn < 2; turn++) {
    ours.push(...(await timeEdits([tool, "serve", "--port", "0", ...flags], /Reloaded/)));
    const trunk = ["trunk", "serve", "--offline", "--skip-version-check", "--port", "0", "--dist", inScratch("trunk")];
    trunks.push(...(await timeEdits(trunk, /success/)));
  }
  console.log([ours, trunks].map((side) => `  ${side.map(Math.round).join(" ")}`).join("\n"));
  report("An edit against trunk serve, ms", median(ours), median(trunks), 1.2);
}

try {
  if (["build", "size", "frame"].some(wants)) {
    const optimising = makeFolder(compile());
    const ours = build("page.html");
    if (wants("build")) {
      fs.copyFileSync(path.join(folder, "game_bg.wasm"), inScratch("optimised.wasm"));
      const theirs = optimising + run("xz", "-9", inScratch("optimised.wasm"));
      report("The build against wasm-opt -Oz plus xz -9, ms of CPU", ours, theirs, 1.25);
    }
  }
  if (wants("size")) sizes();
  if (wants("frame")) {
    const site = await serveScratch();
    const [ours, theirs] = await firstFrames([`${site}page.html`, `${site}folder/index.html`], Number(options.rounds));
    report("First frame against the folder, ms", ours, theirs, 1.3);
  }
  if (wants("memory")) await memory();
  if (wants("serve")) await edits();
} finally {
  fs.rmSync(scratch, { recursive: true });
}
