// The editor and the bots that are in the contest: one's own, and the others'.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { house } from "./support/bots.js";
import { launch, openPage } from "./support/browser.js";
import { LAPTOP, code, openDraft, openEditor, openVersions, ran, run, saved, submit, write } from "./support/editor.js";
import { Server } from "./support/server.js";

const SOUND = "def play():\n    pass\n";
const EDITOR = "/contests/cup/editor";
const server = new Server();
let browser;
before(async () => {
  await server.start();
  await server.contest("cup", { ladder: true, ladder_games: 1 });
  browser = await launch();
});
after(() => Promise.all([browser?.close(), server.remove()]));

const open = (...more) => openDraft(browser, server, ...more);
const bot = (name) => server.api("GET", `/contests/cup/bots/${name}`);
const rename = (from, name) => server.api("POST", `/contests/cup/bots/${from}/rename`, { name });

function upload(token, name, file, text) {
  const form = new FormData();
  form.set("name", name);
  form.set("file", new Blob([text]), file);
  return server.api("POST", "/contests/cup/bots", form, token);
}

async function visit(login) {
  const { page } = await openPage(browser, { ...LAPTOP, reducedMotion: "reduce" });
  await openEditor(page, server, login, EDITOR);
  return page;
}

test("Submit shows the trial, and offers the version before one that crashes", async () => {
  const { page } = await open("crasher", { "bot.py": SOUND });
  assert.equal(await submit(page), "Version 1 of crasher is in the contest.");
  assert.match(await page.textContent("#notice-submit.good"), /Trial game: score \d+, rank 1\. No turn was lost/);

  await write(page, "def play():\n    1 / 0\n");
  assert.match(await submit(page), /^Version 2 of crasher lost nearly all its turns, so it is benched/);
  assert.match(await page.textContent("#notice-submit.bad"), /Turns lost: 80 of 80 \(Crash × 80\)/);
  const { trial } = (await bot("crasher")).versions[1];
  assert.equal(await page.getByRole("link", { name: "Watch the trial" }).getAttribute("href"), `/games/${trial.game_id}`);
  await page.getByRole("button", { name: "Go back to version 1" }).click();
  await page.getByText("Version 1 of crasher plays again.").waitFor();
  assert.equal((await bot("crasher")).version, 1);
  assert.match(await code(page), /1 \/ 0/);
  await openVersions(page);
  assert.match(await page.textContent("#version-list"), /version 2Benched.*version 1Active/);
  await page.context().close();
});

test("it opens on the bot that was uploaded, also for someone who had looked at the starter", async () => {
  const { page, token } = await open("uploader", {});
  const mine = "export function play() {} // mine\n";
  await upload(token, "Mine", "mine.js", mine);
  await page.goto(server.url + EDITOR);
  assert.equal(await ran(page), "finished");
  assert.deepEqual([await page.inputValue("#language"), await code(page)], ["javascript", mine]);
  assert.equal(await submit(page), "Version 2 of Mine is in the contest.");

  await page.selectOption("#language", "python");
  await page.click("#submit");
  assert.equal(await page.inputValue("#ask-text"), "");
  assert.match(await page.textContent("#ask-hint"), /still the starter.*Mine/);
  await page.fill("#ask-text", "mine");
  assert.match(await page.textContent("#ask-hint"), /new version of Mine, and plays in place of version 2/);
  await page.context().close();
});

test("a saved draft that is still the starter gives way to an upload", async () => {
  const { page, token } = await open("poked", {});
  await page.keyboard.type("x");
  await saved(page);
  await page.keyboard.press("Backspace");
  await saved(page);
  await upload(token, "poked", "bot.py", SOUND);
  await page.reload();
  await ran(page);
  assert.equal(await code(page), SOUND);
  await page.context().close();
});

