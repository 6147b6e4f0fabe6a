// Whatever a contestant drops on the upload form: several files, a folder, or something that is no bot.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { strToU8, unzipSync, zipSync } from "fflate";

import { house } from "./support/bots.js";
import { launch, openPage } from "./support/browser.js";
import { chooseWith, dragOnto, save } from "./support/disk.js";
import { Server, until } from "./support/server.js";

const server = new Server();
const MAIN = "import aid\n\ndef play():\n    aid.think()\n";
const AID = "def think():\n    pass\n";
let browser, page, token;

before(async () => {
  await server.start();
  token = await server.signUp("player");
  browser = await launch();
  ({ page } = await openPage(browser));
  await server.signIn(page, "player");
});
after(() => Promise.all([browser?.close(), server.remove()]));

async function drop(files) {
  await dragOnto(page.locator("h1"), files);
  await page.waitForFunction(() => document.querySelector("[name=file]").files.length > 0);
}

async function open(slug, more, on = page) {
  await server.contest(slug, { bots_per_user: 5, uploads_per_day: 100, ...more });
  await on.goto(`${server.url}/contests/${slug}`);
}

const upload = (on = page) => on.getByRole("button", { name: "Upload", exact: true }).click();
const passed = (name, on = page) => on.locator(".own", { hasText: name }).getByText("passed the checks").waitFor();
const nameField = (on = page) => on.locator("[name=name]");

async function sourceOf(slug, name) {
  const response = await fetch(`${server.url}/api/v1/contests/${slug}/bots/${name}/versions/1/source`, { headers: { Authorization: `Bearer ${token}` } });
  return new Uint8Array(await response.arrayBuffer());
}
const zippedPaths = async (slug, name) => Object.keys(unzipSync(await sourceOf(slug, name))).toSorted();

/** Uploads, and gives the refusal as it is drawn. */
async function refusalOf(files) {
  const earlier = await page.locator(".hand-in").evaluateAll((all) => all.map(({ id }) => `:not(#${id})`).join(""));
  await page.setInputFiles("[name=file]", save(files));
  await upload();
  return page.locator(`.hand-in${earlier} .detail`).innerText();
}

test("files that are dropped together make one bot, named after the one in which it starts", async () => {
  await open("loose");
  await drop({ "aid.py": AID, "mine.py": MAIN, "report.pdf": "%PDF-1.7" });
  assert.equal(await page.locator("#upload-files").textContent(), "aid.py, mine.py, report.pdf");
  await upload();
  await passed("mine");
  assert.deepEqual(await zippedPaths("loose", "mine"), ["bot/aid.py", "bot/mine.py", "bot/report.pdf"]);
  assert.equal(await page.locator("#upload-files").textContent(), "");

  await drop({ "ready.cpp": "// its source", "ready.wasm": house("idle") });
  await upload();
  await passed("ready");
  assert.equal(Buffer.from(await sourceOf("loose", "ready")).toString(), "// its source");
});

test("a folder, dropped or chosen, is sent without what tools left in it", async () => {
  await open("folders");
  const project = (name) => ({
    [`${name}/bot.py`]: MAIN.replace("import aid", "from lib import aid"),
    [`${name}/lib/aid.py`]: AID,
    [`${name}/.git/config`]: "",
    [`${name}/venv/huge.py`]: Buffer.alloc(30 << 20),
    [`${name}/tool/Cargo.toml`]: "",
    [`${name}/tool/target/out.rs`]: "",
  });
  const pick = (files) => chooseWith(page.getByRole("button", { name: "Choose a folder" }), files);
  for (const [name, give] of [["dropped", drop], ["chosen", pick]]) {
    await give(project(name));
    await until(`the name ${name}`, async () => (await nameField().inputValue()) === name);
    assert.match(await page.textContent("#upload-left-out"), /^Left out: \w+\/\.git\/ \(hidden\), \w+\/venv\/ .*\/tool\/target\/ \(build output\)$/);
    await upload();
    await passed(name);
    assert.deepEqual(await zippedPaths("folders", name), ["bot.py", "lib/aid.py", "tool/Cargo.toml"].map((file) => `${name}/${file}`));
  }
  await pick({ "empty/.hidden": "" });
  await page.getByText("There is no file there").waitFor();
});

