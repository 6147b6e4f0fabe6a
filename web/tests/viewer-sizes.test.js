// A game's page on real screens, as its bot's owner sees it.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { crasher, house } from "./support/bots.js";
import { launch, openPage } from "./support/browser.js";
import { SCREENS, outOfView, settled } from "./support/measure.js";
import { visit } from "./support/scene.js";
import { PASSWORD, Server, until } from "./support/server.js";

const server = new Server();
const games = {};
let browser;

async function challenge(slug, bots, seed, token) {
  const { id } = await server.api("POST", `/contests/${slug}/challenges`, { bots, seed }, token);
  const played = await until("a challenge", async () => (await server.api("GET", `/matches/${id}`)).games[0]);
  return { ...played, address: `${server.url}/games/${played.id}` };
}

before(async () => {
  await server.start();
  const token = await server.signUp("player");
  await server.contest("belts", { settings: { duration: 6, fuel: 100_000 } });
  await server.contest("europe", { game: "diplomacy", settings: { last_year: 1901 } });
  await server.upload("belts", "mine", crasher("oops"), token);
  await server.upload("europe", "mine", house("random", "diplomacy"), token);
  for (const name of ["a", "b", "c"]) await server.upload("belts", name, house("idle"));
  await server.upload("europe", "a", house("random", "diplomacy"));
  games.conveyor = await challenge("belts", ["mine", "a", "b", "c"], 1, token);
  games.diplomacy = await challenge("europe", ["mine", "a"], 1, token);
  games.tied = await challenge("belts", ["a", "b", "c"], 2);
  browser = await launch();
});
after(() => Promise.all([browser?.close(), server.remove()]));

/** Notes what is written on any canvas, with its size on the screen. */
function spyOnLettering() {
  const { fillText } = CanvasRenderingContext2D.prototype;
  window.lettering = {};
  CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
    window.lettering[text] = parseFloat(this.font.match(/[\d.]+px/)) * this.getTransform().a;
    fillText.call(this, text, ...rest);
  };
}

for (const game of ["conveyor", "diplomacy"]) {
  test(`the ${game} board, controls, scores and log are all in view, in full screen too`, async () => {
    const { page, errors } = await openPage(browser, { reducedMotion: "reduce" });
    await page.addInitScript(spyOnLettering);
    await server.signIn(page, "player");
    const shown = `.screen .board, .controls > *, [data-seat]${game === "diplomacy" ? ", .orders .scrolls" : ""}`;
    for (const screen of SCREENS) {
      const where = JSON.stringify(screen);
      await page.setViewportSize(screen);
      await visit(page, games[game].address);
      await page.locator(".log").waitFor();
      await settled(page);
      assert.deepEqual(await outOfView(page.locator(`${shown}, .log`)), [], where);
      const board = await page.locator(".screen .board").boundingBox();
      assert.ok(board.height > 0.65 * screen.height, `${where}: the board is ${board.height} high`);
      if (game === "diplomacy") {
        const ordered = (await page.locator(".orders code").allTextContents()).join(" ").match(/\b(?!VIA)[A-Z]{3}\b/g);
        const sizes = await page.evaluate(() => window.lettering);
        assert.deepEqual(ordered.filter((code) => !(sizes[code] >= 8.9)), [], where);
      }
      await page.keyboard.press("f");
      await page.waitForFunction(() => document.fullscreenElement);
      await settled(page);
      assert.deepEqual(await outOfView(page.locator(shown)), [], `${where}, full screen`);
      await page.evaluate(() => document.exitFullscreen());
    }
    assert.deepEqual(errors, []);
    await page.context().close();
  });
}

test("the turn survives a change of theme or language, and signing in", async () => {
  const { page } = await openPage(browser, { reducedMotion: "reduce" });
  await visit(page, games.conveyor.address);
  const scrubber = page.locator("input[type=range]");
  await scrubber.fill("9");
  await page.getByRole("button", { name: "Dark" }).click();
  await page.locator("html[data-theme=dark]").getByText("Turn 9 /").waitFor();
  await scrubber.fill("11");
  await page.getByRole("link", { name: "Sign in" }).click();
  await page.fill("[name=login]", "player");
  await page.fill("[name=password]", PASSWORD);
  await page.press("[name=password]", "Enter");
  await page.getByText("Turn 11 /").waitFor();
  await page.getByRole("button", { name: "Français" }).click();
  await page.getByText("Tour 11 /").waitFor();
  // The page and the viewer have one word for it.
  assert.match(await page.locator("#result .tag").textContent(), new RegExp(`^${await page.locator(".flag.lost").textContent()} ×`));
  await page.context().close();
});

test("a result that the scores do not explain names the sudden death, and the rules explain the symbols", async () => {
  const { page } = await openPage(browser, { reducedMotion: "reduce" });
  const { tiebreak, winner, seats, address, match_id } = games.tied;
  assert.ok(tiebreak && winner);
  await visit(page, address);
  await page.getByText(`${seats.find(({ rank }) => rank === 1).bot} won the sudden death`).waitFor();
  await page.getByRole("button", { name: "Symbols and shortcuts" }).click();
  await page.getByRole("dialog").getByText("A dropped packet.").waitFor();
  await page.goto(`${server.url}/matches/${match_id}`);
  await page.locator(`#game-${games.tied.id}`).getByText("sudden death").waitFor();
  await page.goto(`${server.url}/rules/diplomacy`);
  await page.locator("#legend").getByText("F NTH C A LON - BEL").waitFor();
  await page.context().close();
});
