import assert from "node:assert/strict";
import { test } from "node:test";
import { giveThreads } from "./feltling-scenes.js";
import { contrastIn, distance, downloadedPng, meanColor, renderSound, useOfflineAudio } from "./measure.js";
import { withSave } from "./setups.js";
import { PHONE, build, controls, useBrowser } from "./support.js";

const open = useBrowser();
const feltling = (palette = "felt") => build("feltling", palette);
const HALF_A_SECOND = 30;
const TIME_TO_READ = 40;

/** Where things are at 1280×720, and on the phone. */
const WIDE = { mushroom: [218, 440], seal: [627, 440] };
const TALL = { mushroom: [265, 355], seal: [180, 520] };

async function click(game, place) {
  await game.page.mouse.click(...place);
  await game.frames(HALF_A_SECOND);
}

test("a thread is gathered and given, and a reload keeps it", async (t) => {
  const game = await open(t, feltling());
  await click(game, WIDE.mushroom);
  assert.equal(await game.announced(), "The cat has a thread.");
  await click(game, WIDE.seal);
  assert.match(await game.announced(), /^Threads: 1\./);

  await game.reload();
  await click(game, WIDE.mushroom);
  await click(game, WIDE.seal);
  assert.match(await game.announced(), /^Threads: 2\./);
  assert.deepEqual([await game.notices(), game.errors, game.requests], ["", [], ["/", "/"]]);
});

test("it plays by touch on a phone", async (t) => {
  const game = await open(t, feltling(), PHONE);
  for (const place of [TALL.mushroom, TALL.seal]) {
    await game.page.touchscreen.tap(...place);
    await game.frames(HALF_A_SECOND);
  }
  assert.match(await game.announced(), /^Threads: 1\./);
});

test("a damaged save starts afresh with a notice", async (t) => {
  const game = await open(t, feltling());
  await giveThreads(game, 2);
  await game.page.evaluate(() => {
    localStorage["stickfight:feltling"] = localStorage["stickfight:feltling"].replace(";2,", ";9,");
  });
  await game.reload();
  assert.match(await game.notices(), /save cannot be read/);
  await click(game, WIDE.mushroom);
  await click(game, WIDE.seal);
  assert.match(await game.announced(), /^Threads: 1\./);
});

test("each stage differs plainly from the last in a 200 pixel thumbnail, and the card is a real PNG", async (t) => {
  const game = await open(t, feltling(), { viewport: { width: 200, height: 130 } });
  const sealPixels = async () => {
    // Hearts and bouncing are over by then.
    await game.frames(620);
    const { data, width } = await game.pixels();
    const at = (index) => 4 * ((58 + Math.floor(index / 52)) * width + 80 + (index % 52));
    return Array.from({ length: 52 * 42 }, (_, index) => data.subarray(at(index), at(index) + 3));
  };
  let before = await sealPixels();
  for (const threads of [3, 8, 16, 28, 46, 71]) {
    await giveThreads(game, threads);
    const after = await sealPixels();
    const changed = after.filter((pixel, index) => distance(pixel, before[index]) > 70).length;
    assert.ok(changed > 100, `only ${changed} pixels changed at ${threads} threads`);
    before = after;
  }
  assert.match(await game.announced(), /warm at last/);

  const card = await downloadedPng(game, () => game.press("KeyC"));
  assert.deepEqual([card.name, card.width, card.height], ["feltling.png", 1200, 630]);
  assert.ok(distance(meanColor(card, 520, 170, 200, 30), meanColor(card, 20, 560, 200, 30)) > 60);
});

test("the kinds of prop and the seal are audible, distinct and do not clip", async (t) => {
  const game = await open(t, feltling(), { viewport: { width: 640, height: 360 }, init: useOfflineAudio });
  const places = { tree: [58, 145], daisy: [160, 153], bush: [461, 147], mushroom: [518, 218], snail: [179, 294] };
  const heard = [];
  for (const [name, place] of Object.entries({ ...places, stones: [467, 307], seal: [314, 220] })) {
    await game.reload();
    await click(game, place);
    const sound = await renderSound(game);
    assert.ok(sound.peak > 0.08 && sound.peak < 1, `${name} peaks at ${sound.peak}`);
    const differs = (other) => ["hz", "seconds"].some((key) => Math.abs(Math.log(other[key] / sound[key])) > 0.2);
    assert.ok(heard.every(differs), `${name} ${JSON.stringify([sound, heard])}`);
    heard.push(sound);
  }
});

test("a pen palette is refused when the page is built", () => {
  assert.throws(
    () => feltling("notebook"),
    ({ status, stderr }) => status === 2 && /pen/.test(stderr) && /felt/.test(stderr),
  );
});

