// What StickFight owes a player in a real browser: tabs that agree, links that work, and words that can be read.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { contrast, contrastIn, meanColor } from "./measure.js";
import { repainted, withSave } from "./setups.js";
import { hash, hold, twoPlayers, untilAnnounced } from "./stickfight-scenes.js";
import { PHONE, build, controls, root, useBrowser } from "./support.js";

const open = useBrowser();
const stickfight = (palette = "notebook") => repainted(build("stickfight", "notebook"), palette);
const SMALL = { viewport: { width: 640, height: 360 } };
const saved = (game) => game.page.evaluate(() => localStorage["stickfight:stickfight"].split(";")[2]);

test("an older tab follows the ladder, and muting it loses nothing", async (t) => {
  const older = await open(t, stickfight(), { ...SMALL, init: withSave("stickfight", 1, 0) });
  const page = await older.page.context().newPage();
  await page.goto(older.url);
  await page.evaluate(`localStorage.clear(); ${withSave("stickfight", 7, 0)}`);
  await controls(page).ready();
  await older.page.evaluate("onfocus()");
  await older.press("KeyM");
  assert.equal(await saved(older), "7,1");
  await older.press("NumpadEnter");
  assert.match(await older.announced(), /^Page 8: Footnote/);
});

test("a link copied with punctuation opens, and leaves the address at the title", async (t) => {
  const game = await open(t, stickfight(), { ...SMALL, hash: `${hash}).` });
  await game.frames(2);
  assert.deepEqual([await game.notices(), await game.announced()], ["", "Round 1"]);
  for (const key of ["Escape", "ArrowLeft", "Enter"]) await game.press(key, 31);
  assert.match(await game.announced(), /^StickFight/);
  assert.equal(await game.page.evaluate("location.href"), game.url);
});

test("late frames lower the resolution, never under 0.75, and it returns when they recover", async (t) => {
  const game = await open(t, stickfight(), { viewport: { width: 400, height: 320 }, deviceScaleFactor: 2 });
  const widthAfter = async (frames, hz) => (await game.frames(frames, { hz }), (await game.pixels()).width);
  assert.equal(await widthAfter(100, 60), 800);
  assert.equal(await widthAfter(1, 1), 800, "one stall changes nothing");
  assert.equal(await widthAfter(100, 60), 800);
  assert.equal(await widthAfter(200, 20), 300);
  assert.equal(await widthAfter(420, 60), 800);
  assert.equal(await widthAfter(300, 30), 800, "a 30 Hz screen gains nothing by it");
});

test("the resolution stays low while frames are only just on time", async (t) => {
  // A timer runs at once, and finds that painting took `paintTime`.
  const init = () => {
    let now = (window.paintTime = 0);
    performance.now = () => now;
    window.setTimeout = (callback, delay) => delay || ((now += window.paintTime), callback());
  };
  const game = await open(t, stickfight(), { viewport: { width: 400, height: 320 }, deviceScaleFactor: 2, init });
  const widthAfter = async (frames, hz) => (await game.frames(frames, { hz }), (await game.pixels()).width);
  assert.equal(await widthAfter(200, 20), 300);
  await game.page.evaluate("paintTime = 14");
  assert.equal(await widthAfter(840, 60), 300);
  await game.page.evaluate("paintTime = 4");
  assert.equal(await widthAfter(420, 60), 800);
});

test("the title is up before any texture or sprite is made", async (t) => {
  const init = () => {
    const create = document.createElement.bind(document);
    window.canvases = 0;
    document.createElement = (tag) => ((window.canvases += tag === "canvas"), create(tag));
  };
  const game = await open(t, stickfight("felt"), { ...SMALL, init });
  assert.equal(await game.page.evaluate("canvases"), 1);
  assert.ok(contrastIn(await game.pixels(), [180, 160, 280, 40]) > 3, "the title is lettered");
  await game.frames(1);
  assert.ok((await game.page.evaluate("canvases")) > 15);
});

