// A contestant's slips, and the words that answer them.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { crasher, house } from "./support/bots.js";
import { launch, openPage } from "./support/browser.js";
import { SCREENS, outOfView } from "./support/measure.js";
import { Server, until } from "./support/server.js";

const server = new Server();
let browser, page, admin, token;

before(async () => {
  await server.start();
  token = await server.signUp("player");
  await server.signUp("organiser", { admin: true });
  browser = await launch();
  [{ page }, { page: admin }] = [await openPage(browser, { viewport: SCREENS[3] }), await openPage(browser)];
  await server.signIn(page, "player");
  await server.signIn(admin, "organiser");
});
after(() => Promise.all([browser?.close(), server.remove()]));

const choose = (field, name, buffer) => page.setInputFiles(`[name=${field}]`, { name, mimeType: "application/octet-stream", buffer });
const press = (name, on = page) => on.getByRole("button", { name, exact: true }).click();
const nameField = () => page.locator("[name=name]");
const bot = (slug, name) => server.api("GET", `/contests/${slug}/bots/${encodeURIComponent(name)}`);

test("a refusal comes into view, in place of the good news, and the retry has its source", async () => {
  await server.contest("retry");
  await server.upload("retry", "mine", house("idle"), token);
  await page.goto(`${server.url}/contests/retry`);
  await page.locator("#upload summary").click();
  await choose("source", "bot.cpp", Buffer.from("// mine"));
  await choose("file", "mine.wasm", Buffer.from("\0asm and then nonsense"));
  await press("Upload");
  const refusal = page.locator("#upload .notice.bad");
  await refusal.waitFor();
  assert.deepEqual(await outOfView(refusal), []);
  assert.ok(await page.getByText("passed the checks").isHidden());

  await choose("file", "mine.wasm", house("save-all"));
  await press("Upload");
  await page.getByText("Version 2 passed the checks").waitFor();
  assert.ok((await bot("retry", "mine")).versions[1].has_source);
  assert.equal(await page.locator("[name=source]").inputValue(), "");
});

test("the name follows the file until it is typed, and a second file is a second bot", async () => {
  await server.contest("names", { bots_per_user: 3 });
  await page.goto(`${server.url}/contests/names`);
  await choose("file", "ia_user.h", Buffer.from("#pragma once"));
  for (const [file, name, says, version] of [
    ["my-bot (1).wasm", "my-bot", "a new bot", 1],
    ["[other].wasm", "other", "a new bot", 1],
    ["my-bot(2).wasm", "my-bot", "a new version", 2],
  ]) {
    await choose("file", file, house("idle"));
    await until(`the name ${name}`, async () => (await nameField().inputValue()) === name);
    await page.getByText(`This will be ${says}`).waitFor();
    await press("Upload");
    await page.locator(".own", { hasText: name }).getByText(`Version ${version} passed`).waitFor();
  }
  await page.goto(`${server.url}/contests/names`);
  assert.equal(await nameField().inputValue(), "");
  await nameField().fill("typed");
  await choose("file", "third.wasm", house("idle"));
  assert.equal(await nameField().inputValue(), "typed");

  const multipart = { csrf: await page.locator("#upload-form [name=csrf]").inputValue(), file: { name: "[third] (3).wasm", mimeType: "application/wasm", buffer: house("idle") } };
  await page.request.post(`${server.url}/contests/names/upload`, { multipart });
  await page.locator(".own").getByRole("link", { name: "third", exact: true }).waitFor();
});

test("a renamed bot keeps its games, whose lost turns are listed and linked", async () => {
  await server.contest("games");
  await server.upload("games", "ia_user", crasher("oops"), token);
  for (const name of ["rival", "third"]) await server.upload("games", name, house("save-all"));
  const { id } = await server.tournament("games", { format: "round_robin" });
  const games = async () => (await server.api("GET", `/tournaments/${id}/games`, undefined, token)).items;
  const before = await games();

  await page.goto(`${server.url}/contests/games/bots/ia_user`);
  await page.locator("#rename summary").click();
  await nameField().fill("RIVAL");
  await press("Rename it");
  await page.getByText("belongs to someone else's bot").waitFor();
  await nameField().fill("Élan");
  await press("Rename it");
  await page.getByText("The bot is renamed").waitFor();
  assert.deepEqual(await games(), JSON.parse(JSON.stringify(before).replaceAll('"ia_user"', '"Élan"')));
  for (const { seats } of before) assert.deepEqual(seats.map(({ owner }) => owner === "player"), seats.map(({ lost_turns }) => lost_turns > 0));
  await assert.rejects(server.api("POST", "/contests/games/bots/rival/rename", { name: "mine now" }, token), /403/);

  assert.match(await page.locator(".finishers li", { hasText: "Élan" }).first().textContent(), /v1.*Crash × \d+/s);
  await page.getByRole("link", { name: "Watch such a game" }).click();
  await page.locator("#result tr", { hasText: "Élan" }).getByText("Crash ×").waitFor();

  // The newcomer has the prior, which lies between the others' ratings.
  await server.upload("games", "newcomer", house("idle"));
  await page.goto(`${server.url}/contests/games`);
  const ranks = await page.locator("#leaderboard .rank").allTextContents();
  assert.equal(ranks.pop(), "–");
  assert.deepEqual(ranks, ranks.map((rank) => `${ranks.indexOf(rank) + 1}`), "only a tie skips a rank");
});

