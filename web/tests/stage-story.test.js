// What the stage and a tournament's pages lead a room to believe.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { house } from "./support/bots.js";
import { accessibilityFindings, launch, openPage } from "./support/browser.js";
import { SCREENS, findLegibleText, outOfView, settled } from "./support/measure.js";
import { visit } from "./support/scene.js";
import { Server } from "./support/server.js";

const server = new Server();
const PHONE = { width: 390, height: 720 };
const names = ["red", "tan"].flatMap((colour) => [1, 2, 3, 4, 5, 6].map((number) => `COMPUTER SCIENCE ${colour} working group ${number}`));
let browser, presenter, room;

before(async () => {
  await server.start();
  await server.signUp("organiser", { admin: true });
  await server.contest("cup", { settings: { duration: 8, fuel: 100_000 } });
  for (const name of names) await server.upload("cup", name, house("early-chance"));
  browser = await launch();
  const options = { viewport: SCREENS[0], reducedMotion: "reduce" };
  [{ page: presenter }, { page: room }] = [await openPage(browser, options), await openPage(browser, options)];
  await server.signIn(presenter, "organiser");
  await room.clock.install();
});
after(() => Promise.all([browser?.close(), server.remove()]));

const play = (format, size, more) => server.tournament("cup", { format, bots: names.slice(0, size), table_size: 2, games_per_match: 1, seed: 1, ...more });
const stage = (page, id, query = "") => visit(page, `${server.url}/tournaments/${id}/stage${query}`);
const reveal = (id, round) => server.api("POST", `/tournaments/${id}/reveal`, { round });
const gamesOf = async (table) => Promise.all(table.match_ids.map(async (id) => (await server.api("GET", `/matches/${id}`)).games));
const winnerOf = ({ seats, winner }) => seats.find(({ seat }) => seat === winner)?.bot;

async function press(page, key, shown) {
  await page.keyboard.press(key);
  await page.locator(shown).waitFor();
}

/** The game that the stage plays for a table, and what it calls it. */
async function shownGame(id, { round, position }) {
  const page = await (await fetch(`${server.url}/tournaments/${id}/stage?slide=results-${round}&game=${position}`)).text();
  return { game: await server.api("GET", page.match(/frames="(.*?)\/frames"/)[1]), cue: page.match(/class="cue">(.*?)</)[1] };
}

test("the deciding game is one that the table's winner won, whichever seed it was on", async () => {
  const { id, matches } = await play("round_robin", 8, { repeats: 3 });
  const upsets = [];
  for (const table of matches) {
    const [seeds, { game, cue }] = [await gamesOf(table), await shownGame(id, table)];
    const won = (each) => winnerOf(each) === table.bots[0];
    assert.equal(won(game), seeds.flat().some(won));
    assert.equal(cue === "The deciding game", won(game) && table.results[1].rank > 1, cue);
    if (won(game) && !seeds.at(-1).some(won)) upsets.push(table);
  }
  assert.ok(upsets.length > 0, "some winner lost on its table's last seed");
});

test("a level table's game is not called deciding", async () => {
  await server.contest("level", { settings: { duration: 3 } });
  for (const name of ["a", "b"]) await server.upload("level", name, house("idle"));
  const { id, matches } = await server.tournament("level", { format: "single_elimination", table_size: 2, seed: 1 });
  assert.ok(matches[0].decided_by_lot);
  assert.equal((await shownGame(id, matches[0])).cue, "One of the table’s games");
  await room.goto(`${server.url}/matches/${matches[0].match_ids[0]}`);
  assert.deepEqual(await room.locator("section:has(.tag.hot:text-is('tie-break')) h3").allTextContents(), ["Seed 2", "Seed 3", "Seed 4"]);
});

