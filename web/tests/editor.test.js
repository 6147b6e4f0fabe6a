// From a link to a ranked bot, with only a browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";

import { unzipSync } from "fflate";

import { bundle } from "../bundle.js";
import { accessibilityFindings, binary, launch, openPage, root } from "./support/browser.js";
import { LAPTOP, code, cursorLine, openEditor, ran, run, submit, typeAtTop, write } from "./support/editor.js";
import { launchFirefox, openFirefoxPage, signInFirefox, withoutFirefox } from "./support/firefox.js";
import { PASSWORD, Server, until } from "./support/server.js";

const server = new Server();
let browser;
before(async () => {
  await server.start();
  await server.contest("cup", { house_bots: true, ladder: true, ladder_games: 4, settings: { duration: 40 } });
  browser = await launch();
});
after(() => Promise.all([browser?.close(), server.remove()]));

async function student(login, language, options = {}) {
  await server.signUp(login);
  const opened = await openPage(browser, { ...LAPTOP, reducedMotion: "reduce", ...options });
  assert.equal(await openEditor(opened.page, server, login, `/contests/cup/editor?language=${language}`), "finished");
  return opened;
}

const score = async (page) => Number((await page.textContent("#score strong")).replace(/\D/g, ""));

test("a student signs up, mends a mistake in the Python starter, and is ranked", async () => {
  const { page, errors } = await openPage(browser, LAPTOP);
  await page.goto(server.url);
  await page.locator(".hero").getByRole("link", { name: "Write a bot" }).click();
  await page.fill("[name=login]", "ada");
  await page.fill("[name=password]", PASSWORD);
  await page.press("[name=password]", "Enter");
  assert.equal(await ran(page), "finished");
  assert.equal(await page.inputValue("#language"), "python");
  const first = await score(page);
  assert.ok(first > 0);

  await page.keyboard.press("Control+End");
  await page.keyboard.type('\nprint("ready" +* 1)');
  const line = await cursorLine(page);
  await page.keyboard.press("Control+Home");
  assert.equal(await run(page), "refused");
  assert.equal(await cursorLine(page), line);
  assert.equal(await page.locator(".cm-lintRange-error").count(), 1);
  await page.keyboard.press("Control+Home");
  await page.getByRole("button", { name: `bot.py, line ${line}` }).click();
  assert.equal(await cursorLine(page), line);

  await page.keyboard.press("Home");
  await page.keyboard.press("Shift+End");
  await page.keyboard.type("# mended");
  assert.equal(await run(page), "finished");
  assert.ok(await page.isHidden("#problems"));
  assert.equal(await score(page), first);
  assert.match(await page.textContent("#last-score"), new RegExp(`^= last run: ${first}$`));

  assert.equal(await submit(page), "Version 1 of ada is in the contest.");
  await page.getByRole("link", { name: "See the leaderboard" }).click();
  await page.locator("#bot-ada .rank[data-rank]").waitFor();
  assert.match(await page.textContent("#bot-ada"), /Python/);
  assert.deepEqual(errors, []);
  await page.context().close();
});

for (const [language, title, mistake] of [
  ["javascript", "JavaScript", "let = = 1;"],
  ["cpp", "C++", "int a = b;"],
  ["rust", "Rust", 'const A: u8 = "";'],
]) {
  test(`the same in ${title}`, async () => {
    const { page, errors } = await student(language, language);
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText(mistake);
    const line = await cursorLine(page);
    await page.keyboard.press("Control+Home");
    assert.equal(await run(page), "refused");
    assert.equal(await cursorLine(page), line);
    await page.keyboard.press("Control+z");
    assert.equal(await run(page), "finished");
    assert.match(await submit(page), /^Version 1 /);
    await page.getByRole("link", { name: "See the leaderboard" }).click();
    assert.ok((await page.textContent(`#bot-${language}`)).includes(title));
    assert.deepEqual(errors, []);
    await page.context().close();
  });
}