test("the way back from a broken version is to the one that was playing", async () => {
  await server.contest("back");
  for (const module of ["idle", "save-all"]) await server.upload("back", "mine", house(module), token);
  await server.api("POST", "/contests/back/bots/mine/activate", { version: 1 }, token);
  for (const line of ["oops", "again"]) await server.upload("back", "mine", crasher(line), token);
  await until("the trials", async () => (await bot("back", "mine")).versions.slice(2).every(({ trial }) => trial.warning));
  await page.goto(`${server.url}/contests/back`);
  assert.equal((await page.locator(".trial button").textContent()).trim(), "Go back to version 1");
});

test("an open page takes the code before the opening, and follows the opening and the deadline", async () => {
  const soon = () => new Date(Date.now() + 4000).toISOString();
  await server.contest("timed", { join_code: "sesame", opens_at: "2099-01-01T00:00:00Z" });
  await page.goto(`${server.url}/contests/timed`);
  await page.getByLabel("Join code").fill("sesame");
  await press("Join the contest");
  await page.locator(".flash .good").waitFor();
  assert.equal(await page.locator("#upload-form").count(), 0);
  await server.api("PATCH", "/contests/timed", { opens_at: soon() });
  for (const version of [1, 2]) {
    await choose("file", "mine.wasm", house("idle"));
    await press("Upload");
    await page.getByText(`Version ${version} passed`).waitFor();
  }
  const other = await page.context().newPage();
  await other.goto(`${server.url}/contests/timed/bots/mine`);
  await other.getByRole("button", { name: "Make active" }).waitFor();
  await server.api("PATCH", "/contests/timed", { deadline: soon() });
  await other.getByRole("button", { name: "Make active" }).waitFor({ state: "detached" });
  assert.equal(await other.locator("#rename, a[href$='#upload']").count(), 0);
  await other.close();
  await page.locator("#upload-form").waitFor({ state: "detached" });
});

test("refusals speak of what the visitor can see", async () => {
  await server.contest("words", { uploads_per_day: 1 });
  await server.upload("words", "mine", house("idle"), token);
  await page.goto(`${server.url}/contests/words`);
  await choose("file", "mine.wasm", house("idle"));
  await press("Upload");
  await page.getByText("Try again in 24 hours").waitFor();

  await page.goto(`${server.url}/contests/words/games?after=nonsense`);
  assert.equal((await page.locator("#problem").textContent()).trim(), "This address is mistyped or out of date.");

  await page.goto(`${server.url}/contests/words/bots/mine`);
  await page.getByText("More options").click();
  await page.getByLabel("Seed").fill("1,5");
  await page.locator("[value=challenge]").click();
  await page.getByText("Check the field “Seed”").waitFor();
  assert.ok(await page.getByLabel("Seed").isVisible());

  await admin.goto(`${server.url}/admin/contests/words`);
  const quota = admin.getByLabel("Uploads per day");
  await admin.locator("details", { has: quota }).locator("summary").click();
  await quota.fill("");
  await press("Save", admin);
  await admin.getByText("cannot be empty").waitFor();
  await quota.fill("1,000");
  await press("Save", admin);
  await admin.getByText("Saved.").waitFor();
  assert.equal((await server.api("GET", "/contests/words")).uploads_per_day, 1000);
});

test("a tab from before signing in can still change language, and calls a tournament by its name", async () => {
  await server.contest("named");
  for (const name of ["a", "b"]) await server.upload("named", name, house("idle"));
  const { matches } = await server.tournament("named", { format: "round_robin", name: "Coupe de Noël" });
  const { page: old } = await openPage(browser);
  await old.goto(`${server.url}/matches/${matches[0].match_ids[0]}`);
  await server.signIn(await old.context().newPage(), "player");
  await press("Français", old);
  await old.locator("html[lang=fr]").getByRole("link", { name: "Coupe de Noël" }).waitFor();
  await old.context().close();
});