test("a match's page has the games of every seed under the table's result, ten seeds at a time", async () => {
  const listed = () => room.locator(".games tbody tr").evaluateAll((rows) => rows.map((row) => Number(row.id.slice(5))));
  for (const repeats of [3, 13]) {
    const [table] = (await play("single_elimination", 2, { repeats })).matches;
    const all = (await gamesOf(table)).flat().map(({ id }) => id);
    await room.goto(`${server.url}/matches/${table.match_ids[1]}`);
    await room.getByText(`${table.bots[0]} wins the table`).waitFor();
    assert.deepEqual(await listed(), all.slice(0, 10));
    assert.deepEqual(await accessibilityFindings(room), []);
    if (repeats < 10) continue;
    await room.getByRole("link", { name: `11–${all.length}` }).click();
    await room.locator("#seed-11").waitFor();
    assert.deepEqual(await listed(), all.slice(10));
  }
});

test("R stops on the round's own results in every format, and a following screen shows them before it goes on", async () => {
  for (const [format, size, next] of [["swiss", 4, "standings"], ["groups", 8, "groups"], ["single_elimination", 2, "podium"]]) {
    const { id } = await play(format, size, { hidden: true });
    await Promise.all([stage(presenter, id), stage(room, id)]);
    await press(presenter, "ArrowRight", "#slide-tables-1");
    await press(presenter, "r", "#slide-results-1 .points >> nth=0");
    await room.locator("#slide-results-1").waitFor();
    assert.equal(room.url(), `${server.url}/tournaments/${id}/stage`);
    await room.clock.runFor(8000);
    await room.locator(`#slide-${next}`).waitFor();
    await press(presenter, "ArrowRight", `#slide-${next}`);
  }
});

test("a screen that plays a game during a reveal is told, and follows again; one left on a slide is told too", async () => {
  const { id } = await play("single_elimination", 12, { hidden: true });
  await reveal(id, 1);
  await stage(room, id);
  const sign = room.getByRole("link", { name: "Latest results" });
  assert.equal(await sign.count(), 0);
  await press(room, "Enter", "stallmanite-viewer[data-state=ready]");
  const watched = await room.locator("stallmanite-viewer").getAttribute("frames");
  await reveal(id, 2);
  await sign.waitFor();
  assert.equal(await room.locator("stallmanite-viewer").getAttribute("frames"), watched);
  await press(room, "Enter", "#slide-results-2");
  await reveal(id, 3);
  await room.locator("#slide-results-3").waitFor();

  await press(room, "ArrowLeft", "#slide-tables-3");
  for (const screen of [...SCREENS, PHONE]) {
    await room.setViewportSize(screen);
    await settled(room);
    assert.deepEqual(await outOfView(sign), []);
  }
  await room.setViewportSize(SCREENS[0]);
  await sign.click();
  await room.locator("#slide-results-3").waitFor();
  assert.equal(await sign.count(), 0);
});

test("a short game is played slowly and a long one fast", async () => {
  await server.contest("four", { game: "connect-four", settings: {}, house_bots: true });
  await server.contest("long", { settings: {} });
  for (const name of ["a", "b"]) await server.upload("long", name, house("idle"));
  for (const [slug, speed] of [["four", "0.5"], ["long", "4"]]) {
    const { id, matches } = await server.tournament(slug, { format: "round_robin", table_size: 2, games_per_match: 1, seed: 1 });
    await stage(presenter, id, `?slide=results-${matches[0].round}&game=${matches[0].position}`);
    assert.equal(await presenter.getByLabel("Speed").inputValue(), speed, slug);
  }
});

test("a final that may be played again says so, before and after, on every page", async () => {
  let played;
  for (let seed = 1; played?.matches.length !== 3; seed++) played = await play("double_elimination", 2, { hidden: true, seed });
  const { id, matches: [opening, first, second] } = played;
  await reveal(id, opening.round);
  await stage(presenter, id, `?slide=tables-${first.round}`);
  assert.match(await presenter.locator(".sequel").textContent(), new RegExp(`^If ${opening.bots[1]} wins`));
  await press(presenter, "r", `#slide-results-${first.round}`);
  const again = "Each has now lost once, so the final is played again.";
  assert.deepEqual(await outOfView(presenter.getByText(again)), []);
  await room.goto(`${server.url}/matches/${first.match_ids[0]}`);
  await room.getByText(again).waitFor();
  await room.goto(`${server.url}/tournaments/${id}`);
  await room.locator(".bracket").getByText("to be played again").waitFor();
  for (const [key, slide] of [["ArrowRight", "tables"], ["r", "results"]]) {
    await press(presenter, key, `#slide-${slide}-${second.round}`);
    assert.equal(await presenter.locator(".sequel").count(), 0);
  }
});

