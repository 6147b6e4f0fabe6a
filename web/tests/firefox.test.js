// The main paths, once, in Firefox.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";

import { house } from "./support/bots.js";
import { launchFirefox, openFirefoxPage, signInFirefox, withoutFirefox } from "./support/firefox.js";
import { SCREENS, findCutOff, findSmallestText, settled } from "./support/measure.js";
import { Server } from "./support/server.js";

test("in Firefox, a bot is uploaded, a game watched and a final presented", { skip: withoutFirefox }, async (t) => {
  const server = new Server();
  const folder = mkdtempSync(path.join(tmpdir(), "stallmanite-firefox-"));
  const browser = await launchFirefox();
  t.after(() => Promise.all([browser.close(), server.remove(), rmSync(folder, { recursive: true })]));
  await server.start();
  await server.signUp("organiser", { admin: true });
  await server.contest("cup");
  const { page, errors } = await openFirefoxPage(browser);
  await signInFirefox(page, server, "organiser");

  writeFileSync(path.join(folder, "mine.wasm"), house("save-all"));
  await page.goto(`${server.url}/contests/cup`);
  await (await page.$("[name=file]")).uploadFile(path.join(folder, "mine.wasm"));
  await page.click("#upload-form > button");
  const trial = await (await page.waitForSelector("#upload a[href^='/games/']")).evaluate((link) => link.href);

  await page.goto(`${trial}#turn=5`);
  await page.waitForFunction(() => document.querySelector("stallmanite-viewer").shadowRoot?.querySelector(".log"));
  for (const screen of SCREENS) {
    await page.setViewport(screen);
    await page.$eval("stallmanite-viewer", (viewer) => viewer.scrollIntoView({ block: "end" }));
    await settled(page);
    assert.deepEqual(await page.$$eval("stallmanite-viewer >>> :is(.screen .board, .controls > *, [data-seat], .log)", findCutOff), [], `${screen.width}`);
  }
  const speed = await page.$("stallmanite-viewer >>> .controls select");
  await speed.focus();
  await page.keyboard.press("ArrowRight");
  assert.deepEqual([await page.$eval("stallmanite-viewer", ({ frame }) => frame), await speed.evaluate(({ value }) => value)], [6, "1"]);

  for (let index = 1; index < 16; index++) await server.upload("cup", `The conveyor club ${index}`, house(index % 2 ? "idle" : "big-ones"));
  const { id } = await server.tournament("cup", { format: "single_elimination", games_per_match: 1, hidden: true, seed: 1 });
  await page.setViewport(SCREENS[0]);
  await page.goto(`${server.url}/tournaments/${id}/stage`);
  for (const [key, shown] of [["ArrowRight", "#slide-tables-1"], ["Enter", "[data-state=ready]"], ["Enter", "#slide-tables-1"], ["r", "#slide-results-1"]]) {
    await page.keyboard.press(key);
    await page.waitForSelector(shown);
    assert.ok((await page.evaluate(findSmallestText))[0] >= 20, shown);
  }
  assert.deepEqual(await page.$$eval(".match", findCutOff), []);
  assert.deepEqual(errors, []);
});
