// Both games start, draw and answer a key in WebKitGTK. It needs a display, so it is not run with the other tests:
//
//   apt install webkit2gtk-driver xvfb xauth
//   xvfb-run -a node --test tests/browser/webkit.js

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { LOOKS, faults, smoke } from "./smoke.js";
import { build } from "./support.js";

const places = fs.readdirSync("/usr/lib").flatMap((folder) => {
  return ["4.1", "4.0"].map((version) => `/usr/lib/${folder}/webkit2gtk-${version}/MiniBrowser`);
});
const program = process.env.MINIBROWSER ?? places.find(fs.existsSync);
if (!program) throw new Error("No MiniBrowser found: install webkit2gtk-driver, or name one in $MINIBROWSER.");

const webkit = ({ url, port }) => [program, `--proxy=http://127.0.0.1:${port}`, "--ignore-host=127.0.0.1", url];

for (const [game, palette] of LOOKS) {
  test(`${game} in ${palette} plays in WebKit`, async () => {
    assert.deepEqual(faults(await smoke(build(game, palette), webkit)), []);
  });
}
