// What a game's author meets: panics, the log, mistakes, the heap and tunes.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { build, root, useBrowser } from "./support.js";

const open = useBrowser();
const SMALL = { viewport: { width: 320, height: 320 } };

const MANIFEST = `
[package]
name = "trial"
edition = "2024"
[lib]
crate-type = ["cdylib"]
[dependencies]
stickfight-kit = { path = ${JSON.stringify(path.join(root, "game/kit"))}, features = ["alloc"] }
[profile.loud]
inherits = "release"
debug-assertions = true
[workspace]
`;

const SOURCE = `#![no_std]
use stickfight_kit::{math::vec2, note::*, *};
use stickfight_kit::heap::*;

const MELODY: Voice = Voice::new(Wave::Sine, &[(A4, 1), (REST, 1), (A5, 2)]);
const TUNE: Tune = Tune::new(200, &[MELODY, Voice::new(Wave::Square, &[(A2, 3)])]);

pub struct Trial(Vec<String>);
game! { Trial, name: "trial", materials: [pen], roles: {} }

impl Game for Trial {
    const NEW: Self = Self(Vec::new());

    fn step(&mut self, kit: &mut Kit) {
        let level = self.0.len() + 3;
        if kit.pressed(key!("KeyP")) { panic!("level {level} has no exit") }
        if kit.pressed(key!("KeyI")) { kit.announce(&self.0[level]) }
        if kit.pressed(key!("KeyL")) { log!("entering level {level}") }
        if kit.held(key!("KeyK")) && kit.held(Key::code("W")) { kit.flash() }
        if kit.pressed(key!("KeyT")) { kit.play_tune(&TUNE) }
        if kit.pressed(key!("KeyO")) { kit.play_tune(&TUNE.once()) }
        if kit.pressed(key!("KeyS")) { kit.stop_tune() }
        if kit.pressed(key!("KeyM")) { kit.set_muted(!kit.muted()) }
        if kit.pressed(key!("KeyH")) {
            self.0.extend((0..100_000).map(|number| format!("word {number:06}")));
            kit.announce(&format!("{} to {}", self.0[0], self.0[99_999]));
        }
    }

    fn draw(&self, kit: &mut Kit) {
        kit.rect(vec2(0.0, 0.0), kit.view(), 0).wash(if self.0.is_empty() { Color::BLACK } else { Color::WHITE });
    }
}
`;

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "stickfight-trial-"));
after(() => fs.rmSync(scratch, { recursive: true }));

/** Writes the game under a manifest, and gives the flags that build it. */
function project(name, manifest, source = SOURCE) {
  const folder = path.join(scratch, name);
  fs.mkdirSync(path.join(folder, "src"), { recursive: true });
  fs.writeFileSync(path.join(folder, "Cargo.toml"), manifest);
  fs.writeFileSync(path.join(folder, "src/lib.rs"), source);
  return ["--manifest-path", path.join(folder, "Cargo.toml")];
}

const withHeap = project("with-heap", MANIFEST);
const ordinary = (...flags) => build("trial", "notebook", ...withHeap, ...flags);
const debug = () => ordinary("--profile", "loud");
const placeOf = (text) => `src/lib.rs:${SOURCE.split("\n").findIndex((line) => line.includes(text)) + 1}:`;

test("a debug build shows a panic's message, file and line, and logs the same", async (t) => {
  for (const [key, message] of [
    ["KeyP", "level 3 has no exit"],
    ["KeyI", "index out of bounds: the len is 0 but the index is 3"],
  ]) {
    const game = await open(t, debug(), SMALL);
    await assert.rejects(game.press(key));
    const [logged] = game.errors;
    assert.ok(logged.startsWith(`panicked at ${placeOf(key)}`) && logged.endsWith(message), logged);
    assert.ok((await game.notices()).includes(logged));
  }
});

test("only a debug build logs, and tells of a mistake once", async (t) => {
  for (const isDebug of [true, false]) {
    const game = await open(t, isDebug ? debug() : ordinary(), SMALL);
    const logged = [];
    game.page.on("console", (message) => message.type() === "log" && logged.push(message.text()));
    for (const key of ["KeyL", "KeyK", "KeyK"]) await game.press(key);
    assert.deepEqual(logged, isDebug ? ["entering level 3"] : []);
    const told = game.errors.map((error) => error.startsWith(`mistake at ${placeOf("KeyK")} no key "W"`));
    assert.deepEqual(told, isDebug ? [true] : []);
    assert.equal(await game.notices(), game.errors.join(""));
  }
});

test("an ordinary build holds no message, and does not blame the browser for a panic", async (t) => {
  const html = ordinary("--pack", "none");
  const payload = Buffer.from(/[\w+/]{5000,}/.exec(html)[0], "base64").toString("latin1");
  assert.match(payload, /has stopped/);
  assert.doesNotMatch(payload, /has no exit|entering level|panicked at|mistake|console\./);
  const game = await open(t, html, SMALL);
  await assert.rejects(game.press("KeyP"));
  assert.equal(await game.notices(), "The game has stopped. (RuntimeError: unreachable)");
});

test("a game that uses the heap without its feature is told what to turn on", () => {
  const flags = project("without-heap", MANIFEST.replace(', features = ["alloc"]', ""));
  assert.throws(() => build("trial", "notebook", ...flags), /add `features = \["alloc"\]`.*docs\/kit\.md/);
});