test("no banner covers a fighter, on any screen", async (t) => {
  const ON_ITS_SIDE = { ...PHONE, viewport: { width: 844, height: 390 } };
  for (const screen of [SMALL, PHONE, ON_ITS_SIDE]) {
    // In this palette the rival's strokes are the only orange.
    const game = await open(t, stickfight("high-contrast"), { ...screen, deviceScaleFactor: 1, reducedMotion: "reduce" });
    const orange = async () => {
      const { data, height } = await game.pixels();
      const below = data.subarray(4 * Math.floor((data.length / 4) * (70 / height)));
      return below.filter((red, at) => at % 4 === 0 && red > 150 && below[at + 1] < 130 && below[at + 2] < 70).length;
    };
    await twoPlayers(game);
    const withBanner = await orange();
    await game.frames(63);
    assert.ok(withBanner > 300 && withBanner > 0.95 * (await orange()));
  }
});

/** Left, top, width and height at 1280×720. */
const TITLE_TEXT = { title: [400, 60, 480, 70], subtitle: [540, 150, 200, 26], focused: [130, 636, 90, 36] };
const FIGHT_TEXT = { name: [100, 22, 90, 20], clock: [622, 26, 36, 28], pause: [630, 68, 20, 22] };
/** What is left of a gauge, and what is lost. */
const BARS = {
  player: [[150, 54, 200, 10], [705, 54, 80, 10]],
  rival: [[900, 54, 200, 10], [705, 54, 80, 10]],
  stamina: [[150, 80, 200, 5], [500, 80, 80, 5]],
};

test("in every palette, text has a contrast of 4.5 and bars of 3", async (t) => {
  for (const file of fs.readdirSync(path.join(root, "palettes"))) {
    const game = await open(t, stickfight(path.parse(file).name));
    const check = async (boxes, least, measure = contrastIn) => {
      const picture = await game.pixels();
      for (const [name, box] of Object.entries(boxes)) {
        const ratio = measure(picture, box);
        t.diagnostic(`${file} ${name} ${ratio.toFixed(1)}`);
        assert.ok(ratio >= least, `${name} has ${ratio.toFixed(1)} in ${file}`);
      }
    };
    await game.frames(1);
    await check({ ...TITLE_TEXT, item: [420, 640, 120, 30] }, 4.5);
    await twoPlayers(game);
    await check({ call: [560, 630, 160, 50] }, 4.5);
    await hold(game, ["KeyD", "ArrowLeft"], 20);
    await hold(game, ["KeyK"], 5);
    await game.frames(105);
    await hold(game, ["KeyK"], 5);
    await check(FIGHT_TEXT, 4.5);
    await check(BARS, 3, (picture, boxes) => contrast(...boxes.map((box) => meanColor(picture, ...box))));
  }
});

test("the lesson names keys as the layout prints them, and the pads come and go with the player's hands", async (t) => {
  const init = () => {
    const keyboard = { getLayoutMap: async () => new Map([["KeyA", "q"]]) };
    Object.defineProperty(navigator, "keyboard", { value: keyboard });
    window.matchMedia = () => ({ matches: false });
  };
  const game = await open(t, stickfight(), { ...SMALL, hasTouch: true, init });
  await game.press("Enter");
  assert.equal(await game.announced(), "Walk up to Doodle. Q and D");
  await game.page.touchscreen.tap(320, 150);
  assert.match(await untilAnnounced(game, /^Keep/), /Left and right$/);
  await game.page.evaluate(() => {
    for (const type of ["keydown", "keyup"]) dispatchEvent(new KeyboardEvent(type, { code: "KeyA", key: "z" }));
  });
  await untilAnnounced(game, /Z and D$/);
});

test("the link that cannot be copied leaves the keys to the game, and goes away", async (t) => {
  const game = await open(t, stickfight(), { ...SMALL, hash, init: () => delete Navigator.prototype.clipboard });
  await untilAnnounced(game, /seconds/, { step: 600 });
  await game.frames(40);
  await untilAnnounced(game, /^Share link/, { step: 1, act: () => game.page.keyboard.press("ArrowRight") });
  await game.press("Enter");
  assert.equal(await game.page.locator("input").inputValue(), game.url + hash);
  await game.press("Escape");
  assert.match(await game.announced(), /^StickFight/);
  assert.equal(await game.page.locator("input").count(), 0);
});
