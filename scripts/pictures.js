#!/usr/bin/env node
// @ts-nocheck: it drives the browser tests' helpers, which have no types.
// Makes the README's pictures in docs/images by playing the games.
//
//   node scripts/pictures.js

import fs from "node:fs";
import path from "node:path";
import { giveThreads } from "../tests/browser/feltling-scenes.js";
import { hash, hold, twoPlayers, untilAnnounced } from "../tests/browser/stickfight-scenes.js";
import { build, launch, open, root } from "../tests/browser/support.js";
import { indexedPng } from "./indexed-png.js";

const VIEWPORT = { width: 896, height: 504 };

const PICTURES = {
  /** The blow that fells the boss. */
  pen: {
    game: ["stickfight", "notebook"],
    hash,
    async play(game) {
      await untilAnnounced(game, /^Round 3/);
      await untilAnnounced(game, /^K\.O/, { step: 2 });
      await game.frames(8);
    },
  },
  /** Two players trade cuts, and then a heavy blow is parried. */
  felt: {
    game: ["stickfight", "felt"],
    async play(game) {
      await twoPlayers(game);
      await hold(game, ["KeyD", "ArrowLeft"], 18);
      await hold(game, ["Comma"], 70);
      await hold(game, ["KeyD"], 8);
      await hold(game, ["KeyJ"], 70);
      await hold(game, ["KeyA"], 4);
      await hold(game, ["Period"], 21);
      await hold(game, ["KeyL"], 9);
    },
  },
  /** Well on the way to a full coat. */
  feltling: {
    game: ["feltling", "felt"],
    async play(game) {
      await giveThreads(game, 30);
      await game.frames(200);
    },
  },
};

const folder = path.join(root, "docs/images");
fs.mkdirSync(folder, { recursive: true });
const browser = await launch();
try {
  for (const [name, picture] of Object.entries(PICTURES)) {
    const game = await open(browser, build(...picture.game), { viewport: VIEWPORT, hash: picture.hash });
    try {
      await picture.play(game);
      const png = indexedPng(await game.pixels());
      fs.writeFileSync(path.join(folder, `${name}.png`), png);
      console.log(`docs/images/${name}.png: ${png.length.toLocaleString("en")} bytes`);
    } finally {
      await game.close();
    }
  }
} finally {
  await browser.close();
}