test("names that differ only in their middle or end read differently on every card and scoreboard", async () => {
  const legible = (selector) => room.locator(selector).evaluateAll(findLegibleText);
  const [groups, league] = [await play("groups", 12), await play("round_robin", 12, { table_size: 4 })];
  const table = [0, 1, 6, 7].map((index) => names[index]);
  const { id: small, matches: [four] } = await play("round_robin", 4, { bots: table, table_size: 4 });
  const [[game]] = await gamesOf(four);
  await room.addInitScript(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.painted = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
      if (text.startsWith("COMP")) window.painted.add(text);
      fillText.call(this, text, ...rest);
    };
  });
  for (const screen of [SCREENS[0], SCREENS[2], PHONE]) {
    await room.setViewportSize(screen);
    for (const [{ id }, selector] of [[groups, "#groups bdi, #tables bdi"], [league, "#cross-table bdi"]]) {
      await visit(room, `${server.url}/tournaments/${id}`);
      assert.deepEqual(new Set(await legible(selector)), new Set(names.map((name) => name.replaceAll(" ", ""))), selector);
    }
    for (const address of [`/games/${game.id}`, `/tournaments/${small}/stage?slide=results-1&game=0`]) {
      await visit(room, server.url + address);
      await settled(room);
      const read = await legible(".scoreboard bdi");
      assert.equal(new Set(read).size, 4, `${address} at ${screen.width}: ${read}`);
      const painted = await room.evaluate(() => [...window.painted]);
      assert.deepEqual(new Set(painted.map((name) => name.match(/(red|tan).*(\d)$/)?.slice(1).join())), new Set(["red,1", "red,2", "tan,1", "tan,2"]), `${painted}`);
    }
  }
  await room.setViewportSize(SCREENS[0]);
});

test("a double elimination opens with its rounds' headings in view, and no name cut or like another", async () => {
  const { id } = await play("double_elimination", 12);
  for (const screen of [...SCREENS, PHONE]) {
    await room.setViewportSize(screen);
    await visit(room, `${server.url}/tournaments/${id}#bracket`);
    const heading = room.locator(".bracket.headings text").last();
    assert.match(await heading.textContent(), /^Final/);
    assert.deepEqual(await outOfView(heading), [], `${screen.width}x${screen.height}`);
  }
  await room.setViewportSize(SCREENS[0]);
  const rows = room.locator(".bracket svg text");
  assert.equal(new Set(await rows.allTextContents()).size, names.length);
  const cut = (texts) => texts.filter((text) => text.getComputedTextLength() > text.parentNode.width.baseVal.value).map((text) => text.textContent);
  assert.deepEqual(await rows.evaluateAll(cut), []);
});

test("a hidden tournament tells the room what is revealed, and only staff how far it has come", async () => {
  await server.contest("veiled", { settings: { duration: 3 } });
  for (const name of ["a", "b", "c"]) await server.upload("veiled", name, house("idle"));
  const { id, games_done } = await server.tournament("veiled", { format: "round_robin", hidden: true });
  for (const address of [`/tournaments/${id}`, "/contests/veiled/tournaments", "/contests/veiled"]) {
    await Promise.all([room, presenter].map((page) => page.goto(server.url + address)));
    const [seen, whole] = await Promise.all([room, presenter].map((page) => page.locator("main").innerText()));
    assert.match(seen, /Hidden.*No round is revealed yet/s, address);
    assert.doesNotMatch(seen, /Finished|\d+ of \d+ games/, address);
    assert.match(whole, new RegExp(`Finished.*${games_done} of ${games_done} games`, "s"), address);
  }
});
