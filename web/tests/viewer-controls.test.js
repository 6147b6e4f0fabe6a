import assert from "node:assert/strict";
import { before, test } from "node:test";

import { accessibilityFindings } from "./support/browser.js";
import { outOfView } from "./support/measure.js";
import { build, frame, pixels, play, scrub, view, watch } from "./viewer/support.js";

let address;

before(async () => {
  build("chatty");
  play("game.replay", "--seed 1 --set duration=30 house:idle chatty");
  address = await view("game.replay", "chatty");
});

test("keys step, jump and change the speed", async (t) => {
  const { page } = await watch(t, address);
  for (const [key, expected] of [
    ["ArrowLeft", 0],
    ["ArrowRight", 1],
    ["Shift+ArrowRight", 11],
    ["ArrowLeft", 10],
    ["End", 120],
    ["ArrowRight", 120],
    ["Shift+ArrowLeft", 110],
    ["Home", 0],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await frame(page), expected, key);
  }
  // On the scrubber, an arrow must not count twice.
  await page.locator("input[type=range]").press("ArrowRight");
  assert.equal(await frame(page), 1);
  for (const key of ["+", "+", "-"]) await page.keyboard.press(key);
  assert.equal(await page.getByLabel("Speed").inputValue(), "2");
  await page.getByRole("button", { name: "Next turn" }).press("Space");
  assert.equal(await frame(page), 2);
  await page.getByRole("button", { name: "Play" }).waitFor();
});

test("it waits under reduced motion, and plays to the end when asked", async (t) => {
  const { page } = await watch(t, address);
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  await page.getByLabel("Speed").selectOption("64");
  const ended = page.evaluate(() => new Promise((done) => document.addEventListener("viewer-ended", () => done())));
  await page.getByRole("button", { name: "Play" }).click();
  await ended;
  assert.equal(await frame(page), 120);
  await page.getByRole("button", { name: "Play again" }).waitFor();
});

test("it plays by itself, and a pause puts the turn in the address", async (t) => {
  play("long.replay", "--seed 1 house:idle");
  const { page } = await watch(t, await view("long.replay"), { reducedMotion: "no-preference" });
  await page.locator(".caption", { hasText: /Turn [1-9]/ }).waitFor();
  await page.keyboard.press("Space");
  await page.waitForURL(`**/#turn=${await frame(page)}`);
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
});

