// The stage as a presenter drives it and a room sees it, and the bracket on a tournament's page.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { crasher, house } from "./support/bots.js";
import { accessibilityFindings, launch, openPage } from "./support/browser.js";
import { SCREENS, findSmallestText, outOfView, settled } from "./support/measure.js";
import { visit } from "./support/scene.js";
import { Server } from "./support/server.js";

const server = new Server();
const MODULES = ["big-ones", "save-all", "idle", "early-chance"];
const names = Array.from({ length: 24 }, (_, index) => `Computer science team ${index + 1}`);
let browser, page, errors;

before(async () => {
  await server.start();
  await server.signUp("organiser", { admin: true });
  await server.contest("cup", { settings: { duration: 8, fuel: 100_000 } });
  for (const [index, name] of names.entries()) await server.upload("cup", name, house(MODULES[index % MODULES.length]));
  browser = await launch();
  ({ page, errors } = await openPage(browser, { viewport: SCREENS[0], reducedMotion: "reduce" }));
  await server.signIn(page, "organiser");
});
after(() => Promise.all([browser?.close(), server.remove()]));

const play = (format, size, more) => server.tournament("cup", { format, bots: names.slice(0, size), games_per_match: 1, seed: 1, ...more });
const stage = (id, query = "") => visit(page, `${server.url}/tournaments/${id}/stage${query}`);
const revealed = async (id) => (await server.api("GET", `/tournaments/${id}/summary`)).revealed_rounds;
const shownNames = (within = ".slide") => page.locator(`${within} bdi`).allTextContents();
const pageCount = async () => Number((await page.locator("#stage-page").textContent()).split("/")[1] ?? 1);

async function press(key, slide) {
  await page.keyboard.press(key);
  await page.locator(slide).waitFor();
}

/** Checks the slide at each size: every name comes wholly into view on one of its pages, and no text is small. */
async function assertReadable(what) {
  for (const screen of SCREENS) {
    const where = `${what} at ${screen.width}x${screen.height}`;
    await page.setViewportSize(screen);
    await settled(page);
    const [size, text] = await page.evaluate(findSmallestText);
    assert.ok(size >= 20, `${where}: "${text}" is ${size}px`);
    assert.deepEqual(await outOfView(page.locator(".stage h1, .stage footer :is(button, a[href])")), [], where);
    const entries = page.locator(".slide .bot, stallmanite-viewer :is(.board, [data-seat])");
    const pages = await pageCount();
    let unseen = await outOfView(entries);
    for (const step of [...Array(pages - 1).fill("ArrowRight"), ...Array(pages - 1).fill("ArrowLeft")]) {
      await page.keyboard.press(step);
      const cut = await outOfView(entries);
      unseen = unseen.filter((entry) => cut.includes(entry));
    }
    assert.deepEqual(unseen, [], where);
  }
  await page.setViewportSize(SCREENS[0]);
  await settled(page);
}

test("24 bots in a double elimination: each round is shown large, its game before its result", async () => {
  const { id, matches, standings } = await play("double_elimination", 24, { hidden: true });
  await stage(id);
  await assertReadable("the entrants");
  for (const round of [1, 2]) {
    const tables = matches.filter((table) => table.round === round);
    for (let left = await pageCount(); left > 1; left--) await page.keyboard.press("ArrowRight");
    await press("ArrowRight", `#slide-tables-${round}`);
    assert.equal(await page.locator(".match").count(), tables.length);
    assert.equal(await page.locator(".points, [data-fate]").count(), 0);
    const seeded = (a, b) => names.indexOf(a) - names.indexOf(b);
    assert.deepEqual(await shownNames(".match"), tables.flatMap(({ bots }) => bots.toSorted(seeded)), "the order gives nothing away");

    for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
    await press("Enter", "stallmanite-viewer[data-state=ready]");
    const game = await server.api("GET", (await page.locator("stallmanite-viewer").getAttribute("frames")).replace("/frames", ""));
    assert.ok(tables[1].match_ids.includes(game.match_id));
    assert.equal(await revealed(id), round - 1);
    if (round === 1) await assertReadable("a game");
    await press("Space", "stallmanite-viewer [aria-label=Pause], stallmanite-viewer .banner:not(:empty)");
    await press("Enter", `#table-${tables[1].position}:focus`);

    await page.keyboard.press("r");
    await press("r", `#slide-results-${round}`);
    assert.equal(await revealed(id), round);
    assert.deepEqual(await shownNames("[data-fate=through]"), tables.flatMap(({ advanced }) => advanced));
    await assertReadable(`round ${round}`);
    assert.deepEqual(await accessibilityFindings(page), []);
  }
  await press("ArrowLeft", "#slide-tables-2");
  await press("Home", "#slide-entrants");

  await server.api("POST", `/tournaments/${id}/reveal`, {});
  await page.locator("#reveal-3").waitFor({ state: "detached" });
  await press("End", "#slide-podium");
  assert.deepEqual(await shownNames("#champions"), [standings[0].bot]);
  await assertReadable("the podium");
  await press("ArrowRight", "#slide-standings");
  await assertReadable("the standings");
  assert.deepEqual(errors, []);
});