test("the game still draws after its heap has grown", async (t) => {
  const game = await open(t, ordinary(), SMALL);
  const middle = async () => (await game.pixels()).data[4 * (160 * 320 + 160)];
  assert.equal(await middle(), 0);
  await game.press("KeyH");
  assert.equal(await game.announced(), "word 000000 to word 099999");
  assert.equal(await middle(), 255);
});

/** Runs in the page: the test moves the audio clock and runs the timers, and each note is listed as it is handed over. */
function recordTune() {
  const timers = [];
  const starts = [];
  window.setTimeout = (callback) => timers.push(callback);
  window.AudioContext = class extends OfflineAudioContext {
    constructor() {
      super(1, 4 * 44100, 44100);
      window.recording = this;
    }
    currentTime = 0;
    resume() {}
  };
  const { setValueAtTime } = AudioParam.prototype;
  AudioParam.prototype.setValueAtTime = function (value, time) {
    if (value > 1) starts.push([Math.round(value), time]);
    return setValueAtTime.call(this, value, time);
  };
  window.tick = (...times) => {
    for (const time of times) {
      window.recording.currentTime = time;
      for (const callback of timers.splice(0)) callback();
    }
  };
  window.millisecondsOf = (hz) =>
    starts.filter(([pitch]) => pitch === hz).map(([, time]) => Math.round((time - starts[0][1]) * 1e5) / 100);
}

async function startTune(t, key) {
  const game = await open(t, ordinary(), { ...SMALL, init: recordTune });
  await game.press(key);
  const tick = (...times) => game.page.evaluate((times) => window.tick(...times), times);
  const starts = () => game.page.evaluate(() => [440, 880, 110].map(window.millisecondsOf));
  return { ...game, tick, starts };
}

test("a tune loops on the audio clock, however unevenly the page runs, and skips what a stall made late", async (t) => {
  const game = await startTune(t, "KeyT");
  await game.tick(0.017, 0.168, 0.221, 0.9, 1.13);
  assert.deepEqual(await game.starts(), [
    [0, 800, 1600],
    [400, 1200, 2000],
    [0, 600, 1200, 1800],
  ]);
  await game.tick(3.9);
  assert.deepEqual((await game.starts())[0], [0, 800, 1600, 4000, 4800]);
});

test("a tune that plays once ends by itself", async (t) => {
  const game = await startTune(t, "KeyO");
  await game.tick(0.5, 1, 1.5, 2);
  assert.deepEqual(await game.starts(), [[0], [400], [0]]);
});

test("muting and stopping silence a tune, notes that were handed over included", async (t) => {
  const game = await startTune(t, "KeyT");
  for (const [time, key] of [
    [1, "KeyM"],
    [2, "KeyM"],
    [3, "KeyS"],
  ]) {
    await game.tick(time - 0.5, time);
    await game.press(key);
    await game.tick(time);
  }
  const heard = await game.page.evaluate(async () => {
    const samples = (await window.recording.startRendering()).getChannelData(0);
    const during = (second) => samples.subarray((second + 0.15) * 44100, (second + 1) * 44100);
    return [0, 1, 2, 3].map((second) => during(second).some((sample) => Math.abs(sample) > 0.01));
  });
  assert.deepEqual(heard, [true, false, true, false]);
  const before = await game.starts();
  await game.tick(5, 6);
  assert.deepEqual(await game.starts(), before);
});

test("an extern block calls the page's functions, and one that no script defines stops the build", async (t) => {
  const calls = `if kit.pressed(key!("KeyE")) { unsafe { scored("seal".as_ptr(), 4, bonus() + lives()) } }`;
  const declarations = `unsafe extern "C" { fn scored(name: *const u8, length: usize, score: u32); fn bonus() -> u32; fn lives() -> u32; }`;
  const flags = project("with-calls", MANIFEST, SOURCE.replace("let level", `${calls} $&`) + declarations);
  assert.throws(
    () => build("trial", "notebook", ...flags),
    ({ status, stderr }) => status === 1 && /`env.scored`/.test(stderr) && /--script/.test(stderr),
  );

  const script = path.join(scratch, "portal.js");
  fs.writeFileSync(
    script,
    `function scored(name, length, score) { document.title = stickfightKit.text(name, length) + score }
     const bonus = () => 40; window.lives = () => 2;`,
  );
  const game = await open(t, build("trial", "notebook", ...flags, "--script", script), SMALL);
  await game.press("KeyE", 2);
  assert.deepEqual([await game.page.title(), game.errors], ["seal42", []]);
});

test("a page listens only to the kinds of input that its game reads", async (t) => {
  const init = () => {
    window.asked = [];
    const [listen, match] = [addEventListener, matchMedia];
    window.addEventListener = (type, ...rest) => (window.asked.push(type), listen(type, ...rest));
    window.matchMedia = (query) => (window.asked.push(query), match(query));
  };
  const listens = async (html) => {
    const game = await open(t, html, { ...SMALL, init });
    return game.page.evaluate("[!!onpointermove, asked.includes('gamepadconnected'), asked.includes('(pointer:coarse)')]");
  };
  assert.deepEqual(await listens(ordinary()), [false, false, false]);
  assert.deepEqual(await listens(build("feltling", "felt")), [false, true, true]);
  assert.deepEqual(await listens(build("stickfight", "notebook")), [true, true, true]);
});
