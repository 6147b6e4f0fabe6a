// Many windows of one browser, and a bot that loses every turn.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { accessibilityFindings, launch, openPage } from "./support/browser.js";
import { Server } from "./support/server.js";

let server, browser;
before(async () => {
  [server, browser] = await Promise.all([new Server().start(), launch()]);
});
after(() => Promise.all([server.remove(), browser.close()]));

/** Renames a contest, and waits for a page to show it. */
async function follows(page, slug, name) {
  await server.api("PATCH", `/contests/${slug}`, { name });
  await page.getByRole("heading", { name }).waitFor();
}

test("eight visible windows share one stream, and each hears of its own contest", async () => {
  const { page: first, errors } = await openPage(browser);
  const pages = [];
  for (let number = 0; number < 8; number += 1) {
    await server.contest(`room${number}`);
    const page = number === 0 ? first : await first.context().newPage();
    await page.goto(`${server.url}/contests/room${number}`);
    pages.push(page);
  }
  for (const [number, page] of pages.entries()) {
    assert.equal(await page.evaluate(() => document.hidden), false);
    await follows(page, `room${number}`, `Renamed ${number}`);
  }
  assert.deepEqual(errors, []);
  await first.close();
  await follows(pages[7], "room7", "After the first has closed");
});

test("a browser with no shared workers listens from the page", async () => {
  await server.contest("alone");
  const { page, errors } = await openPage(browser);
  await page.addInitScript(() => delete window.SharedWorker);
  await page.goto(`${server.url}/contests/alone`);
  await follows(page, "alone", "Once");
  await follows(page, "alone", "Twice");
  assert.deepEqual(errors, []);
});

test("an endless loop is benched, and its owner is told why", async () => {
  await server.contest("loop", { ladder: true });
  await server.signUp("pupil");
  const { page, errors } = await openPage(browser);
  await server.signIn(page, "pupil");
  await page.goto(`${server.url}/contests/loop`);
  const buffer = Buffer.from('#include "ia_user.h"\nvoid IaMain() { while (true) {} }\n');
  await page.setInputFiles("[name=file]", { name: "spin.cpp", mimeType: "text/plain", buffer });
  await page.getByRole("button", { name: "Upload", exact: true }).click();
  await page.getByText("It was stopped early, after losing its first 20 turns.").waitFor();
  await page.getByText("It is benched").waitFor();
  await page.locator("#bot-spin").getByText("benched").waitFor();
  assert.deepEqual(await accessibilityFindings(page), []);
  await page.goto(`${server.url}/contests/loop/bots/spin`);
  assert.match(await page.locator("#bot-head").innerText(), /Benched.*still plays in tournaments/);
  assert.deepEqual(errors, []);
});