test("the room cannot ask the stage for a hidden round, and a double click or a reload reveals one", async () => {
  const { id } = await play("single_elimination", 16, { hidden: true, table_size: 2 });
  const peek = await (await fetch(`${server.url}/tournaments/${id}/stage?slide=tables-1&game=0`)).text();
  assert.match(peek, /slide-entrants/);
  assert.doesNotMatch(peek, /\/games\//);
  for (const [round, address] of [[1, `/tournaments/${id}/stage`], [2, `/tournaments/${id}`]]) {
    await visit(page, server.url + address);
    // Time stands still for the next round's button, so the second click is always quick.
    const next = page.waitForFunction((id) => {
      const button = document.getElementById(id);
      for (const arming of button?.getAnimations() ?? []) arming.pause();
      return button;
    }, `reveal-${round + 1}`);
    await page.locator(`#reveal-${round}`).click();
    await next;
    const { x, y } = await page.locator(`#reveal-${round + 1}`).boundingBox();
    assert.notEqual(await page.evaluate(([x, y]) => document.elementFromPoint(x + 9, y + 9).localName, [x, y]), "button");
    const form = { csrf: await page.locator("form:has([name=round]) [name=csrf]").inputValue(), do: "reveal", round };
    assert.ok((await page.request.post(server.url + address, { form })).ok());
    await page.reload();
    assert.equal(await revealed(id), round);
  }
});

test("a replayed final has its own heading, and nobody is champion before it", async () => {
  let played;
  for (let seed = 1; !(played?.matches.filter(({ stage }) => stage === "final").length > 1); seed++) {
    played = await play("double_elimination", 2, { hidden: true, seed, bots: [names[2], names[6]] });
  }
  const { id, matches } = played;
  const { page: room } = await openPage(browser);
  await server.api("POST", `/tournaments/${id}/reveal`, { round: matches.at(-2).round });
  await room.goto(`${server.url}/tournaments/${id}`);
  assert.equal(await room.locator(".line.champion, #champions").count(), 0);
  await stage(id);
  assert.equal(await page.locator("[data-fate=again]").count(), 1);
  await press("ArrowRight", "h1:text-is('Final, replayed')");
  await press("r", `#slide-results-${matches.at(-1).round}`);
  await press("ArrowRight", "#slide-podium");
  await room.locator(".line.champion").first().waitFor({ state: "attached" });
  assert.deepEqual(await room.locator(".headings text").allTextContents(), ["Round 1", "Final", "Final, replayed"]);
  await room.context().close();
});

test("each group has its own table", async () => {
  const { id, groups, matches } = await play("groups", 12, { hidden: true, table_size: 2 });
  const round = Math.max(...matches.filter(({ stage }) => stage === "group").map(({ round }) => round));
  await server.api("POST", `/tournaments/${id}/reveal`, { round });
  await stage(id);
  for (const { group, standings, advanced } of groups) {
    assert.deepEqual(await shownNames(`.group:nth-child(${group})`), standings.map(({ bot }) => bot));
    assert.deepEqual(await shownNames(`.group:nth-child(${group}) [data-fate=through]`), advanced);
  }
  await assertReadable("the groups");
});

test("a round that is not played cannot be revealed, and a cancelled tournament is called so", async () => {
  // Far more games than can be played before it is cancelled.
  await server.contest("slow", { settings: { duration: 3600 } });
  for (const name of ["a", "b"]) await server.upload("slow", name, crasher("oops"));
  const { id } = await server.api("POST", "/contests/slow/tournaments", { format: "round_robin", repeats: 1000, hidden: true });
  try {
    await stage(id);
    assert.ok(await page.getByRole("button", { name: "Round 1 is not played yet" }).isDisabled());
    assert.deepEqual(await outOfView(page.locator("progress")), []);
    const form = { csrf: await page.locator("[name=csrf]").inputValue(), do: "reveal", round: 1 };
    const refusal = await page.request.post(page.url(), { form });
    assert.equal(refusal.status(), 409);
    assert.match(await refusal.text(), /round 1 has not been played yet/);
  } finally {
    await server.api("POST", `/tournaments/${id}/cancel`);
  }
  await page.getByText("Cancelled").waitFor();
  for (const address of [page.url(), `${server.url}/tournaments/${id}`]) {
    await page.goto(address);
    assert.equal(await page.locator("[id^=reveal]").count(), 0);
  }
  await page.getByText("This tournament was cancelled").waitFor();
  assert.equal(await revealed(id), 0);
});

test("a long bracket opens with its final in view, and tells long names apart", async () => {
  const { id } = await play("double_elimination", 11);
  for (const screen of [{ width: 1920, height: 1080 }, ...SCREENS]) {
    await page.setViewportSize(screen);
    await visit(page, `${server.url}/tournaments/${id}`);
    const boxes = await page.locator(".bracket .frame").evaluateAll((frames) => frames.map((frame) => frame.getBoundingClientRect().toJSON()));
    const inView = ({ left, right }) => left > 0 && right < screen.width;
    assert.ok(screen.width === 1920 ? boxes.every(inView) : inView(boxes.at(-1)), `${screen.width}`);
    const frame = await page.locator("#bracket .scroll").boundingBox();
    assert.ok(boxes.at(-1).top > frame.y && boxes.at(-1).bottom < frame.y + frame.height && frame.height < screen.height, `${screen.width}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), screen.width);
  }
  assert.equal(new Set(await page.locator(".bracket svg text").allTextContents()).size, 11);
  await page.setViewportSize(SCREENS[0]);
});

test("a disqualified winner is marked on every view, goes last and takes no title, until that is lifted", async () => {
  const { id, standings, matches } = await play("groups", 8, { table_size: 2 });
  const [cheat, second] = standings.map(({ bot }) => bot);
  const rule = (disqualified) => server.api("POST", `/contests/cup/bots/${encodeURIComponent(cheat)}/disqualify`, { disqualified });
  await stage(id);
  await rule(true);
  await page.locator("#champions").getByText(second, { exact: true }).waitFor();
  assert.ok(!(await shownNames()).includes(cheat));

  const final = matches.at(-1);
  const views = [`/matches/${final.match_ids[0]}`, ...["entrants", "groups", `results-${final.round}`, "standings"].map((slide) => `/tournaments/${id}/stage?slide=${slide}`), `/tournaments/${id}`];
  for (const address of views) {
    await visit(page, server.url + address);
    const named = page.locator(".bot:not(.finishers *)", { has: page.getByText(cheat, { exact: true }) });
    assert.deepEqual(new Set(await named.evaluateAll((bots) => bots.map((bot) => bot.querySelector(".tag")?.textContent))), new Set(["disqualified"]), address);
    assert.equal(await page.locator(":is([data-fate], .first, :has(> [data-rank])):has(.tag.bad):not(.finishers *)").count(), 0, address);
    if (/results|standings/.test(address)) assert.equal((await shownNames()).at(-1), cheat);
    if (/results/.test(address)) await assertReadable("a disqualified bot");
  }
  assert.equal((await shownNames("#standings")).at(-1), cheat);
  assert.deepEqual(await shownNames("#champions"), [second]);
  assert.equal(await page.locator(".bracket .disqualified").count(), matches.filter(({ stage, bots }) => stage !== "group" && bots.includes(cheat)).length);

  await rule(false);
  await page.locator("#champions").getByText(cheat, { exact: true }).waitFor();
});
