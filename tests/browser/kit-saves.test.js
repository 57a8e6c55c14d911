// Tabs that share a save, and notices in the game's own hand.

import assert from "node:assert/strict";
import { test } from "node:test";
import { distance, meanColor } from "./measure.js";
import { PHONE, build, controls, useBrowser } from "./support.js";

const open = useBrowser();
const sampler = () => build("stickfight-kit", "notebook", "--example", "sampler");
const SMALL = { viewport: { width: 560, height: 340 }, reducedMotion: "reduce" };

async function count(game) {
  await game.press("KeyR");
  return Number(/count (\d+)/.exec(await game.announced())[1]);
}

/** An `init` in which storage is refused, and notices never run out. */
function refuseStorage() {
  Object.defineProperty(window, "localStorage", {
    get() {
      throw new DOMException("denied", "SecurityError");
    },
  });
  const wait = setTimeout;
  window.setTimeout = (action, delay) => (delay > 5000 ? (window.expire = action) : wait(action, delay));
}

test("a game that knows nothing of tabs follows the other's save, even if it hears of none", async (t) => {
  for (const deaf of [false, true]) {
    const older = await open(t, sampler(), SMALL);
    if (deaf) await older.page.evaluate("onstorage = onfocus = null");
    const page = await older.page.context().newPage();
    await page.goto(older.url);
    const newer = controls(page);
    await newer.ready();
    for (let press = 0; press < 5; press++) await newer.press("Space");
    await older.page.waitForFunction(() => /;5;/.test(localStorage["stickfight:sampler"]), null, { polling: 20 });

    await older.press("Space", 2);
    await older.reload();
    assert.ok((await count(older)) >= 5);
  }
});

test("where storage is refused, that is lettered once, and a tap, Escape or time takes it away", async (t) => {
  const dismissals = [
    (game) => game.page.mouse.click(280, 40),
    (game) => game.page.keyboard.press("Escape"),
    (game) => game.page.evaluate("expire()"),
  ];
  for (const dismiss of dismissals) {
    const game = await open(t, sampler(), { ...SMALL, init: refuseStorage });
    const strip = async () => meanColor(await game.pixels(), 200, 34, 160, 12);
    await game.press("Space", 2);
    const lettered = await strip();
    assert.equal(await game.notices(), "Nothing can be saved.");
    const { color, backgroundColor } = await game.page.evaluate(() => {
      const { color, backgroundColor } = getComputedStyle(document.querySelector("[role=alert] div"));
      return { color, backgroundColor };
    });
    assert.deepEqual([color, backgroundColor], Array(2).fill("rgba(0, 0, 0, 0)"));

    await dismiss(game);
    await game.press("Space", 2);
    assert.deepEqual([await game.notices(), game.errors], ["", []]);
    assert.ok(distance(lettered, await strip()) > 10);
  }
});

test("a picture or a link that no share sheet takes can be used, and stays until it is dismissed", async (t) => {
  const init = `(${refuseStorage})(); delete Navigator.prototype.clipboard`;
  for (const screen of [PHONE, SMALL]) {
    const game = await open(t, sampler(), { ...screen, init });
    for (const [key, tag, words, tallest] of [["KeyC", "img", /to save/, 200], ["KeyK", "input", /^Copy/, 50]]) {
      await game.press(key);
      await game.page.locator(tag).evaluate((own) => own.decode?.());
      await game.frames(1);
      await game.page.evaluate("expire()");
      const { x, y, width, height } = await game.page.locator(tag).boundingBox();
      assert.ok(width > 250 && height < tallest, `${tag}: ${width} by ${height}`);
      assert.ok(x > 0 && x + width < screen.viewport.width && y + height < screen.viewport.height);
      assert.match(await game.notices(), words);
      await game.press("Escape");
      assert.equal(await game.page.locator(tag).count(), 0);
    }
  }
});

test("a picture goes to the share sheet, and closing that downloads nothing", async (t) => {
  const init = () => {
    navigator.share = async ({ files: [file] }) => {
      window.shared = `${file.name} ${file.type}`;
      throw new DOMException("closed", "AbortError");
    };
  };
  const game = await open(t, sampler(), { ...SMALL, init });
  await game.press("KeyC");
  await game.page.waitForFunction(() => window.shared, null, { polling: 20 });
  await game.frames(1);
  assert.deepEqual([await game.page.evaluate("shared"), await game.notices()], ["sampler.png image/png", ""]);
});
