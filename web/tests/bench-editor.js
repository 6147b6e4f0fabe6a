// From Run to the viewer's first frame, against `stallmanite play` on the same edit and the same game.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

import { binary, launch, openPage } from "./support/browser.js";
import { LAPTOP, openEditor, saved, write } from "./support/editor.js";
import { Server } from "./support/server.js";

const ROUNDS = 11;
const OPPONENTS = ["big-ones", "early-chance", "idle"];

/** Each edit changes the module, so that no cache can answer for it. */
const STARTERS = {
  python: { file: "bot.py", edit: (text, stamp) => `${text}\nEDIT = ${stamp}\n` },
  cpp: { file: "my-bot.cpp", edit: (text, stamp) => text.replace("IaMain() {", `IaMain() { SaveInt("edit", ${stamp});`) },
};

/** In the page: presses Run, and gives the milliseconds until the new game has been painted. */
function runToFirstFrame() {
  return new Promise((resolve) => {
    const start = performance.now();
    const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    addEventListener("viewer-ready", painted, { once: true });
    document.getElementById("run").click();
  });
}

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];
const server = await new Server().start();
const browser = await launch();
const folder = mkdtempSync(path.join(tmpdir(), "stallmanite-bench-"));
try {
  await server.contest("bench", { house_bots: true, settings: {} });
  for (const [language, { file, edit }] of Object.entries(STARTERS)) {
    const cwd = mkdtempSync(path.join(folder, language));
    const stallmanite = (...words) => execFileSync(binary, words, { cwd, env: server.environment, stdio: "pipe" });
    stallmanite("new", "my-bot", "--lang", language);
    const starter = readFileSync(path.join(cwd, "my-bot", file), "utf8");
    await server.signUp(language);
    // A game that plays on would take processor time from the command line's turn.
    const { page } = await openPage(browser, { ...LAPTOP, reducedMotion: "reduce" });
    await openEditor(page, server, language, `/contests/bench/editor?language=${language}`);
    await page.fill("#seed", "1");
    const [play, editor] = [[], []];
    for (let round = 0; round <= ROUNDS; round++) {
      const edited = edit(starter, Date.now() % 1e9);
      writeFileSync(path.join(cwd, "my-bot", file), edited);
      const start = performance.now();
      stallmanite("play", "my-bot", ...OPPONENTS.map((name) => `house:${name}`), "--seed", "1");
      play.push(performance.now() - start);
      await write(page, edited);
      await saved(page);
      editor.push(await page.evaluate(runToFirstFrame));
    }
    // The first round fills the caches.
    const [own, ours] = [play, editor].map((times) => median(times.slice(1)));
    const shown = [own, ours, 2 * own + 300].map((time) => `${time.toFixed(0).padStart(5)} ms`);
    console.log(`${language.padEnd(7)} play ${shown[0]}   Run to first frame ${shown[1]}   twice play + 300: ${shown[2]}`);
    await page.context().close();
  }
} finally {
  await Promise.all([browser.close(), server.remove()]);
  rmSync(folder, { recursive: true });
}
