// Data files and warnings in the editor.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { strToU8, unzipSync, zipSync } from "fflate";

import { accessibilityFindings, launch, openPage } from "./support/browser.js";
import { chooseWith, dragOnto } from "./support/disk.js";
import { LAPTOP, code, cursorLine, fileNames, openDraft, openEditor, openFile, openVersions, ran, run, saved, submit, typeAtTop, write } from "./support/editor.js";
import { Server, until } from "./support/server.js";

const server = new Server();
/** Its lost turns say what it read. */
const READER = "def play():\n    raise ValueError(open('word.txt').read())\n";
const IDLE = "def play():\n    pass\n";
let browser;

before(async () => {
  await server.start();
  await server.contest("cup", { team_size: 2 });
  browser = await launch();
});
after(() => Promise.all([browser?.close(), server.remove()]));

const problems = (page) => page.locator("#problem-list").innerText();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const news = (page) => page.locator("#notice-sending:has(button)").innerText();

async function dataNames(page) {
  await page.click("#show-data");
  return page.locator("#data-list .name").allTextContents();
}

async function drop(page, files) {
  await page.evaluate(() => document.getElementById("notice-sending")?.remove());
  await dragOnto(page.locator("#code-pane .strip").first(), files);
  return news(page);
}

async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

test("a dropped file is sent once, and runs, saves, a reload and a hand-in only name it", async () => {
  const { page, token } = await openDraft(browser, server, "ann", { "bot.py": READER });
  const sizes = [];
  page.on("request", (request) => {
    if (request.method() !== "GET") sizes.push(request.allHeaders().then((headers) => Number(headers["content-length"])));
  });
  const weights = randomBytes(3 << 20);
  await dragOnto(page.locator(".cm-line").first(), { "word.txt": "sesame", "weights.npy": weights });
  // A run that is asked for meanwhile waits for the files.
  await page.locator("#notice-sending").waitFor();
  await page.click("#run");
  await page.locator("#problem-list", { hasText: "ValueError: sesame" }).waitFor();
  assert.equal(await code(page), READER);
  assert.deepEqual(await dataNames(page), ["weights.npy", "word.txt"]);
  assert.deepEqual(await page.locator("#data-list .size").allTextContents(), ["3 MiB", "6 B"]);
  assert.equal(await page.textContent("#data-total"), "3 MiB of the 16 MiB allowed");
  await press(page, "word.txt");
  assert.equal(await page.textContent("#data pre.preview"), "sesame");
  await press(page, "weights.npy");
  await page.getByText("Only a text file").waitFor();
  assert.deepEqual(await accessibilityFindings(page), []);

  await openFile(page, "bot.py");
  await typeAtTop(page, "# typed\n");
  await saved(page);
  await page.reload();
  await ran(page);
  assert.match(await problems(page), /ValueError: sesame/);
  await submit(page);
  const large = (await Promise.all(sizes)).filter((size) => size > 2000);
  assert.ok(large.length === 1 && sizes.length > 4, `${large} among ${sizes.length}`);

  const version = await server.api("GET", "/contests/cup/bots/ann/versions/1/files", undefined, token);
  assert.deepEqual(version.data.map(({ path }) => path), ["weights.npy", "word.txt"]);
  assert.ok(weights.equals(unzipSync((await downloaded(page, page.locator("#download"))).bytes)["my-bot/weights.npy"]));
  await page.reload();
  await ran(page);
  assert.equal(await page.locator("#notice-behind-python").count(), 0);

  await page.goto(`${server.url}/contests/cup/bots/ann`);
  await page.getByRole("link", { name: "Files" }).click();
  assert.match(await page.innerText("#data-files"), /weights\.npy\s+3\.0 MiB\s+word\.txt\s+6 bytes/);
  assert.deepEqual(await accessibilityFindings(page), []);
  assert.equal(`${(await downloaded(page, page.getByRole("link", { name: "word.txt" }))).bytes}`, "sesame");
});

