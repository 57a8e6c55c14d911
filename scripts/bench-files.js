#!/usr/bin/env node
// Measures what coding a game's files saves and costs, and how early a large page starts, beside the served folder.
//
//   node scripts/bench-files.js [--before PROGRAM] [--rounds N] [--only ROW,...] FOLDER...
//
// Each folder is a built game, as `pack` takes it. PROGRAM is a release that codes no files, for the rows `size` and
// `frame`. The row `early` adds 40 MB that the game does not load to the first folder, and opens it at 20 Mbit/s.

import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import zlib from "node:zlib";
import { root } from "../tests/browser/support.js";
import { firstFrames, report } from "./first-frame.js";

const BYTES_A_MILLISECOND = 2_500;
const CHUNK = 16_384;
const TYPES = new Map(Object.entries({ ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" }));
/** @type {Record<string, (bytes: Buffer) => Buffer>} The best levels, but for a file that would take minutes. */
const CODINGS = {
  gzip: (bytes) => zlib.gzipSync(bytes, { level: bytes.length < 5e6 ? 9 : 1 }),
  br: (bytes) => zlib.brotliCompressSync(bytes, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: bytes.length < 1.5e6 ? 11 : 2 } }),
};

const { values: options, positionals: folders } = parseArgs({
  options: { before: { type: "string" }, rounds: { type: "string", default: "7" }, only: { type: "string", default: "size,frame,early" } },
  allowPositionals: true,
});
const tool = path.resolve(root, process.env.STICKFIGHT_BUILD ?? "target/debug/stickfight-build");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "stickfight-bench-"));
const rounds = Number(options.rounds);
/** @type {(row: string) => boolean} */
const wants = (row) => options.only.split(",").includes(row);

/** @type {(program: string, folder: string, name: string, ...more: string[]) => string} */
function pack(program, folder, name, ...more) {
  const page = path.join(scratch, name);
  execFileSync(program, ["pack", folder, "--out", page, "--waive", "start", "--drop", "WebSocket", ...more], { stdio: "pipe" });
  return page;
}

/** @type {Map<string, Buffer>} */
const coded = new Map();
/** @type {(coding: string, file: string) => Buffer} */
function sent(coding, file) {
  const bytes = coded.get(coding + file) ?? (CODINGS[coding] ?? Buffer.from)(fs.readFileSync(file));
  coded.set(coding + file, bytes);
  return bytes;
}

/**
 * Serves a file's folder on loopback, and gives the file's address. All requests share the line.
 * @param {string} page
 * @param {string} coding
 */
async function serve(page, coding, rate = Infinity) {
  let freeAt = 0;
  const server = http.createServer(async (request, response) => {
    const file = path.join(path.dirname(page), path.normalize(decodeURI(request.url?.split("?")[0] ?? "")));
    if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return void response.writeHead(404).end();
    const bytes = sent(coding, file);
    response.writeHead(200, { "content-type": TYPES.get(path.extname(file)) ?? "", "content-encoding": coding, "cache-control": "no-store" });
    for (let at = 0; rate < Infinity && at < bytes.length && !response.destroyed; at += CHUNK) {
      const chunk = bytes.subarray(at, at + CHUNK);
      freeAt = Math.max(freeAt, performance.now() - CHUNK / rate) + chunk.length / rate;
      await sleep(freeAt - performance.now());
      response.write(chunk);
    }
    response.end(rate < Infinity ? undefined : bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/${path.basename(page)}`;
}

/** @param {string} folder */
const filesIn = (folder) =>
  fs.readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((own) => (own.isFile() ? path.join(own.parentPath, own.name) : []));

/**
 * @param {string} before
 * @param {string} folder
 * @param {number} number
 */
async function compare(before, folder, number) {
  const [ours, theirs] = [tool, before].map((program, side) => pack(program, folder, `${number}-${side}.html`));
  const bytes = (/** @type {string} */ file) => fs.statSync(file).size;
  console.log(path.basename(folder));
  let share = 1;
  if (wants("size")) {
    const bare = [tool, before].map((own, side) => pack(own, folder, `bare-${side}.html`, "--exclude=*.png", "--exclude=*.wav", "--waive=missing-file"));
    share = (bytes(ours) - bytes(bare[0])) / (bytes(theirs) - bytes(bare[1]));
    console.log(`  PNG and WAV with their decoder, against before: ${share.toFixed(3)}`);
    report("  The page against before, bytes", bytes(ours), bytes(theirs), 1);
    for (const coding of Object.keys(CODINGS)) {
      report(`  The page against the folder, as ${coding}`, sent(coding, ours).length, filesIn(folder).reduce((sum, own) => sum + sent(coding, own).length, 0));
    }
  }
  if (wants("frame")) {
    const pages = [ours, theirs, path.join(folder, "index.html")];
    const times = await firstFrames(await Promise.all(pages.map((page) => serve(page, "identity"))), rounds);
    report("  First frame against before, on loopback, ms", times[0], times[1], 1.2);
    report("  First frame against the folder", times[0], times[2]);
  }
  return share;
}

/** @param {string} game */
async function early(game) {
  const folder = path.join(scratch, "large");
  fs.cpSync(game, folder, { recursive: true });
  for (let song = 0; song < 20; song++) fs.writeFileSync(path.join(folder, `${song}.ogg`), Buffer.concat([Buffer.from("OggS"), randomBytes(2e6)]));
  const page = pack(tool, folder, "large.html");
  for (const coding of Object.keys(CODINGS)) {
    [page, ...filesIn(folder)].forEach((file) => sent(coding, file));
    const sides = [page, path.join(folder, "index.html")].map((own) => serve(own, coding, BYTES_A_MILLISECOND));
    const [ours, theirs] = await firstFrames(await Promise.all(sides), rounds);
    report(`With 40 MB more, at 20 Mbit/s, the first frame against the folder as ${coding}, ms`, ours, theirs, 1.3);
  }
}

try {
  const { before } = options;
  if (before && (wants("size") || wants("frame"))) {
    let product = 1;
    for (const [number, folder] of folders.entries()) product *= await compare(before, folder, number);
    if (wants("size")) report("PNG and WAV against before, as a geometric mean, in thousandths", 1000 * product ** (1 / folders.length), 1000, 0.55);
  }
  if (wants("early")) await early(folders[0]);
} finally {
  fs.rmSync(scratch, { recursive: true });
}
