// A tab that is really hidden. Playwright keeps every tab visible, so this speaks to Chromium itself.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { QUIET_FLAGS, build, findChromium, serve } from "./support.js";

/** Starts Chromium, and gives the function that sends it a command. */
function startChromium(t) {
  const profile = fs.mkdtempSync(path.join(os.tmpdir(), "stickfight-profile-"));
  const flags = ["--headless", "--disable-gpu", "--remote-debugging-pipe", `--user-data-dir=${profile}`];
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  const child = spawn(findChromium(), [...QUIET_FLAGS, ...flags, "about:blank"], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  t.after(async () => {
    if (child.kill()) await once(child, "close");
    fs.rmSync(profile, { recursive: true, maxRetries: 10 });
  });
  const answers = new EventEmitter();
  let [unread, lastId] = ["", 0];
  child.stdio[4].setEncoding("utf8").on("data", (text) => {
    const messages = (unread + text).split("\0");
    unread = messages.pop();
    for (const message of messages.map((own) => JSON.parse(own))) answers.emit(message.id, message);
  });
  return async (method, params, sessionId) => {
    child.stdio[3].write(`${JSON.stringify({ id: ++lastId, method, params, sessionId })}\0`);
    const [{ result }] = await once(answers, lastId);
    return result;
  };
}

test("a fight stops in a hidden tab, and is paused when the player comes back", { timeout: 600_000 }, async (t) => {
  const server = await serve({ "/": build("stickfight", "notebook") });
  t.after(server.close);
  const send = startChromium(t);
  const { targetId } = await send("Target.createTarget", { url: server.url });
  const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
  const evaluate = async (expression) => (await send("Runtime.evaluate", { expression, awaitPromise: true }, sessionId))?.result.value;
  const until = async (condition) => {
    while (!(await evaluate(condition))) await sleep(50, null, { signal: t.signal });
  };
  const untilSaid = (words) => until(`document.querySelector("[aria-live]")?.textContent.startsWith("${words}")`);

  await untilSaid("StickFight");
  for (const type of ["keyDown", "keyUp"]) await send("Input.dispatchKeyEvent", { type, code: "Enter", key: "Enter" }, sessionId);
  await untilSaid("Walk up");

  await send("Target.createTarget", { url: "about:blank" });
  await until("document.hidden");
  const first = `new Promise((tell) => (requestAnimationFrame(() => tell("a frame")), setTimeout(tell, 500, "no frame")))`;
  assert.equal(await evaluate(first), "no frame");

  await send("Target.activateTarget", { targetId });
  await untilSaid("Paused");
});
