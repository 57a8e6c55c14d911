// The static check on pages that hold a popular library and load nothing.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { build } from "vite";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stickfight-libraries-"));
after(() => fs.rmSync(folder, { recursive: true }));

const read = (name) => fs.readFileSync(new URL(`../../node_modules/${name}`, import.meta.url), "utf8");

/** What Vite makes of an entry, as one module. */
async function bundled(code) {
  const input = path.join(folder, "entry.js");
  fs.writeFileSync(input, code);
  const alias = { three: new URL("../../node_modules/three/build/three.module.js", import.meta.url).pathname };
  const options = { write: false, rollupOptions: { input } };
  const { output } = await build({ root: folder, configFile: false, logLevel: "silent", resolve: { alias }, build: options });
  return output[0].code;
}

const LIBRARIES = {
  "three.js": () => bundled("import * as all from 'three'; self.THREE = all;"),
  "Vite's preload polyfill": () => bundled("import 'vite/modulepreload-polyfill';"),
  PixiJS: () => read("pixi.js/dist/pixi.min.js"),
  Phaser: () => read("phaser/dist/phaser.min.js"),
  howler: () => read("howler/dist/howler.min.js"),
  jQuery: () => read("jquery/dist/jquery.min.js"),
  "p5 2": () => read("p5/lib/p5.min.js"),
  "p5 1": () => read("p5-1/lib/p5.min.js"),
};

function check(html, flags) {
  const page = path.join(folder, "page.html");
  fs.writeFileSync(page, html);
  return spawnSync(process.env.STICKFIGHT_BUILD, ["check", page, ...flags], { encoding: "utf8" });
}

for (const [name, code] of Object.entries(LIBRARIES)) {
  test(`${name} passes with the waivers that the message gives, which accept no outside address`, async () => {
    const script = (await code()).replaceAll("</script", "<\\/script").replaceAll("<!--", "\\x3c!--");
    const page = `<!doctype html><meta charset=utf-8><script>${script}</script>`;
    const { status, stderr } = check(page, []);
    assert.equal(status, 4, stderr);
    const waivers = stderr.match(/can be waived, pass (.*)/)[1].split(" ");
    assert.ok(waivers.includes("computed") && waivers.length <= 6, stderr);

    const waived = check(page, waivers);
    assert.equal(waived.status, 0, waived.stderr);
    for (const request of ["<script>fetch('http://127.0.0.1:9/a')</script>", "<img src=http://127.0.0.1:9/a>"]) {
      assert.match(check(page + request, waivers).stderr, /1 finding\n.*requests http:\/\/127\.0\.0\.1:9\/a/);
    }
  });
}