test("the night palette recolours every part of the picture", async (t) => {
  const pictures = [];
  for (const palette of ["felt", "night-felt"]) {
    const game = await open(t, feltling(palette), { viewport: { width: 640, height: 360 } });
    await game.frames(1);
    pictures.push(await game.pixels());
  }
  for (let y = 0; y < 360; y += 20) {
    for (let x = 0; x < 640; x += 20) {
      // Pixel by pixel, since lettering that turns pale cancels out a sky that turns dark.
      const change = (_, at) =>
        distance(...pictures.map((picture) => meanColor(picture, x + (at % 20), y + Math.floor(at / 20), 1, 1)));
      const changed = Array.from({ length: 400 }, change).filter((amount) => amount > 20);
      assert.ok(changed.length > 300, `only ${changed.length} pixels at ${x}, ${y}`);
    }
  }
});

test("an older tab never undoes threads, and follows a deliberate restart", async (t) => {
  const small = { viewport: { width: 320, height: 200 } };
  const older = await open(t, feltling(), { ...small, init: withSave("feltling", 68, 1) });
  const page = await older.page.context().newPage();
  await page.goto(older.url);
  const newer = { ...controls(page), page };
  await newer.ready();
  const threadsAfterAPat = async (expected) => {
    const holds = (threads) => localStorage["stickfight:feltling"].startsWith(`feltling;1;${threads},`);
    await older.page.waitForFunction(holds, expected, { polling: 20 });
    await older.page.evaluate("onfocus()");
    await older.press("ArrowLeft", HALF_A_SECOND);
    assert.ok(await older.page.evaluate(holds, expected), `${expected} threads were not kept`);
  };
  await giveThreads(newer, 71);
  await threadsAfterAPat(71);
  for (let press = 0; press < 2; press++) await newer.press("KeyN", TIME_TO_READ);
  await threadsAfterAPat(0);
});

test("the restart notice leaves its button free, on a phone held either way", async (t) => {
  for (const [width, height, x] of [[390, 844, 250], [844, 390, 706]]) {
    const options = { ...PHONE, viewport: { width, height }, deviceScaleFactor: 1, init: withSave("feltling", 71, 0) };
    const game = await open(t, feltling(), options);
    for (let tap = 0; tap < 2; tap++) {
      await game.page.touchscreen.tap(x, 31);
      await game.frames(TIME_TO_READ);
    }
    assert.match(await game.page.evaluate(() => localStorage["stickfight:feltling"]), /^feltling;1;0,0;/);
  }
});

test("a double tap, Escape or a tap on the question erases nothing, and a tap on the invitation shares", async (t) => {
  const game = await open(t, feltling(), { viewport: { width: 640, height: 360 }, init: withSave("feltling", 70, 1) });
  const tapNotice = () => game.page.locator("[role=alert] div").click();
  await game.press("Space", 400);
  assert.equal(await game.notices(), "Share a picture?");
  await downloadedPng(game, () => tapNotice().then(() => game.frames(1)));

  for (let press = 0; press < 2; press++) await game.press("KeyN", 6);
  for (const dismiss of [() => game.page.keyboard.press("Escape"), tapNotice]) {
    await game.frames(TIME_TO_READ);
    await dismiss();
    await game.press("KeyN");
    assert.equal(await game.notices(), "Once more to start again.");
  }
  assert.match(await game.page.evaluate(() => localStorage["stickfight:feltling"]), /^feltling;1;71,0;/);
});

test("a button answers to its letter, and no other letter is taken for a tap on a notice", async (t) => {
  const game = await open(t, feltling(), { init: "shares = 0; HTMLCanvasElement.prototype.toBlob = () => shares++" });
  const sharesAfter = async (keys) => {
    await game.page.evaluate((keys) => {
      for (const key of keys) for (const type of ["keydown", "keyup"]) dispatchEvent(new KeyboardEvent(type, { key, code: "Minus" }));
    }, keys);
    await game.frames(1);
    return game.page.evaluate("shares");
  };
  const letters = Array.from({ length: 0x500 }, (_, code) => String.fromCharCode(code));
  assert.equal(await sharesAfter(letters.filter((letter) => letter !== "c")), 0);
  assert.equal(await sharesAfter(["c"]), 1);
});

test("mute stops the lullaby that has begun", async (t) => {
  const game = await open(t, feltling(), { viewport: { width: 320, height: 200 }, init: useOfflineAudio });
  for (const mutes of [false, true]) {
    await game.page.evaluate(`localStorage.clear(); ${withSave("feltling", 70, 1)}`);
    await game.reload();
    await game.press("Space", HALF_A_SECOND);
    if (mutes) await game.press("KeyM");
    assert.equal((await renderSound(game)).peak > 0, !mutes);
  }
});

test("in both palettes, text has a contrast of 4.5 and the tally of 3", async (t) => {
  const parts = { title: [520, 125, 240, 45, 4.5], key: [1239, 60, 14, 12, 4.5], tally: [540, 545, 200, 30, 3] };
  for (const palette of ["felt", "night-felt"]) {
    const game = await open(t, feltling(palette), { init: withSave("feltling", 70, 0) });
    await game.frames(2);
    const picture = await game.pixels();
    for (const [name, box] of Object.entries(parts)) {
      const contrast = contrastIn(picture, box);
      t.diagnostic(`${palette} ${name} ${contrast.toFixed(1)}`);
      assert.ok(contrast >= box[4], `${name} has ${contrast.toFixed(1)} in ${palette}`);
    }
  }
});
