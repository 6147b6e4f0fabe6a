// Plays games with the real executable, and opens them in the viewer that it serves.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import { binary, caches, launch, openPage, patience } from "../support/browser.js";

export const folder = mkdtempSync(path.join(tmpdir(), "stallmanite-viewer-"));
const options = {
  cwd: folder,
  env: { ...process.env, ...caches, PATH: [folder, process.env.PATH].join(path.delimiter) },
};
const servers = [];
let browser;

after(async () => {
  for (const server of servers) server.kill();
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Runs `stallmanite` in the tests' folder, and returns its output. A failure throws. */
export function stallmanite(...args) {
  return execFileSync(binary, args, { ...options, encoding: "utf8", stdio: "pipe", timeout: patience });
}

/** Builds NAME.cpp, from beside this file, into NAME.wasm. */
export function build(name) {
  stallmanite("build", fileURLToPath(new URL(`${name}.cpp`, import.meta.url)));
}

/** Plays a game into the replay `file`, and returns its result. */
export function play(file, args, ...more) {
  return JSON.parse(stallmanite("play", "--json", "--replay", file, ...more, ...args.split(" ")));
}

/** Starts `stallmanite view`, and returns the address that it prints. */
export async function view(...args) {
  const server = spawn(binary, ["view", ...args], options);
  servers.push(server);
  let said = "";
  server.stderr.on("data", (text) => (said += text));
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), once(server, "close")]);
  assert.match(`${line}`, /^http:\/\/127\.0\.0\.1:\d+\/$/, said);
  return line;
}

/**
 * Opens a page for one test, which fails if the page logs an error that the test leaves in `errors`.
 * Unless `settings` say otherwise, motion is reduced, so the game waits at its start.
 */
export async function watch(test, address, settings = {}) {
  browser ??= await launch();
  const { page, errors } = await openPage(browser, { reducedMotion: "reduce", ...settings });
  test.after(async () => {
    await page.context().close();
    assert.deepEqual(errors, []);
  });
  await page.goto(address);
  await page.locator("stallmanite-viewer:is([data-state=ready], [data-state=error])").waitFor();
  return { page, errors };
}

export const frame = async (page) => Number(await page.locator("input[type=range]").inputValue());

/** Goes to a frame by the scrubber. */
export const scrub = (page, to) => page.locator("input[type=range]").fill(`${to}`);

/** The scoreboard, as `[seat, score]` pairs. */
export function scores(page) {
  const read = (rows) => rows.map((row) => [row.dataset.seat, Number(row.querySelector("[data-score]").textContent)]);
  return page.locator("[data-seat]").evaluateAll(read);
}

export const storedScores = (outcome) => outcome.seats.map(({ seat, score }) => [seat, score]);

/** How many of the board's pixels are exactly this `[red, green, blue]`, within a square given in shares of its size. */
export function pixels(page, colour, [left, top, side] = [0, 0, 1]) {
  return page.locator(".board canvas").evaluate(
    (canvas, [colour, left, top, side]) => {
      const { width, height } = canvas;
      const { data } = canvas.getContext("2d").getImageData(left * width, top * height, side * width, side * height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4)
        count += colour.every((channel, index) => data[at + index] === channel);
      return count;
    },
    [colour, left, top, side],
  );
}

/** What `/frames` answers, unpacked. */
export async function download(address) {
  const { unpack } = await import("../../viewer/load.js");
  return unpack(await (await fetch(`${address}frames`)).arrayBuffer());
}
