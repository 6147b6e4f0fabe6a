// A contestant's afternoon, in a browser.

import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { after, before, test } from "node:test";

import { crasher, house } from "./support/bots.js";
import { accessibilityFindings, launch, openPage } from "./support/browser.js";
import { save } from "./support/disk.js";
import { PASSWORD, Server, until } from "./support/server.js";

const server = new Server();
let browser;
before(async () => {
  await server.start();
  browser = await launch();
});
after(() => Promise.all([browser?.close(), server.remove()]));

const file = (name, buffer) => ({ name, mimeType: "application/wasm", buffer });

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...bytes]],
  );
  await page.dispatchEvent("h1", "drop", { dataTransfer });
}

/** Marks the page, and gives a check that it has not been loaded again since. */
async function forbidReload(page) {
  await page.evaluate(() => (window.untouched = true));
  return async () => assert.ok(await page.evaluate(() => window.untouched), "the page was reloaded");
}

test("sign up, drop a bot, see its trial, watch it climb, and scrub its game to the stored scores", async () => {
  await server.contest("first", { ladder: true, ladder_games: 12 });
  await server.upload("first", "sleeper", house("idle"));
  const { page, errors } = await openPage(browser, { reducedMotion: "reduce" });
  await page.goto(`${server.url}/contests/first`);
  await page.locator("#upload").getByRole("link", { name: "Sign up" }).click();
  await page.getByLabel("Login").fill("jdoe");
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Sign up" }).click();
  await page.waitForURL("**/contests/first");

  const stillLoaded = await forbidReload(page);
  await drop(page, "Élan 2.wasm", house("save-all"));
  assert.equal(await page.getByLabel("Bot’s name").inputValue(), "Élan 2");
  await page.getByRole("button", { name: "Upload", exact: true }).click();
  await page.getByText("Version 1 passed the checks.").waitFor();
  const shownScore = await page.locator(".trial dd").first().textContent();
  const { trial } = (await server.api("GET", "/contests/first/bots/Élan 2")).versions[0];
  assert.equal(Number(shownScore), trial.score);

  await page.locator(".board tr.mine .interval").waitFor();
  await until("the page to show the stored leaderboard", async () => {
    const { items } = await server.api("GET", "/contests/first/leaderboard");
    const shown = await page.locator(".board tbody :is(bdi, .figure)").allTextContents();
    return items[0].games >= 12 && shown.join() === items.flatMap((row) => [row.bot, Math.round(row.rating)]).join();
  });
  await stillLoaded();
  assert.deepEqual(await accessibilityFindings(page), []);

  await page.getByRole("link", { name: "Watch the trial" }).click();
  await page.locator("stallmanite-viewer[data-state=ready] input[type=range]").press("End");
  const { seats } = await server.api("GET", `/games/${trial.game_id}`);
  assert.ok(seats.some(({ score }) => score > 0));
  for (const { seat, score } of seats) {
    await page.locator(`[data-seat=${seat}] [data-score]`, { hasText: new RegExp(`^${score}$`) }).waitFor();
  }
  assert.deepEqual(errors, []);
  await page.context().close();
});

