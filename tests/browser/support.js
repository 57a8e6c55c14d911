// @ts-nocheck: like the tests that it serves, this has no types.
// Builds pages with the real tool, serves them on loopback, and plays them in Chromium.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const tool = path.resolve(root, process.env.STICKFIGHT_BUILD ?? "target/debug/stickfight-build");

const BROWSER_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
export const QUIET_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  "--disable-quic",
];

/** Options for `open` that make it a phone held upright. */
export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

const built = new Map();

/** The HTML of a package, built with a palette from palettes/ and any further flags of the tool. */
export function build(name, palette, ...flags) {
  const args = ["-p", name, "--palette", path.join(root, "palettes", `${palette}.toml`), ...flags];
  const key = args.join(" ");
  if (!built.has(key)) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stickfight-page-"));
    try {
      const out = path.join(folder, "index.html");
      execFileSync(tool, [...args, "--waive", "start", "--out", out], { cwd: root, stdio: "pipe" });
      built.set(key, fs.readFileSync(out, "utf8"));
    } finally {
      fs.rmSync(folder, { recursive: true });
    }
  }
  return built.get(key);
}

/** Serves `{ "/path": html }` on loopback. `requests` lists every path that was asked for. */
export async function serve(pages) {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(request.url in pages ? 200 : 404, { "content-type": "text/html" }).end(pages[request.url]);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/`, requests, close };
}

/** The Chromium in $CHROME or on PATH. With none it throws, so that tests fail and do not skip. */
export function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const candidates = folders.flatMap((folder) => BROWSER_NAMES.map((name) => path.join(folder, name)));
  const executablePath = process.env.CHROME ?? [...candidates, chromium.executablePath()].find(fs.existsSync);
  if (!executablePath) throw new Error("No browser found: install Chromium, or name one in $CHROME.");
  return executablePath;
}

export function launch(...flags) {
  return chromium.launch({ executablePath: findChromium(), args: [...QUIET_FLAGS, "--disable-gpu", ...flags] });
}

/** Runs in the page: animation frames come only when `runFrames` is called, and `Math.random` is seeded. */
function installFakeClock() {
  const PAINTING = ["fill", "stroke", "drawImage"];
  const canvas = CanvasRenderingContext2D.prototype;
  const realRequest = window.requestAnimationFrame;
  const waiting = [];
  let now = 1000;
  let random = 1;
  Math.random = () => (random = (random * 48271) % 2147483647) / 2147483647;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.isAnimating = () => waiting.length > 0;
  window.useRealClock = () => {
    window.requestAnimationFrame = realRequest;
    for (const callback of waiting.splice(0)) requestAnimationFrame(callback);
  };
  window.runFrames = (count, hz, paintAll, paintNone) => {
    const real = PAINTING.map((name) => canvas[name]);
    // Only the screen goes unpainted: a cached layer is drawn once, and later frames need it.
    const skip = (name, index) =>
      (canvas[name] = function (...args) {
        if (!this.canvas.isConnected) real[index].apply(this, args);
      });
    for (let frame = 1; frame <= count; frame++) {
      if (paintNone || (frame < count && !paintAll)) PAINTING.forEach(skip);
      now += 1000 / hz;
      try {
        for (const callback of waiting.splice(0)) callback(now);
      } finally {
        PAINTING.forEach((name, index) => (canvas[name] = real[index]));
      }
    }
  };
}

/** The controls of a game that runs on the fake clock in `frame`, which is `page` itself or an iframe of it. */
export function controls(page, frame = page) {
  let touchSession;
  const game = {
    /** Waits for the module to start, and runs its first frame. */
    async ready() {
      await frame.waitForFunction(() => window.isAnimating(), null, { polling: 20 });
      await game.frames(1);
    },
    /** Reloads the page, and waits for the game to start again. */
    async reload() {
      await page.reload();
      await game.ready();
    },
    /** Runs animation frames. Only the last is painted, unless `paint` is set. */
    frames: (count, { hz = 60, paint = false } = {}) =>
      frame.evaluate((args) => window.runFrames(...args), [count, hz, paint]),
    /** Presses a key by its code and lets go, then runs frames. */
    async press(code, frames = 1) {
      await page.keyboard.press(code);
      await game.frames(frames);
    },
    /** Sets which fingers are down, as `{ id, x, y }`: new ones land, the others move or lift. */
    async touch(fingers) {
      touchSession ??= { cdp: await page.context().newCDPSession(page), down: [] };
      const { cdp, down } = touchSession;
      const send = (type, touchPoints) => cdp.send("Input.dispatchTouchEvent", { type, touchPoints });
      const lifted = down.filter(({ id }) => !fingers.some((finger) => finger.id === id));
      if (lifted.length) await send("touchEnd", lifted);
      const landed = fingers.length > down.length - lifted.length;
      if (fingers.length) await send(landed ? "touchStart" : "touchMove", fingers);
      touchSession.down = fingers;
    },
    /** What a screen reader was last told. */
    announced: () => frame.evaluate(() => document.querySelector("[aria-live]").textContent),
    /** The notices on screen. */
    notices: () => frame.evaluate(() => document.querySelector("[role=alert]").textContent),
    /** The canvas, as `{ width, height, data }`. */
    async pixels() {
      const url = await frame.evaluate(() => document.querySelector("canvas").toDataURL());
      return PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
    },
  };
  return game;
}

/**
 * Serves a page and opens it. The result has the `controls`, and `page`, `url`, `requests`, `errors` and `close`.
 *
 * `hash` is added to the address, `init` runs in the page before its scripts, `pages` are served beside it,
 * `realClock` leaves animation frames alone, and `wait: false` does not wait for a game to start. Other options go to
 * Playwright's `newContext`.
 */
export async function open(browser, html, { hash = "", init, pages, realClock, wait = true, ...options } = {}) {
  const server = await serve({ "/": html, ...pages });
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options });
  const close = async () => {
    await context.close();
    server.close();
  };
  try {
    context.setDefaultTimeout(120_000);
    if (!realClock) await context.addInitScript(installFakeClock);
    if (init) await context.addInitScript(init);
    const page = await context.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.goto(server.url + hash);
    const game = controls(page);
    if (wait && !realClock) await game.ready();
    return { ...game, page, url: server.url, requests: server.requests, errors, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Keeps one browser for a file of tests. Gives an `open` that takes the test, and closes the page when it ends. */
export function useBrowser() {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser?.close());
  return async (test, html, options) => {
    const game = await open(browser, html, options);
    test.after(game.close);
    return game;
  };
}
