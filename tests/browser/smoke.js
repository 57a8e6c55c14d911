// Starts a built game in a browser that no driver library here can reach. The page plays itself and reports back.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";

const TIME_LIMIT_MS = 180_000;

/** Runs in the game's frame, ahead of its own code. */
async function playItself() {
  const errors = [];
  addEventListener("error", (event) => errors.push(event.message));
  addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => errors.push(`blocked: ${event.blockedURI}`));
  console.error = (...parts) => errors.push(parts.join(" "));

  const frames = async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  };
  const announced = () => document.querySelector("[aria-live]")?.textContent;
  while (!announced() && !errors.length) await frames(1);
  await frames(10);

  const canvas = document.querySelector("canvas");
  const first = { picture: canvas?.toDataURL(), announced: announced() };
  for (const type of ["keydown", "keyup"]) {
    document.body.dispatchEvent(new KeyboardEvent(type, { key: "Enter", code: "Enter", bubbles: true }));
    await frames(30);
  }
  const pixels = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data ?? [];
  parent.report({
    errors,
    browser: navigator.userAgent,
    colours: new Set(new Uint32Array(pixels.buffer)).size,
    moves: canvas?.toDataURL() !== first.picture,
    answersKey: announced() !== first.announced,
    notices: document.querySelector("[role=alert]")?.textContent,
  });
}

// The game's policy lets it send nothing, so the page around it does.
const HOST_PAGE = `<!doctype html><link rel="icon" href="data:,">
<script>window.report = (result) => fetch("/report", { method: "POST", body: JSON.stringify(result) });</script>
<iframe src="/game" width="800" height="450"></iframe>`;

/**
 * Plays `html`, and gives what `playItself` saw and the `requests` that the game made.
 *
 * `command({ url, port, folder })` gives the browser's command line. The server on `port` refuses to be a proxy, so
 * a browser that is told to use it as one reaches nothing else.
 */
export async function smoke(html, command) {
  const game = html.replace(/^(<!doctype html>)?/i, `$1<script>(${playItself})()</script>`);
  const pages = { "/": HOST_PAGE, "/game": game };
  const requests = [];
  const server = http.createServer(async (request, response) => {
    if (request.url === "/report") server.emit("report", JSON.parse(Buffer.concat(await request.toArray())));
    else if (request.url.startsWith("/") && !(request.url in pages)) requests.push(request.url);
    response.writeHead(request.url in pages ? 200 : 403, { "content-type": "text/html" }).end(pages[request.url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stickfight-smoke-"));

  const [program, ...args] = command({ url: `http://127.0.0.1:${port}/`, port, folder });
  const env = { ...process.env, HOME: folder, TMPDIR: folder };
  const browser = spawn(program, args, { env, stdio: "ignore", detached: true });
  const ended = once(browser, "exit");
  try {
    const [result] = await Promise.race([
      once(server, "report", { signal: AbortSignal.timeout(TIME_LIMIT_MS) }),
      ended.then(([code]) => Promise.reject(new Error(`${program} ended with ${code} before the game reported`))),
    ]);
    return { ...result, requests };
  } finally {
    if (browser.pid && browser.exitCode === null) process.kill(-browser.pid);
    await ended.catch(() => {});
    server.close().closeAllConnections();
    fs.rmSync(folder, { recursive: true, maxRetries: 10 });
  }
}

/** What is wrong with a result of `smoke`, in words. */
export function faults({ errors, requests, notices, colours, moves, answersKey }) {
  return [
    ...errors,
    ...requests.map((url) => `it requested ${url}`),
    notices && `it shows a notice: ${notices}`,
    colours < 50 && `it drew only ${colours} colours`,
    !moves && "its picture never changed",
    !answersKey && "it did not answer Enter",
  ].filter(Boolean);
}

/** Each game in each of its looks, as a package and a palette. */
export const LOOKS = [
  ["stickfight", "notebook"],
  ["stickfight", "felt"],
  ["feltling", "felt"],
];