test("a refused file says why, and a version that keeps crashing offers the last one back", async () => {
  await server.contest("second");
  await server.upload("second", "mine", house("idle"), await server.signUp("crasher"));
  const { page, errors } = await openPage(browser, { reducedMotion: "reduce" });
  await server.signIn(page, "crasher");
  await page.goto(`${server.url}/contests/second`);
  const stillLoaded = await forbidReload(page);
  const upload = async (chosen) => {
    await page.setInputFiles("[name=file]", chosen);
    await page.getByRole("button", { name: "Upload", exact: true }).click();
  };

  await upload(file("notes.wasm", Buffer.from("not a module")));
  assert.match(await page.locator(".hand-in .bad").textContent(), /refused[^]*a text file, not a bot; use your bot's source file/);
  const [huge] = save({ "huge.zip": "" });
  truncateSync(huge, 170 << 20);
  await page.setInputFiles("[name=source]", huge);
  await upload(file("mine.wasm", Buffer.from("")));
  await page.locator("#upload-answer", { hasText: "more than this server takes" }).waitFor();
  assert.deepEqual(errors.splice(0).map((error) => error.match(/status of (\d+)/)?.[1]), ["413"]);
  await page.setInputFiles("[name=source]", []);

  const markup = "<img src=x id=injected>";
  await upload(file("mine.wasm", crasher(markup)));
  await page.getByText("This version lost most of its turns.").waitFor();
  assert.equal(await page.locator("#upload-answer").innerText(), "");
  await stillLoaded();

  await page.getByRole("link", { name: "Watch the trial" }).click();
  await page.locator("stallmanite-viewer[data-state=ready] input[type=range]").press("ArrowRight");
  await page.getByText(markup).first().waitFor({ state: "attached" });
  assert.equal(await page.locator("#injected").count(), 0);

  await page.goBack();
  await page.getByRole("button", { name: "Go back to version 1" }).click();
  await page.getByText("That version now plays.").waitFor();
  assert.equal((await server.api("GET", "/contests/second/bots/mine")).version, 1);
  assert.deepEqual(errors, []);
  await page.context().close();
});

test("without scripts, in French: join, upload, challenge, make a token and change the password", async () => {
  await server.contest("third", { join_code: "sésame" });
  await server.upload("third", "rival", house("idle"));
  await server.signUp("plain");
  const { page } = await openPage(browser, { javaScriptEnabled: false, locale: "fr-FR" });
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await server.signIn(page, "plain");
  await page.goto(`${server.url}/contests/third`);
  await page.getByLabel("Code d’accès").fill("orge");
  await press("Rejoindre le concours");
  await page.getByText("Ce n’est pas le code d’accès").waitFor();
  await page.getByLabel("Code d’accès").fill("sésame");
  await press("Rejoindre le concours");
  await page.setInputFiles("[name=file]", file("sobre.wasm", Buffer.from('#include "ia_user.h"')));
  const loading = (act) => Promise.all([page.waitForEvent("load"), act()]);
  const sendAndAwaitVerdict = async () => {
    await loading(() => press("Envoyer"));
    const link = page.getByRole("link", { name: "Actualiser" });
    await until("the verdict", async () => (await link.count()) === 0 || !(await loading(() => link.click())));
  };
  await sendAndAwaitVerdict();
  assert.match(await page.locator(".hand-in [lang=fr]").textContent(), /^c’est du code source C\+\+, mais son nom ne finit pas par \.cpp/);
  await page.setInputFiles("[name=file]", file("sobre.wasm", Buffer.from("\0asm\x0d\0\x01\0")));
  await sendAndAwaitVerdict();
  assert.equal(await page.locator(".hand-in code").textContent(), "stallmanite build");
  await page.setInputFiles("[name=file]", file("sobre.wasm", house("save-all")));
  await sendAndAwaitVerdict();
  await page.getByText("La version 1 a passé les contrôles.").waitFor();

  await page.locator(".board").getByRole("link", { name: "rival" }).click();
  await press("Défier");
  await page.waitForURL("**/matches/*");
  const challenge = await server.api("GET", new URL(page.url()).pathname);
  assert.deepEqual([challenge.kind, challenge.bots.toSorted()], ["challenge", ["rival", "sobre"]]);

  await page.goto(`${server.url}/account`);
  await page.getByLabel("Libellé").fill("portable");
  await press("Créer un jeton");
  const token = await page.locator("#new-token").textContent();
  assert.equal((await server.api("GET", "/me", undefined, token)).login, "plain");
  await page.getByRole("row", { name: "portable" }).getByRole("button", { name: "Révoquer" }).click();
  await page.getByText("Le jeton a été révoqué.").waitFor();
  await assert.rejects(server.api("GET", "/me", undefined, token), /401/);

  await page.getByLabel("Mot de passe actuel").fill(PASSWORD);
  await page.getByLabel("Nouveau mot de passe").fill("un autre secret");
  await press("Changer de mot de passe");
  await page.getByText("Votre mot de passe a été changé. Vos jetons sont révoqués").waitFor();
  await press("English");
  await press("Dark");
  await page.locator("html[lang=en][data-theme=dark]").waitFor();
  await press("Sign out");
  await page.getByRole("link", { name: "Sign in" }).waitFor();
  await server.signIn(page, "plain", "un autre secret");
  await page.context().close();
});

test("a page catches up by itself after the server was away, and keeps what was typed", async () => {
  await server.contest("fourth");
  await server.signUp("patient");
  const { page } = await openPage(browser);
  await server.signIn(page, "patient");
  await page.goto(`${server.url}/contests/fourth`);
  const stillLoaded = await forbidReload(page);
  await page.getByLabel("Bot’s name").fill("half typ");

  await server.stop();
  await page.getByText("The server is out of reach.").waitFor();
  await server.start();
  await server.upload("fourth", "latecomer", house("idle"));
  await page.locator(".board").getByText("latecomer").waitFor();
  await page.getByText("The server is out of reach.").waitFor({ state: "hidden" });
  assert.equal(await page.locator(":focus").inputValue(), "half typ");
  await stillLoaded();
  await page.context().close();
});

test("deleting one's account signs one out and takes one's bot off the board", async () => {
  await server.contest("fifth");
  const token = await server.signUp("leaver");
  await server.upload("fifth", "left behind", house("idle"), token);
  const board = async () => (await server.api("GET", "/contests/fifth/leaderboard")).items.map(({ bot }) => bot);
  assert.deepEqual(await board(), ["left behind"]);

  const { page, errors } = await openPage(browser);
  page.on("dialog", (dialog) => dialog.accept());
  await server.signIn(page, "leaver");
  await page.getByText("Delete this account").click();
  await page.getByRole("button", { name: "Delete it for good" }).click();
  await page.getByRole("link", { name: "Sign in" }).waitFor();
  await assert.rejects(server.api("GET", "/me", undefined, token), /401/);
  await assert.rejects(server.api("POST", "/tokens", { login: "leaver", password: PASSWORD }), /401/);
  assert.deepEqual(await board(), []);
  assert.deepEqual(errors, []);
  await page.context().close();
});
