import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { before, test } from "node:test";

import { download, frame, pixels, play, scores, scrub, storedScores, view, watch } from "./viewer/support.js";

const europe = JSON.parse(readFileSync(new URL("../viewer/diplomacy/europe.json", import.meta.url), "utf8"));
let outcome, address, phases;

before(async () => {
  outcome = play("game.replay", `--game diplomacy --seed 1 ${"house:random ".repeat(5)}house:russia house:random`);
  address = await view("game.replay", "house:russia");
  ({ phases } = (await download(address)).header);
});

test("scrubbed to the end, the centres and the winner are the stored ones", async (t) => {
  const { page } = await watch(t, address);
  assert.deepEqual(
    (await scores(page)).map(([, centres]) => centres),
    [3, 3, 3, 3, 3, 4, 3],
  );
  assert.equal(await page.locator(".caption").textContent(), "Spring 1901 · Movement");
  await page.keyboard.press("ArrowRight");
  assert.equal(await frame(page), 1);
  await page.locator("input[type=range]").press("End");
  assert.deepEqual(await scores(page), storedScores(outcome));
  assert.match(await page.locator(".banner").textContent(), new RegExp(`wins as ${outcome.winner}`, "i"));
});

test("units move, retreat, leave and are built into the next phase's position", () => {
  const names = (units) => units.map(({ seat, fleet, at, dislodged }) => `${[seat, fleet, at, dislodged]}`).sort();
  phases.slice(0, -1).forEach(({ code, units, builds }, index) => {
    const left = [...units.flatMap(({ next }) => next ?? []), ...builds];
    assert.deepEqual(names(left), names(phases[index + 1].units), code);
  });
  const units = phases.flatMap((phase) => phase.units);
  assert.ok(units.some(({ dislodged, next }) => dislodged && next) && units.some(({ next }) => !next));
  const kinds = new Set(phases.flatMap(({ orders }) => orders.map(({ kind }) => kind)));
  assert.deepEqual(kinds, new Set(["move", "support", "convoy", "other"]));
});

test("a link opens a phase whose failed orders are marked, with their reasons", async (t) => {
  const index = phases.findLastIndex(({ orders }) => orders.some(({ kind, failure }) => kind === "move" && failure));
  const { code, orders } = phases[index];
  const { page } = await watch(t, `${address}#turn=${index}`, { colorScheme: "light" });
  const failed = orders.filter(({ failure }) => failure).map(({ text, failure }) => `${text} × ${failure}`);
  const listed = (await page.locator(".orders .failed").allTextContents()).map((text) => text.split(" · ")[0]);
  assert.deepEqual(listed.sort(), failed.sort(), code);
  assert.equal(await page.locator(".orders li").count(), orders.length);
  const red = [0xc4, 0x16, 0x1c];
  assert.ok((await pixels(page, red)) > 50);
  await scrub(page, phases.length - 1);
  assert.equal(await pixels(page, red), 0);
});

test("the orders say what became of every unit that is dislodged or leaves the board", async (t) => {
  const { page } = await watch(t, address);
  const seen = new Set();
  for (const [index, { code, units, orders }] of phases.entries()) {
    const struck = units.filter(({ next }) => !next || next.dislodged).map(({ at, next }) => `${at} ${Boolean(next)}`);
    const told = orders.filter(({ fate }) => fate);
    if (index < phases.length - 1) assert.deepEqual(told.map(({ at, fate }) => `${at} ${fate === "dislodged"}`).sort(), struck.sort(), code);
    for (const { text, fate } of told.filter(({ fate }) => !seen.has(fate))) {
      seen.add(fate);
      await scrub(page, index);
      assert.match(await page.locator(`.orders li:has(code:text-is("${text}"))`).textContent(), new RegExp(` · ${fate}`));
    }
  }
  assert.ok(seen.has("dislodged") && seen.size > 1, `${[...seen]}`);
});

test("pointing at a province names it, with its owner and its order, in French too", async (t) => {
  const { page } = await watch(t, address, { locale: "fr" });
  const map = page.locator(".board canvas");
  const scale = (await map.boundingBox()).width / europe.width;
  const [x, y] = europe.posts.WAR.map((at) => at * scale);
  await map.hover({ position: { x, y } });
  assert.match(await page.locator(".hint").textContent(), /^Varsovie \(WAR\) · Russie · A WAR /);
});

test("the log of the bot that was named follows the phase", async (t) => {
  const { page } = await watch(t, `${address}#turn=1`);
  assert.equal(await page.locator(".log.current .entry:last-child span").textContent(), phases[1].code);
  assert.equal(await page.getByLabel("Seat to follow").inputValue(), "russia");
});
