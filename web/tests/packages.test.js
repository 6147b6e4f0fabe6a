// An organiser's own game, from its zip to a proved final.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";

import { accessibilityFindings, binary, launch, openPage, root } from "./support/browser.js";
import { LAPTOP, openEditor, ran, run, write } from "./support/editor.js";
import { Server, until } from "./support/server.js";

const server = new Server();
const folder = mkdtempSync(path.join(tmpdir(), "stallmanite-package-"));
const inFolder = (file) => path.join(folder, file);
let browser;

function stallmanite(args, environment = {}) {
  const ran = spawnSync(binary, args, { cwd: folder, env: { ...server.environment, ...environment }, encoding: "utf8" });
  assert.equal(ran.status, 0, ran.stderr);
  return ran.stdout;
}

function edit(file, old, text) {
  writeFileSync(inFolder(file), readFileSync(inFolder(file), "utf8").replace(old, text));
}

before(async () => {
  await server.start();
  await server.signUp("teacher", { admin: true });
  browser = await launch();
  cpSync(path.join(root, "games/liars-dice"), inFolder("bluff"), { recursive: true });
  edit("bluff/game.toml", /name = .*\ntitle = .*/, 'name = "bluff"\ntitle = "Bluff"');
});
after(async () => {
  await Promise.all([browser?.close(), server.remove()]);
  rmSync(folder, { recursive: true });
});

test("a faulty game is refused with its line, and a sound one gets a contest", async () => {
  const { page } = await openPage(browser, LAPTOP);
  await server.signIn(page, "teacher");
  await page.goto(`${server.url}/admin/games`);
  assert.equal(await page.locator("article.card .tag", { hasText: "Example" }).count(), 3);
  const upload = async (game) => {
    stallmanite(["game", "pack", game]);
    await page.setInputFiles("[name=package]", inFolder(`${game}.zip`));
    await page.getByRole("button", { name: "Check and upload" }).click();
  };
  stallmanite(["game", "new", "stones", "--lang", "javascript"]);
  edit("stones/game.js", "actions[seat];", "actions[seat].valueOf();");
  await upload("stones");
  assert.match(await page.textContent("#problem"), /game\.js:24: TypeError/);
  assert.match(await page.textContent("#faults"), /Seed \d+/);
  assert.deepEqual(await accessibilityFindings(page), []);

  await upload("bluff");
  await page.locator("#game-bluff").getByRole("link", { name: "New contest" }).click();
  await page.fill("[name=name]", "The bluff cup");
  await page.fill("[name=slug]", "cup");
  await page.uncheck("[name=ladder]");
  await page.getByText("Game settings").click();
  await page.getByLabel("Wild ones").selectOption("No");
  await page.getByLabel("Dice", { exact: true }).fill("9");
  await page.press("[name=slug]", "Enter");
  assert.match(await page.textContent("#problem"), /Dice.*from 1 to 6/s);
  await page.getByLabel("Dice", { exact: true }).fill("3");
  await page.press("[name=slug]", "Enter");
  await page.waitForURL("**/contests/cup");
  const { settings } = await server.api("GET", "/contests/cup");
  assert.deepEqual([settings.dice, settings.wild_ones], [3, false]);
});

test("bots in four languages play a double elimination, which is scrubbed and then proved elsewhere", async () => {
  const bots = ["py", "js", "cpp", "rs"];
  for (const extension of bots) {
    const form = new FormData();
    form.set("name", extension);
    form.set("file", new Blob([readFileSync(inFolder(`bluff/starters/bot.${extension}`))]), `bot.${extension}`);
    await server.api("POST", "/contests/cup/bots", form, await server.signUp(`in-${extension}`));
  }
  await until("four hand-ins", async () => (await server.api("GET", "/contests/cup")).bots === 6, 600_000);
  const { id, standings } = await server.tournament("cup", { format: "double_elimination", seed: 1 });
  assert.deepEqual(standings.map(({ bot }) => bot).sort(), bots.toSorted());
  const { items: games } = await server.api("GET", `/tournaments/${id}/games?limit=1000`);
  assert.ok(games.every(({ seats }) => seats.every((seat) => seat.lost_turns === 0)));
  const final = games.at(-1);

  const { page, errors } = await openPage(browser, { ...LAPTOP, reducedMotion: "reduce" });
  await page.goto(`${server.url}/games/${final.id}`);
  await page.locator("stallmanite-viewer[data-state=ready]").waitFor();
  const [scrubber, board] = [page.locator("input[type=range]"), page.locator(".board canvas")];
  const pictures = new Set();
  for (const frame of ["0", "3", await scrubber.getAttribute("max")]) {
    await scrubber.fill(frame);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    pictures.add(await board.evaluate((canvas) => canvas.toDataURL()));
  }
  assert.equal(pictures.size, 3);
  assert.deepEqual((await page.locator("[data-seat] [data-score]").allTextContents()).map(Number), final.seats.map(({ score }) => score));
  assert.deepEqual([await accessibilityFindings(page), errors], [[], []]);

  await server.api("POST", "/contests/cup/publish", { bots: final.seats.map(({ bot }) => bot) });
  const save = async (route, file) => {
    writeFileSync(inFolder(file), Buffer.from(await (await fetch(`${server.url}/api/v1${route}`)).arrayBuffer()));
    return file;
  };
  const modules = await Promise.all(final.seats.map(({ bot }) => save(`/contests/cup/bots/${bot}/versions/1/module`, `${bot}.wasm`)));
  const [replay, game] = [await save(`/games/${final.id}/replay`, "final.replay"), await save("/game-packages/bluff/download", "fetched.zip")];
  const elsewhere = { STALLMANITE_CACHE_DIR: inFolder("cache"), XDG_CONFIG_HOME: inFolder("config") };
  const proof = JSON.parse(stallmanite(["verify", replay, ...modules, "--game", game, "--json"], elsewhere));
  assert.deepEqual([proof.checked, proof.outcome.winner], ["bots", final.winner]);
});

test("the editor opens on an example's own starter and rules, and counts its fuel", async () => {
  await server.contest("four", { game: "connect-four", settings: {}, house_bots: true });
  await server.signUp("ada");
  const { page, errors } = await openPage(browser, { ...LAPTOP, reducedMotion: "reduce" });
  assert.equal(await openEditor(page, server, "ada", "/contests/four/editor"), "finished");
  assert.match(await page.textContent(".cm-content"), /view\["open"\]/);
  assert.match(await page.textContent("#own-rules"), /column/);
  assert.match(await page.textContent("#api"), /Packaged games/);
  assert.doesNotMatch(await page.textContent("#api"), /move_beam|legal_orders/);

  await write(page, 'def think():\n    return sum(range(5000))\n\ndef play(view):\n    think()\n    return view["open"][0]');
  assert.equal(await run(page), "finished");
  await page.getByRole("tab", { name: "Fuel" }).click();
  await page.getByRole("button", { name: "Run and count the fuel" }).click();
  await page.locator("#profile-table tbody tr").first().waitFor();
  assert.equal(await page.locator("#profile-table tbody th").first().textContent(), "think (bot.py:1)");
  assert.deepEqual(await accessibilityFindings(page), []);
  await page.click("#tab-game");
  assert.deepEqual([await ran(page), errors], ["finished", []]);
});