test("a version that was uploaded after the draft was saved is offered, and replaces nothing unasked", async () => {
  const { page, token } = await open("behind", { "bot.py": `${SOUND}# draft\n` });
  await upload(token, "behind", "bot.py", `${SOUND}# upload\n`);
  await page.reload();
  await page.getByText("behind, version 1 was handed in after this draft").waitFor();
  assert.match(await code(page), /# draft/);
  await page.getByRole("button", { name: "Work on that version" }).click();
  assert.match(await code(page), /# upload/);
  await saved(page);
  await page.reload();
  await ran(page);
  assert.equal(await page.locator("#notices .notice").count(), 0);
  await page.context().close();
});

test("someone whose bot is a ready module is told why they see the starter", async () => {
  await server.upload("cup", "Ready", house("idle"), await server.signUp("module"));
  const page = await visit("module");
  assert.match(await page.textContent("#notices"), /This is the starter, since Ready/);
  await page.click("#submit");
  assert.equal(await page.inputValue("#ask-text"), "");
  await page.context().close();
});

test("Versions and Submit follow a rename", async () => {
  const { page } = await open("renamed", { "bot.py": SOUND });
  await submit(page);
  await openVersions(page);
  await rename("renamed", "Second");
  await write(page, `${SOUND}# more\n`);
  await page.getByRole("button", { name: "Open renamed, version 1" }).click();
  await page.getByText("Comparing with Second, version 1").waitFor();

  await rename("Second", "Third");
  await openVersions(page);
  assert.match(await page.textContent("#version-list"), /^Third, version 1/);
  await Promise.all([page.waitForResponse("**/bots?owner=*").then((it) => it.finished()), page.click("#submit")]);
  await rename("Third", "Fourth");
  await page.press("#ask-text", "Enter");
  await page.getByText("Version 2 of Fourth is in the contest.").waitFor();
  await page.context().close();
});

test("a run follows its opponent through a rename, and goes on without one that has left", async () => {
  await server.upload("cup", "Rival", house("idle"), await server.signUp("rival"));
  const { page } = await open("watcher", { "bot.py": SOUND });
  await page.click("#opponents summary");
  await page.getByLabel(/^Rival/).check();
  await run(page);
  await rename("Rival", "Foe");
  assert.equal(await run(page), "finished");
  assert.equal(await page.textContent("#opponent-names"), "Foe");
  assert.match(await page.textContent(".scoreboard"), /Foe/);
  assert.match(await page.textContent("#last-score"), /^= last run: /);

  await rename("Foe", "Enemy");
  await page.reload();
  await ran(page);
  assert.equal(await page.textContent("#opponent-names"), "Enemy");
  await server.api("DELETE", "/contests/cup/bots/Enemy");
  assert.equal(await run(page), "finished");
  assert.match(await page.textContent("#notice-opponents"), /No longer in the contest.*Enemy/);
  await page.context().close();
});

test("on a bot's page, Challenge comes before its record, and follows renames", async () => {
  const token = await server.signUp("challenger");
  await server.upload("cup", "Champion", house("idle"), await server.signUp("champion"));
  await server.upload("cup", "Hopeful", house("idle"), token);
  const { page } = await openPage(browser);
  await server.signIn(page, "challenger");
  await page.goto(`${server.url}/contests/cup/bots/Champion`);
  await page.focus(".skip");
  await page.keyboard.press("Enter");
  let stops = 0;
  for (; stops < 100 && (await page.evaluate(() => document.activeElement.value !== "challenge")); stops++) {
    assert.ok(await page.evaluate(() => !document.activeElement.closest("#record")));
    await page.keyboard.press("Tab");
  }
  assert.ok(stops <= 5, `${stops}`);

  await rename("Champion", "Victor");
  await rename("Hopeful", "Eager");
  await page.keyboard.press("Enter");
  await page.waitForURL("**/matches/*");
  const text = await page.textContent("main");
  assert.ok(text.includes("Victor") && text.includes("Eager"), text);
  await page.context().close();
});