test("a link opens at its turn, paused", async (t) => {
  const settings = { reducedMotion: "no-preference", permissions: ["clipboard-read", "clipboard-write"] };
  const { page } = await watch(t, `${address}#turn=77`, settings);
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  assert.equal(await frame(page), 77);
  await page.goto(`${address}#turn=12`);
  await page.getByText("Turn 12 / 120").waitFor();
  await scrub(page, 45);
  await page.getByRole("button", { name: "Copy a link to this turn" }).click();
  await page.getByText("Link copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `${address}#turn=45`);
});

test("the owner's log, fuel and marks follow the turn, and a key finds the lost turns", async (t) => {
  const { page } = await watch(t, `${address}#turn=3`);
  const current = page.locator(".log.current .entry:last-child > div");
  assert.match(await current.textContent(), /^turn 3: \d+ packets$/);
  assert.match(await page.locator(".journal figcaption span").textContent(), /^\d{1,2},\d{3} of 5,000,000$/);

  const mark = [
    [0xff, 0, 0xff],
    [1 / 14, 1 / 14, 1 / 14],
  ];
  assert.ok((await pixels(page, ...mark)) > 50);
  await page.getByLabel("Show its marks").uncheck();
  assert.equal(await pixels(page, ...mark), 0);

  await page.keyboard.press("l");
  assert.equal(await frame(page), 7);
  assert.match(await current.textContent(), /^turn 7: .*unreachable.*IaMain/s);
  assert.equal(await page.locator(".flag.lost").textContent(), "Crash");
  assert.equal(await page.locator(".journal figcaption span").textContent(), "Turn lost: Crash");
  for (const expected of [30, 7]) {
    await page.getByRole("button", { name: "Next lost turn" }).click();
    assert.equal(await frame(page), expected);
  }

  await page.getByLabel("Seat to follow").selectOption("red");
  await page.getByText("This bot logged nothing").waitFor();
  assert.ok(await page.getByRole("button", { name: "Next lost turn" }).isDisabled());
});

test("the log shows a crash's message, names later lost turns, and offers its earlier turns", async (t) => {
  const { page } = await watch(t, `${address}#turn=30`, { viewport: { width: 1366, height: 650 } });
  const current = page.locator(".log.current .entry:last-child");
  assert.match(await current.textContent(), /Turn lost: Crash/);
  await current.getByRole("button", { name: "turn 7" }).click();
  assert.equal(await frame(page), 7);
  assert.deepEqual(await outOfView(current.locator(".failure")), []);
  assert.ok(await current.getByText("IaMain").isHidden());
  await current.getByText("Backtrace").click();
  await current.getByText("IaMain").waitFor();

  await scrub(page, 69);
  assert.equal(await page.locator(".entry").count(), 40);
  await page.getByRole("button", { name: "30 earlier turns" }).click();
  assert.equal(await page.locator(".entry").count(), 70);
});

test("the shortcuts go on after a list or a button has been used", async (t) => {
  const { page } = await watch(t, address);
  for (const [index, name] of ["Speed", "Seat to follow"].entries()) {
    const list = page.getByLabel(name);
    await list.press("ArrowUp");
    const chosen = await list.inputValue();
    await page.keyboard.press("ArrowRight");
    assert.deepEqual([await frame(page), await list.inputValue()], [index + 1, chosen]);
  }
  await page.getByRole("button", { name: "Full screen" }).click();
  await page.waitForFunction(() => document.fullscreenElement);
  await page.keyboard.press("Space");
  await page.getByRole("button", { name: "Pause" }).waitFor();
  assert.ok(await page.evaluate(() => document.fullscreenElement));
});

test("an embedded viewer fits its pane, and tells and takes the frame", async (t) => {
  const { page } = await watch(t, address);
  const told = await page.evaluate(async () => {
    const viewer = document.createElement("stallmanite-viewer");
    for (const [name, value] of Object.entries({ frames: "/frames", journals: "/journals", embedded: "" })) viewer.setAttribute(name, value);
    Object.assign(viewer.style, { width: "620px", height: "370px", overflow: "hidden" });
    document.querySelector("stallmanite-viewer").replaceWith(viewer);
    await new Promise((done) => viewer.addEventListener("viewer-ready", done));
    let frame;
    document.addEventListener("viewer-frame", ({ detail }) => (frame = detail.frame));
    viewer.seek(12);
    return [frame, viewer.frame, viewer.caption(12)];
  });
  assert.deepEqual(told, [12, 12, "12"]);
  assert.deepEqual(await outOfView(page.locator(".board, .controls > *, [data-seat]")), []);
  assert.equal(await page.locator(".log").count(), 0);
});

test("a flooded log stays text", async (t) => {
  build("flood");
  play("flood.replay", "--seed 1 --set duration=30 flood");
  const { page } = await watch(t, `${await view("flood.replay", "flood")}#turn=20`);
  const text = await page.locator(".log.current .entry:last-child pre").textContent();
  assert.ok(text.startsWith("<script>alert(1)</script><img src=x>␛[2J\ufffdÿ␀"), text.slice(0, 60));
  assert.match(text, /log cut/);
  assert.equal(await page.locator(".log :is(script, img)").count(), 0);
});

test("a compact viewer loops, and takes another game when its address changes", async (t) => {
  const { page } = await watch(t, address, { reducedMotion: "no-preference" });
  await page.evaluate(async () => {
    const viewer = document.createElement("stallmanite-viewer");
    const next = (type) => new Promise((done) => viewer.addEventListener(type, done, { once: true }));
    const attributes = { frames: "/frames", compact: "", autoplay: "", loop: "", speed: "64" };
    for (const [name, value] of Object.entries(attributes)) viewer.setAttribute(name, value);
    document.querySelector("stallmanite-viewer").replaceWith(viewer);
    await next("viewer-ended");
    await next("viewer-ended");
    viewer.setAttribute("frames", "/frames?next");
    await next("viewer-ready");
  });
  assert.equal(await page.getByRole("button").count(), 1);
  assert.equal(await page.locator("[data-score]").count(), 2);
});

test("both games fit and pass axe-core, in both languages, themes and widths", async (t) => {
  play("europe.replay", "--game diplomacy --seed 1 --set last_year=1902 house:russia house:random");
  for (const game of [`${address}#turn=7`, `${await view("europe.replay", "house:russia")}#turn=1`]) {
    for (const [width, locale, colorScheme, name] of [
      [380, "fr-BE", "dark", "Lecture"],
      [1400, "en", "light", "Play"],
    ]) {
      // axe-core reads style sheets by copying them inline.
      const { page } = await watch(t, game, { viewport: { width, height: 900 }, locale, colorScheme, bypassCSP: true });
      await page.getByRole("button", { name }).waitFor();
      await page.locator(".log").waitFor();
      assert.deepEqual(await accessibilityFindings(page), []);
      await page.keyboard.press("?");
      await page.getByRole("dialog").waitFor();
      assert.deepEqual(await accessibilityFindings(page), []);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    }
  }
});
