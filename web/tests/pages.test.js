// Every page: accessible, whole on a phone, translated, and with no error in the console.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { house } from "./support/bots.js";
import { accessibilityFindings, launch, openPage } from "./support/browser.js";
import { SCREENS, findBrokenWords, outOfView, settled } from "./support/measure.js";
import { setScene, visit } from "./support/scene.js";
import { Server } from "./support/server.js";

const server = new Server();
let browser, scene;
before(async () => {
  await server.start();
  await server.signUp("organiser", { admin: true });
  scene = await setScene(server, "spring", 5, await server.signUp("player"));
  browser = await launch();
});
after(() => Promise.all([browser?.close(), server.remove()]));

const looks = {
  "wide, light and English": { viewport: { width: 1400, height: 900 }, colorScheme: "light", locale: "en" },
  "narrow, dark and French": { viewport: { width: 380, height: 760 }, colorScheme: "dark", locale: "fr" },
};

function tablesCollide() {
  const boxes = [...document.querySelectorAll(".bracket .frame")].map((frame) => frame.getBoundingClientRect());
  const whole = document.querySelector(".bracket:not(.headings)")?.getBoundingClientRect();
  const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return boxes.some((box) => box.right > whole.right || box.bottom > whole.bottom || boxes.some((other) => overlap(box, other)));
}

for (const [look, options] of Object.entries(looks)) {
  test(`every page is sound when ${look}`, async () => {
    const { page, errors } = await openPage(browser, { ...options, reducedMotion: "reduce" });
    const faults = [];
    page.on("request", (request) => request.url().startsWith(server.url) || faults.push(`loads ${request.url()}`));
    for (const [who, pages] of Object.entries(scene)) {
      if (who !== "stranger") await server.signIn(page, who);
      for (const [name, address] of Object.entries(pages)) {
        await visit(page, server.url + address);
        const found = [...(await accessibilityFindings(page)), ...errors.splice(0)];
        if (page.url() !== server.url + address) found.push(`led to ${page.url()}`);
        if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) found.push("scrolls sideways");
        if (await page.evaluate(tablesCollide)) found.push("a bracket's tables overlap or are cut off");
        found.push(...(await page.evaluate(findBrokenWords)).map((word) => `breaks "${word}"`));
        found.push(...((await page.content()).match(/⟦.*?⟧/g) ?? []));
        faults.push(...found.map((fault) => `${name}: ${fault}`));
      }
    }
    assert.deepEqual(faults, []);
    await page.context().close();
  });
}

test("at any size, names are not broken in two, and a contest's content starts on the first screen", async () => {
  await server.upload("spring", "perfectionist", house("idle"));
  const { page } = await openPage(browser);
  await server.signIn(page, "organiser");
  for (const [address, content] of [["/contests/spring", ".board thead"], ["/admin/contests/spring/people", "#people thead"]]) {
    await visit(page, server.url + address);
    for (const screen of [...SCREENS, { width: 1100, height: 700 }, { width: 1000, height: 700 }]) {
      await page.setViewportSize(screen);
      await settled(page);
      const faults = [...(await page.evaluate(findBrokenWords)), ...(await outOfView(page.locator(content)))];
      assert.deepEqual(faults, [], `${address} at ${screen.width} by ${screen.height}`);
    }
  }
  await page.context().close();
});

test("groups are numbered from 1, and show who went through", async () => {
  const { groups } = await server.api("GET", scene.stranger.groups);
  const { page } = await openPage(browser);
  await page.goto(server.url + scene.stranger.groups);
  assert.deepEqual(await page.locator("#groups h3").allTextContents(), groups.map((_, index) => `Group ${index + 1}`));
  const through = await page.locator("#groups li", { hasText: "through" }).locator("bdi").allTextContents();
  assert.deepEqual(through, groups.flatMap(({ advanced }) => advanced));
  await page.context().close();
});

test("every link leads somewhere", async () => {
  const { page } = await openPage(browser, { javaScriptEnabled: false });
  await server.signIn(page, "organiser");
  // One address of each shape is enough.
  const links = new Map();
  for (const address of Object.values(scene).flatMap(Object.values)) {
    const html = await (await page.request.get(server.url + address)).text();
    for (const [, link] of html.matchAll(/href="(\/[^"]*)"/g)) links.set(link.replace(/\d+/g, ""), link);
  }
  assert.ok(links.size > 40);
  for (const link of links.values()) assert.equal((await page.request.get(server.url + link)).status(), 200, link);
});
