// Time, controls and focus.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, build, controls, useBrowser } from "./support.js";

const open = useBrowser();
const sampler = () => build("stickfight-kit", "notebook", "--example", "sampler");
const SMALL = { viewport: { width: 560, height: 340 } };

/** The sampler's state, which it announces when R is pressed. Its figure walks 2 units a step. */
async function report(game) {
  await game.press("KeyR");
  const [x, count, fingers] = (await game.announced()).match(/-?\d+/g).map(Number);
  return { x, count, fingers };
}

test("the game runs at the same speed at 30, 60, 120 and 144 Hz", async (t) => {
  for (const hz of [30, 60, 120, 144]) {
    const game = await open(t, sampler(), SMALL);
    await game.page.keyboard.down("ArrowRight");
    await game.frames(2 * hz, { hz });
    await game.page.keyboard.up("ArrowRight");
    const steps = (await report(game)).x / 2;
    assert.ok(Math.abs(steps - 120) <= 1, `${steps} steps in two seconds at ${hz} Hz`);
  }
});

test("a press between two steps counts, and the browser keeps its shortcuts", async (t) => {
  const game = await open(t, sampler(), SMALL);
  await game.page.keyboard.press("Space");
  await game.frames(6, { hz: 144 });
  await game.press("Control+Space");
  assert.equal((await report(game)).count, 1);
});

test("losing focus pauses the game, releases its keys and stops its sound", async (t) => {
  const init = () => {
    window.AudioContext = class extends AudioContext {
      suspend = () => (window.sounding = false);
      resume = () => (window.sounding = true);
    };
  };
  const game = await open(t, sampler(), { ...SMALL, init });
  await game.page.keyboard.down("ArrowRight");
  await game.frames(10);
  assert.equal(await game.page.evaluate("sounding"), true);
  await game.page.evaluate(() => dispatchEvent(new Event("blur")));
  await game.frames(1);
  assert.match(await game.announced(), /^x 20,/);
  const paused = await game.pixels();
  await game.frames(7);
  assert.ok(paused.data.equals((await game.pixels()).data));
  assert.equal(await game.page.evaluate("sounding"), false);
  await game.page.evaluate(() => dispatchEvent(new Event("focus")));
  await game.frames(10);
  assert.equal((await report(game)).x, 20);
});

test("a tab that was hidden, and so got no frames, still tells the game", async (t) => {
  const game = await open(t, sampler(), SMALL);
  await game.page.evaluate(() => {
    for (const value of [true, false]) {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }
  });
  await game.frames(1);
  assert.match(await game.announced(), /^x 0,/);
});

test("it plays in a sandboxed iframe without scrolling its host, and a click takes focus back", async (t) => {
  const host = `<!doctype html><link rel=icon href=data:,><body style="height:5000px">
    <iframe sandbox="allow-scripts" src="/game" width=560 height=340></iframe><input>`;
  const outer = await open(t, host, { pages: { "/game": sampler() }, wait: false });
  const frame = outer.page.frames()[1];
  const game = controls(outer.page, frame);
  await game.ready();
  await frame.evaluate(() => {
    navigator.getGamepads = () => {
      throw new DOMException("forbidden", "SecurityError");
    };
    dispatchEvent(Object.assign(new Event("gamepadconnected"), { gamepad: { mapping: "standard" } }));
    addEventListener("keydown", (event) => (window.scrolls ||= !event.defaultPrevented));
  });
  // A frame in a process of its own gets the pointer only once the browser has placed it on screen.
  for (let moves = 0; !(await frame.evaluate(() => document.documentElement.matches(":hover"))); moves++) {
    assert.ok(moves < 2000, "the pointer never reached the frame");
    await outer.page.mouse.move(200 + (moves % 2), 200);
  }
  for (const count of [1, 2]) {
    await outer.page.focus("input");
    // The news reaches that process by another way than the click, which could overtake it.
    await frame.waitForFunction(() => !document.hasFocus(), null, { polling: 20 });
    await outer.page.mouse.click(200, 200);
    await frame.waitForFunction(() => document.hasFocus(), null, { polling: 20 });
    await game.frames(2);
    for (const code of ["Space", "ArrowDown", "PageDown", "End"]) await game.press(code);
    assert.equal((await report(game)).count, count);
  }
  assert.equal(await frame.evaluate("scrolls"), false);
  assert.equal(await outer.page.evaluate("scrollY"), 0);
  assert.deepEqual(outer.errors, []);
});

test("two thumbs are followed at once, and sound waits for one to lift", async (t) => {
  const init = () => {
    window.AudioContext = class extends AudioContext {
      started = (window.started = true);
    };
  };
  const game = await open(t, sampler(), { ...PHONE, init });
  const thumbs = [
    { id: 1, x: 50, y: 700 },
    { id: 2, x: 340, y: 700 },
  ];
  await game.touch(thumbs);
  assert.equal(await game.page.evaluate("window.started"), undefined);
  await game.touch(thumbs.slice(1));
  assert.equal(await game.page.evaluate("window.started"), true);
  await game.frames(1);
  assert.equal((await report(game)).fingers, 1);
  await game.touch(thumbs);
  assert.equal((await report(game)).fingers, 2);
});

/** Puts a gamepad in the second slot, or takes it out. */
const plug = (game, gamepad) =>
  game.page.evaluate((gamepad) => {
    navigator.getGamepads = () => [null, gamepad];
    if (gamepad) dispatchEvent(Object.assign(new Event("gamepadconnected"), { gamepad }));
  }, gamepad);

const buttons = (down) => Array.from({ length: 17 }, (_, index) => ({ pressed: index === down }));

test("a gamepad in any slot plays by its pad and its stick, and lets go when unplugged", async (t) => {
  const game = await open(t, sampler(), SMALL);
  const walk = async (gamepad) => {
    await plug(game, gamepad);
    await game.frames(9);
    return (await report(game)).x;
  };
  assert.equal(await walk({ mapping: "standard", axes: [0.2, 0.9], buttons: buttons(15) }), 20);
  assert.equal(await walk({ mapping: "standard", axes: [-0.9, 0], buttons: buttons() }), 0);
  assert.equal(await walk(null), 0);
});

test("a gamepad with no standard mapping moves nothing, and gets a notice", async (t) => {
  const game = await open(t, sampler(), SMALL);
  await plug(game, { mapping: "", axes: [-1, -1], buttons: buttons(14) });
  await game.frames(9);
  assert.match(await game.notices(), /gamepad cannot be read/);
  assert.equal((await report(game)).x, 0);
});

test("a player with only a gamepad is told how to get sound", async (t) => {
  for (const hasPressedKey of [false, true]) {
    const game = await open(t, sampler(), SMALL);
    if (hasPressedKey) await game.press("KeyR");
    await plug(game, { mapping: "standard", axes: [0, 0], buttons: buttons() });
    assert.equal(await game.notices(), hasPressedKey ? "" : "For sound, tap or press a key.");
  }
});
