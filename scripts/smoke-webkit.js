#!/usr/bin/env node
// Starts both games in WebKitGTK's MiniBrowser. On Debian: apt install webkit2gtk-driver xvfb xauth
//
//   xvfb-run -a node scripts/smoke-webkit.js

import fs from "node:fs";
import { LOOKS, faults, smoke } from "../tests/browser/smoke.js";
import { build } from "../tests/browser/support.js";

const places = fs.readdirSync("/usr/lib").flatMap((folder) => {
  return ["4.1", "4.0"].map((version) => `/usr/lib/${folder}/webkit2gtk-${version}/MiniBrowser`);
});
const program = process.env.MINIBROWSER ?? places.find(fs.existsSync);
if (!program) throw new Error("No MiniBrowser found: install webkit2gtk-driver, or name one in $MINIBROWSER.");

/** @param {{ url: string, port: number }} server */
const webkit = ({ url, port }) => [program, `--proxy=http://127.0.0.1:${port}`, "--ignore-host=127.0.0.1", url];

for (const [game, palette] of LOOKS) {
  const found = faults(await smoke(build(game, palette), webkit));
  console.log(`${game} in ${palette}: ${found.join("; ") || "plays"}`);
  if (found.length) process.exitCode = 1;
}