test("a data file is renamed, replaced, downloaded and removed, and Undo and the history bring it back", async () => {
  const { page } = await openDraft(browser, server, "bob", { "bot.py": READER });
  await page.click("#show-data");
  await chooseWith(page.locator("#add-data"), { "<b>first.txt": "one" });
  await press(page, "Rename <b>first.txt");
  for (const [name, refusal] of [["../up", "Use a short name"], ["x.py", "Use a short name"], ["bot.py/x", "already a bot.py"]]) {
    await page.fill("#ask-text", name);
    await page.keyboard.press("Enter");
    await page.locator("#ask-problem", { hasText: refusal }).waitFor();
  }
  await page.fill("#ask-text", "word.txt");
  await page.keyboard.press("Enter");
  await chooseWith(page.getByRole("button", { name: "Replace word.txt" }), { "other.csv": "two" });
  await page.getByText("Replaced: word.txt").waitFor();
  const content = async () => `${(await downloaded(page, page.getByRole("button", { name: "Download word.txt" }))).bytes}`;
  assert.equal(await content(), "two");
  await press(page, "Undo");
  assert.equal(await content(), "one");
  await saved(page);

  await press(page, "Remove word.txt");
  assert.deepEqual(await dataNames(page), []);
  await saved(page);
  await page.reload();
  await ran(page);
  assert.match(await problems(page), /FileNotFoundError/);
  await openVersions(page);
  await page.locator("#draft-list li", { hasText: "word.txt" }).first().getByRole("button").click();
  assert.equal(await page.textContent("#data-count"), " ≠");
  await page.click("#show-data");
  await press(page, "Bring this file back word.txt");
  await run(page);
  assert.match(await problems(page), /ValueError: one/);
});

