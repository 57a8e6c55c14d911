// StickFight as it is shipped: built by the tool, and played in Chromium by keys and by touch.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { PNG } from "pngjs";
import { bossReplay, hash, hold, twoPlayers, untilAnnounced } from "./stickfight-scenes.js";
import { PHONE, build, launch, open } from "./support.js";

const RESULT = /^You beat Doodle\. 2-[01] in \d+ seconds/;

/** Places on an upright phone. */
const TOUCH = {
  play: { x: 100, y: 688 },
  pause: { x: 195, y: 45 },
  skipLesson: { x: 290, y: 548 },
  right: { x: 128, y: 712 },
  cut: { x: 262, y: 712 },
};

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Opens the game for one test, which must leave no error and make no request but the page's own. */
async function play(t, palette, options) {
  const game = await open(browser, build("stickfight", palette), { viewport: { width: 800, height: 450 }, ...options });
  t.after(async () => {
    await game.close();
    assert.deepEqual(game.errors, []);
    assert.deepEqual([...new Set(game.requests)], ["/"]);
  });
  await game.frames(2);
  return game;
}

/** How many different colours a picture has, at 4 bits a channel. */
function colorCount({ data }) {
  const colors = new Set();
  for (let at = 0; at < data.length; at += 4) colors.add(data.readUInt32BE(at) & 0xf0f0f000);
  return colors.size;
}

test("a match is won by keyboard, and is still won after a reload", async (t) => {
  const game = await play(t, "notebook");
  assert.equal(await game.announced(), "StickFight. Notebook Duel. Play");
  await game.press("Enter");
  assert.match(await game.announced(), /^Walk up to Doodle/);
  await game.page.keyboard.down("KeyD");
  await untilAnnounced(game, /^Cut, then cut again/);
  await game.frames(30);
  await game.press("Enter");
  assert.match(await game.announced(), /^Page 1: Doodle/);
  await untilAnnounced(game, RESULT, { step: 45, act: () => game.page.keyboard.press("KeyJ") });
  await game.page.keyboard.up("KeyD");

  await game.page.reload();
  await game.ready();
  await game.press("Enter");
  assert.match(await game.announced(), /^Page 2: Scribble/);
});

test("a match is won by touch, with both thumbs down at once", async (t) => {
  const game = await play(t, "felt", { ...PHONE, deviceScaleFactor: 1 });
  const tap = async (place, resting = []) => {
    await game.touch([...resting, { id: 2, ...place }]);
    await game.touch(resting);
  };
  for (const [place, expected] of [
    [TOUCH.play, /^Walk up to Doodle\. Left and right/],
    [TOUCH.pause, /^Paused/],
    [TOUCH.skipLesson, /^Page 1: Doodle/],
  ]) {
    await tap(place);
    await game.frames(32);
    assert.match(await game.announced(), expected);
  }
  const leftThumb = [{ id: 1, ...TOUCH.right }];
  await game.touch(leftThumb);
  await untilAnnounced(game, RESULT, { step: 45, act: () => tap(TOUCH.cut, leftThumb) });
});

test("a parry flashes the page white for two frames, unless the player asks for less motion", async (t) => {
  for (const [reducedMotion, expected] of [
    ["no-preference", [false, true, true, false]],
    ["reduce", [false, false, false, false]],
  ]) {
    const game = await play(t, "felt", { reducedMotion });
    await twoPlayers(game);
    await hold(game, ["KeyD", "ArrowLeft"], 20);
    await hold(game, ["Period"], 20);
    await hold(game, ["KeyL"], 3);
    const white = [];
    for (let frame = 0; frame < expected.length; frame++) {
      await game.frames(1);
      const { data } = await game.pixels();
      white.push(data.reduce((sum, byte) => sum + byte) / data.length > 210);
    }
    assert.deepEqual(white, expected);
  }
});

test("a replay recorded natively reaches its hash in wasm, and one result in both materials", async (t) => {
  const results = [];
  for (const palette of ["notebook", "felt"]) {
    const game = await play(t, palette, { hash });
    // The game plays a link through as it opens it, and refuses one that ends on another hash.
    assert.equal(await game.notices(), "");
    results.push(await untilAnnounced(game, /seconds/, { step: 600 }));
  }
  assert.match(results[0], /^Top of the class! 2-1 in \d+ seconds/);
  assert.equal(results[1], results[0]);
});

test("a replay with another hash or other rules gets a notice", async (t) => {
  for (const [byte, notice] of [
    [6, /damaged/],
    [0, /another version/],
  ]) {
    const bytes = Buffer.from(bossReplay);
    bytes[byte]++;
    const game = await play(t, "notebook", { hash: `#${bytes.toString("base64url")}` });
    assert.match(await game.notices(), notice);
    assert.match(await game.announced(), /^StickFight/);
  }
});

test("the result shares its link, and a real PNG", async (t) => {
  const game = await play(t, "felt", { hash, permissions: ["clipboard-read", "clipboard-write"] });
  await untilAnnounced(game, /seconds/, { step: 600 });
  await game.frames(40);
  const moveTo = (label) => untilAnnounced(game, label, { step: 1, act: () => game.page.keyboard.press("ArrowRight") });

  await moveTo(/^Share link/);
  await game.press("Enter");
  await game.page.getByText("Link copied").waitFor();
  assert.equal(await game.page.evaluate(() => navigator.clipboard.readText()), game.url + hash);

  await moveTo(/^Share card/);
  const [download] = await Promise.all([game.page.waitForEvent("download"), game.press("Enter")]);
  const card = PNG.sync.read(fs.readFileSync(await download.path()));
  assert.deepEqual([download.suggestedFilename(), card.width, card.height], ["stickfight.png", 1200, 630]);
  assert.ok(colorCount(card) > 100, "the card has a picture on it");
});