test("a traceback leads into a second file, what a bot writes stays text, and the folder plays offline", async () => {
  const { page, errors } = await student("files", "python");
  await write(page, "import brain\n\ndef play():\n    brain.think()\n");
  await page.click("#add-file");
  await page.keyboard.type("<b>.py\n");
  assert.match(await page.textContent("#ask-problem"), /^Use letters/);
  await page.fill("#ask-text", "brain");
  await page.keyboard.press("Enter");
  await page.locator("#ask").waitFor({ state: "hidden" });
  await write(page, 'def think():\n    print("thinking")\n    raise ValueError("<img src=x>")\n');
  await page.locator("#files").getByRole("button", { name: "bot.py" }).click();
  assert.equal(await run(page), "finished");
  assert.match(await page.textContent("#problem-list"), /brain\.py, line 3.*160 turns lost.*ValueError: <img src=x>/s);
  assert.match(await page.textContent("#files [aria-pressed=true]"), /^brain\.py/);
  assert.equal(await cursorLine(page), 3);
  await page.locator("#game").getByText("thinking").first().waitFor();

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const zip = readFileSync(await download.path());
  assert.ok(["my-bot/bot.py", "my-bot/brain.py", "my-bot/README.md"].every((name) => name in unzipSync(zip)));
  const folder = mkdtempSync(path.join(tmpdir(), "stallmanite-editor-"));
  writeFileSync(path.join(folder, "my-bot.zip"), zip);
  const options = { cwd: folder, env: server.environment, stdio: "pipe" };
  const played = execFileSync(binary, ["play", "my-bot.zip", "--set", "duration=5", "--json"], options);
  rmSync(folder, { recursive: true });
  assert.equal(JSON.parse(played).seats[0].lost_turns, 20);
  assert.deepEqual(errors, []);
  await page.context().close();
});

test("the upload form takes source, and shows as text what a failed start-up printed", async () => {
  await server.signUp("form");
  const { page } = await openPage(browser);
  await server.signIn(page, "form");
  await page.goto(`${server.url}/contests/cup`);
  const buffer = Buffer.from('print("<b>so far</b>")\n1 / 0\n');
  await page.setInputFiles("[name=file]", { name: "mine.py", mimeType: "text/plain", buffer });
  await page.getByRole("button", { name: "Upload" }).click();
  assert.match(await page.textContent(".hand-in .bad"), /mine\.py.*2.*ZeroDivisionError/s);
  assert.match(await page.textContent(".hand-in .printed"), /^<b>so far<\/b>/);
  await page.context().close();
});

test("an organiser's choice of languages is the editor's, and team mates share a draft", async () => {
  await server.contest("pairs", { team_size: 2 });
  await server.signUp("organiser", { admin: true });
  const [one, two] = [await server.signUp("one"), await server.signUp("two")];
  const { code: secret } = await server.api("POST", "/contests/pairs/teams", { name: "Pair" }, one);
  await server.api("POST", "/contests/pairs/teams/join", { code: secret }, two);
  const files = [{ path: "bot.js", text: "export function play() {}" }];
  await server.api("PUT", "/contests/pairs/drafts/javascript", { revision: 0, files }, one);

  const { page } = await openPage(browser, LAPTOP);
  await server.signIn(page, "organiser");
  await page.goto(`${server.url}/admin/contests/pairs`);
  for (const language of ["Python", "JavaScript"]) await page.getByLabel(language, { exact: true }).check();
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("Saved.").waitFor();
  assert.equal(await openEditor(page, server, "two", "/contests/pairs/editor"), "finished");
  assert.deepEqual(await page.locator("#language option").allTextContents(), ["Python", "JavaScript"]);
  assert.equal(await code(page), files[0].text);
  await page.context().close();
});