test("the result lists warnings and what was left out, and too much is stopped with its largest files", async () => {
  await open("told");
  await drop({ "mine.py": "def play():\n    open('w.bin')\n\ndef train():\n    import torch\n", "w.bin": "1", "<i>.pdf": "%PDF" });
  await upload();
  await passed("mine");
  assert.match(await page.innerText(".own .warnings"), /One warning\s+mine\.py:5 .*torch/);
  await page.getByText("Some files were left out").click();
  assert.equal(await page.innerText(".own .left-out li"), "<i>.pdf (a document)");

  await drop({ "mine.py": MAIN, "games.db": Buffer.alloc(81 << 20) });
  await page.locator("#upload-files.bad", { hasText: /may hold 80\.0 MiB.*games\.db \(81\sMiB\)/ }).waitFor();
  assert.equal(await page.locator("#upload-form").evaluate((form) => form.checkValidity()), false);
});

test("without scripts, several files are taken too, and a typed name outlasts a refusal", async () => {
  const { page: plain } = await openPage(browser, { javaScriptEnabled: false });
  await server.signIn(plain, "player");
  await open("plain", {}, plain);
  const verdict = async (text) => {
    await Promise.all([plain.waitForEvent("load"), upload(plain)]);
    await until("the verdict", async () => (await plain.reload()) && plain.getByText(text).isVisible());
  };
  await nameField(plain).fill("Typed");
  await plain.setInputFiles("[name=file]", save({ "mine.py": MAIN }));
  await verdict("This file was refused");
  assert.equal(await nameField(plain).inputValue(), "Typed");
  await plain.setInputFiles("[name=file]", save({ "mine.py": MAIN, "aid.py": AID }));
  await verdict("Version 1 passed");
  await passed("Typed", plain);
  await plain.context().close();
});

test("a typed name outlasts a refusal, and one that came from the refused file does not", async () => {
  await open("typed");
  await refusalOf({ "report.pdf": "%PDF-1.7" });
  await page.reload();
  await page.setInputFiles("[name=file]", save({ "first.wasm": house("idle") }));
  await until("the file's name", async () => (await nameField().inputValue()) === "first");
  await nameField().fill("The Champion");
  await refusalOf({ "broken.py": "def play(:" });
  await page.setInputFiles("[name=file]", save({ "mended.wasm": house("idle") }));
  await upload();
  await passed("The Champion");
});

test("what is no bot is called what it is, with advice that a beginner can follow", async () => {
  const zip = (files) => zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
  const source = "use your bot's source file, or a zip of its folder";
  await open("wrong");
  for (const [files, words] of [
    [{ "report.docx": zip({ "[Content_Types].xml": "" }) }, `This is an office document, not a bot; ${source}`],
    [{ "report.pdf": "%PDF-1.7" }, `This is a PDF document, not a bot; ${source}`],
    [{ "notes.txt": "To do" }, `This is a text file, not a bot; ${source}`],
    [{ "mine.txt": MAIN }, "This is Python source code, but its name does not end in .py"],
    [{ "Bot.java": "public class Bot {}" }, "This is Java, and a bot is written in Python"],
    [{ "mine.zip": zip({ "bot.py": MAIN }).slice(0, 60) }, "The zip cannot be read: it is cut off or damaged"],
    [{ "mine.zip": zip({ "mine.wasm": "" }) }, "These files hold no source, only mine.wasm"],
    [{ "one.py": MAIN, "two.py": MAIN }, "These files hold several bots"],
    [{ "broken.py": "def play(:" }, "broken.py"],
  ]) {
    const refusal = await refusalOf(files);
    assert.ok(refusal.startsWith(words), refusal);
  }
  for (const [slug, limit] of [["python", { languages: ["python"] }], ["source", { source_only: true }]]) {
    await open(slug, limit);
    assert.match(await refusalOf({ "report.pdf": "%PDF-1.7" }), /^This is a PDF document/);
  }
});
