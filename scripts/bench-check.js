#!/usr/bin/env node
// Times the static check on pages of 5 and 50 MB, each made of one kind of content. Fails if a 5 MB page takes a
// second, or a 50 MB page much more than ten times as long.
//
//   node scripts/bench-check.js

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const tool = path.resolve(process.env.STICKFIGHT_BUILD ?? "target/debug/stickfight-build");
const MOST_SECONDS = 1;
const MOST_RATIO = 13;
const RUNS = 3;

/** @type {Record<string, { open?: string, piece: (index: number) => string, close?: string }>} */
const KINDS = {
  "base64 in a script": {
    open: "<script>start('",
    piece: (index) => btoa(`${index}`.padStart(48, "x")),
    close: "')</script>",
  },
  markup: {
    piece: (index) => `<div class="row"><a href="#r${index}">Row ${index}</a> <img alt="" src="data:,"></div>\n`,
  },
  CSS: {
    open: "<style>",
    piece: (index) => `.r${index}:hover { margin: calc(${index}px + 1em); background: url(data:,) #fed }\n`,
    close: "</style>",
  },
  JavaScript: {
    open: "<script>",
    piece: (index) =>
      `function step${index}(world, time) {\n` +
      `  for (const body of world.bodies) body.x += Math.sin(time) * ${index};\n` +
      `  return world.names.map((name) => \`\${name} at \${time}\`);\n}\n`,
    close: "</script>",
  },
};

/**
 * The best of a few runs, in seconds of CPU time. The check uses one core, so that is its time on a quiet machine.
 * @param {string} file
 * @param {(typeof KINDS)[string]} kind
 * @param {number} bytes
 */
function time(file, { open = "", piece, close = "" }, bytes) {
  let page = `<!doctype html><link rel="icon" href="data:,">${open}`;
  for (let index = 0; page.length < bytes; index++) page += piece(index);
  fs.writeFileSync(file, page + close);
  const times = Array.from({ length: RUNS }, () => {
    const timed = ["-c", `TIMEFORMAT="%U %S"; { time "$0" check "$1" >/dev/null 2>&1; } 2>&1`, tool, file];
    const [user, system] = execFileSync("bash", timed, { encoding: "utf8" }).replaceAll(",", ".").split(" ");
    return Number(user) + Number(system);
  });
  return Math.min(...times);
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stickfight-bench-"));
try {
  console.log(`${os.cpus().length} cores, load ${os.loadavg()[0].toFixed(1)}, best of ${RUNS}\n`);
  console.log("| Page | 5 MB | 50 MB | Ratio |\n|---|--:|--:|--:|");
  for (const [name, kind] of Object.entries(KINDS)) {
    const [small, large] = [5e6, 50e6].map((bytes) => time(path.join(folder, "page.html"), kind, bytes));
    const isSlow = small >= MOST_SECONDS || large / small > MOST_RATIO;
    const ratio = (large / small).toFixed(1);
    console.log(`| ${name} | ${small.toFixed(2)} s | ${large.toFixed(2)} s | ${ratio} |${isSlow ? " too slow" : ""}`);
    if (isSlow) process.exitCode = 1;
  }
} finally {
  fs.rmSync(folder, { recursive: true });
}