test("an earlier version opens as a diff, and can be restored and taken back", async () => {
  const { page, errors } = await student("versions", "python");
  await write(page, "def play():\n    print(1)\n");
  await submit(page);
  await write(page, "def play():\n    print(2)\n");
  await page.click("#tab-versions");
  await page.getByRole("button", { name: "Open versions, version 1" }).click();
  assert.match(await page.textContent(".cm-deletedChunk"), /print\(1\)/);
  await page.getByRole("button", { name: "Restore it all" }).click();
  assert.match(await code(page), /print\(1\)/);
  await page.getByRole("button", { name: "Undo" }).click();
  assert.match(await code(page), /print\(2\)/);
  assert.deepEqual(errors, []);
  await page.context().close();
});

test("the SDK's names are completed, with their help, in each language", async () => {
  const { page } = await student("names", "python");
  for (const [language, typed, name] of [
    ["python", "conveyor.move_b", "move_beam"],
    ["javascript", "conveyor.moveB", "moveBeam"],
    ["cpp", "ActionMo", "ActionMove"],
    ["rust", "conveyor::move_b", "move_beam"],
  ]) {
    await page.selectOption("#language", language);
    await write(page, "\n");
    await page.keyboard.type(typed);
    assert.equal(await page.textContent("[role=option][aria-selected] .cm-completionLabel"), name);
    assert.match(await page.textContent(".cm-completionInfo"), /beam one cell/);
    await page.keyboard.type(name.slice(typed.match(/\w*$/)[0].length), { delay: 100 });
    await page.keyboard.press("Enter");
    assert.equal(await cursorLine(page), 3);
  }
  await page.context().close();
});

for (const [login, options] of Object.entries({
  light: { colorScheme: "light" },
  dark: { colorScheme: "dark", locale: "fr" },
  phone: { viewport: { width: 380, height: 760 }, locale: "fr" },
})) {
  test(`every panel is accessible, translated and inside the window: ${login}`, async () => {
    const { page, errors } = await student(login, "python", options);
    await typeAtTop(page, "import networkx\n");
    assert.equal(await run(page), "refused");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    assert.equal(await page.evaluate(() => document.activeElement.id), "hide-problems");
    await page.focus("#tab-game");
    const faults = [];
    for (const panel of ["game", "profile", "rules", "api", "versions", "help"]) {
      assert.ok(await page.isVisible(`#${panel}`));
      faults.push(...(await accessibilityFindings(page)));
      await page.keyboard.press("ArrowRight");
    }
    faults.push(...((await page.locator("body").textContent()).match(/⟦.*?⟧/g) ?? []));
    const [wide, tall] = await page.evaluate(() => {
      return [document.documentElement.scrollWidth > innerWidth, document.documentElement.scrollHeight > innerHeight];
    });
    assert.deepEqual([...faults, ...errors, wide, tall], [false, login === "phone"]);
    await page.context().close();
  });
}

test("in Firefox, a mistake is found and mended, and the bot submitted", { skip: withoutFirefox }, async () => {
  await server.signUp("fox");
  const firefox = await launchFirefox();
  try {
    const { page, errors } = await openFirefoxPage(firefox);
    const runs = async (state) => {
      await page.click("#run");
      await page.waitForSelector(`#game[data-state=${state}]`);
    };
    await signInFirefox(page, server, "fox");
    await page.goto(`${server.url}/contests/cup/editor`);
    await page.waitForSelector("#viewer[data-state=ready]");
    await page.keyboard.type("1 +* 1\n");
    await runs("refused");
    assert.match(await page.$eval("#problem-list", (list) => list.textContent), /^bot\.py, line 1/);
    await page.keyboard.press("Home");
    await page.keyboard.type("#");
    await runs("finished");
    await page.click("#submit");
    await page.keyboard.press("Enter");
    await until("the version", () => server.api("GET", "/contests/cup/bots/fox").catch(() => undefined));
    assert.deepEqual(errors, []);
  } finally {
    await firefox.close();
  }
});

test("the checked-in bundle is what its packages give", () => {
  for (const [name, text] of Object.entries(bundle())) {
    assert.ok(text === readFileSync(path.join(root, "web/vendor", name), "utf8"), `${name}: run npm run bundle`);
  }
});