test("a folder or a zip brings its code and data, and what is left out of it is listed", async () => {
  const { page } = await openDraft(browser, server, "cat", { "bot.py": IDLE });
  const told = await drop(page, {
    "mine/bot.py": `import aid\n${READER}`,
    "mine/aid.py": Buffer.from("\ufeffx = 'é'\r\n", "utf16le"),
    "mine/word.txt": "from the folder",
    "mine/report.pdf": "%PDF",
    "mine/env/pyvenv.cfg": "",
    "mine/env/lib/huge.bin": Buffer.alloc(90 << 20),
  });
  assert.match(told, /Added: aid\.py, word\.txt\.\s+Left out: mine\/env\/ \(a virtual environment.*mine\/report\.pdf \(a document\)/);
  assert.deepEqual(await fileNames(page), ["bot.py", "aid.py"]);
  await openFile(page, "aid.py");
  assert.equal(await code(page), "x = 'é'\n");
  await run(page);
  assert.match(await problems(page), /ValueError: from the folder/);

  const zip = zipSync({ "maps/a.txt": strToU8("a"), "__MACOSX/maps/._a.txt": strToU8("") });
  assert.match(await drop(page, { "maps.zip": zip }), /Added: maps\/a\.txt\.\s+Left out: __MACOSX/);
  assert.match(await drop(page, { "cut.zip": zip.slice(0, 40) }), /Nothing was added.*cut off or damaged/s);
  assert.match(await drop(page, { "small.bin": "1", "vast.bin": Buffer.alloc(81 << 20) }), /may hold 80 MiB.*vast\.bin \(81\sMiB\)/);
  await chooseWith(page.locator("#add-folder"), { "nets/n.bin": Buffer.alloc(17 << 20), "nets/.git/HEAD": "" });
  await page.locator("#data-total.bad").waitFor();
  assert.deepEqual(await dataNames(page), ["maps/a.txt", "nets/n.bin", "word.txt"]);
  assert.equal(await run(page), "refused");
  assert.match(await problems(page), /nets\/n\.bin/);
});

test("a team mate's editor takes up the data, keeps it as they type, and loses neither side of a conflict", async () => {
  const { page: dan, token } = await openDraft(browser, server, "dan", { "bot.py": READER });
  const team = await server.api("POST", "/contests/cup/teams", { name: "Pair" }, token);
  await server.api("POST", "/contests/cup/teams/join", { code: team.code }, await server.signUp("eve"));
  const { page: eve } = await openPage(browser, LAPTOP);
  await openEditor(eve, server, "eve", "/contests/cup/editor");
  const catchUp = (page) => page.evaluate(() => dispatchEvent(new Event("focus")));

  await drop(dan, { "word.txt": "dan's" });
  await saved(dan);
  await catchUp(eve);
  await eve.locator("#data-count", { hasText: "1" }).waitFor();
  await typeAtTop(eve, "# eve\n");
  await run(eve);
  assert.match(await problems(eve), /ValueError: dan's/);
  await saved(eve);
  await until("her line", async () => (await catchUp(dan), (await code(dan)).includes("# eve")));

  await dan.route("**/drafts/python", (route) => route.abort());
  await drop(dan, { "his.bin": "1" });
  await drop(eve, { "hers.bin": "2" });
  await saved(eve);
  await dan.unroute("**/drafts/python");
  await press(dan, "Take the other");
  assert.deepEqual(await dataNames(dan), ["hers.bin", "word.txt"]);
  await openVersions(dan);
  await dan.locator("#draft-list li", { hasText: "his.bin" }).first().waitFor();
});

test("a bot that was uploaded opens with its data, and so does an earlier version", async () => {
  const token = await server.signUp("fay");
  for (const word of ["first", "second"]) {
    const form = new FormData();
    form.set("name", "fay");
    for (const [name, text] of Object.entries({ "bot.py": READER, "word.txt": word })) form.append("file", new Blob([text]), name);
    await server.api("POST", "/contests/cup/bots", form, token);
  }
  const { page } = await openPage(browser, LAPTOP);
  await openEditor(page, server, "fay", "/contests/cup/editor");
  assert.match(await problems(page), /ValueError: second/);
  await openVersions(page);
  await press(page, "Open fay, version 1");
  await press(page, "Restore it all");
  await run(page);
  assert.match(await problems(page), /ValueError: first/);
});

test("warnings are marked at their lines, and the game is played all the same", async () => {
  const { page } = await openDraft(browser, server, "gil", { "bot.py": `${IDLE}\ndef train():\n    import torch\n` });
  assert.equal(await run(page), "finished");
  assert.equal(await page.textContent("#problems-title"), "Warnings");
  assert.equal((await page.locator(".cm-lintRange-warning").allTextContents()).join(""), "import torch");
  assert.equal(await cursorLine(page), 1);
  assert.deepEqual(await accessibilityFindings(page), []);
  await press(page, "bot.py, line 5");
  assert.equal(await cursorLine(page), 5);

  await page.selectOption("#language", "cpp");
  await ran(page);
  await write(page, '#include "ia_user.h"\nextern "C" void IaMain() {\n  int n; if (n = Score()) ActionReverse();\n}\n');
  assert.equal(await run(page), "finished");
  assert.match(await problems(page), /line 3\s+Warning\s+.*assignment/);
});

test("all of it is in French", async () => {
  const { page } = await openDraft(browser, server, "hub", { "bot.py": `${IDLE}\ndef train():\n    import torch\n` }, { locale: "fr" });
  assert.match(await drop(page, { "d/poids.bin": Buffer.alloc(1536), "d/.git/HEAD": "", "d/a.log": "" }), /Ajout\s: d\/poids\.bin.*Laissés de côté/s);
  assert.match(await page.innerText("#data"), /1,5\sKio sur les 16\sMio permis/);
  assert.doesNotMatch(await page.innerText("#code-pane"), /⟦|\b(the|a log|hidden|is|not)\b/);
});
