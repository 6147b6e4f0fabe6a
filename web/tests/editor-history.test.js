// Whatever is taken out of a draft can be had back.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { strFromU8, unzipSync } from "fflate";

import { launch } from "./support/browser.js";
import {
  addFile,
  allCode,
  code,
  openDraft,
  openFile,
  openVersions,
  ran,
  removeFile,
  saved,
  typeAtTop,
  write,
} from "./support/editor.js";
import { Server, until } from "./support/server.js";

const MAIN = "def play():\n    pass\n";
const THREE = { "bot.py": MAIN, "a.py": "a = 1\n", "b.py": "b = 2\n" };
const server = new Server();
let browser;
before(async () => {
  await server.start();
  await server.contest("cup");
  browser = await launch();
});
after(() => Promise.all([browser?.close(), server.remove()]));

const open = (...more) => openDraft(browser, server, ...more);
const undo = (page, news) => page.locator(".notice", { hasText: news }).getByRole("button", { name: "Undo" }).click();

/** Opens the newest of the earlier drafts whose line in the list has this text. */
async function openEarlier(page, hasText) {
  await openVersions(page);
  await page.locator("#draft-list li", { hasText }).first().getByRole("button").click();
}

test("each removal has its own Undo, which leaves what was typed and added since", async () => {
  const { page } = await open("remover", THREE);
  await removeFile(page, "a.py");
  await removeFile(page, "b.py");
  await typeAtTop(page, "# since\n");
  await addFile(page, "b.py", "new = 3\n");
  await undo(page, "a.py was removed");
  await undo(page, "b.py was removed");
  assert.deepEqual(await allCode(page), { "bot.py": `# since\n${MAIN}`, "a.py": "a = 1\n", "b_2.py": "b = 2\n", "b.py": "new = 3\n" });
  await page.context().close();
});

test("Undo after a restore leaves what was typed and added since", async () => {
  const { page } = await open("restorer", THREE);
  await openVersions(page);
  await page.click("#open-starter");
  await page.getByRole("button", { name: "Restore it all" }).click();
  await typeAtTop(page, "# since\n");
  await addFile(page, "c.py", "c = 3\n");
  await undo(page, "Your draft is now the starter");
  assert.deepEqual(await allCode(page), { ...THREE, "bot.py": `# since\n${MAIN}`, "c.py": "c = 3\n" });
  await page.context().close();
});

test("Ctrl+Z outlasts another language, a rename and a removal", async () => {
  const { page } = await open("switcher", THREE);
  await openFile(page, "a.py");
  await typeAtTop(page, "# typed\n");
  await page.selectOption("#language", "javascript");
  await typeAtTop(page, "// typed\n");
  await page.selectOption("#language", "python");
  await page.click("#rename-file");
  await page.keyboard.type("c\n");
  await page.click("#remove-file");
  assert.equal(await code(page), MAIN);
  await undo(page, "c.py was removed");
  await page.keyboard.press("Control+z");
  assert.equal(await code(page), "a = 1\n");
  await page.selectOption("#language", "javascript");
  await page.focus(".cm-content");
  await page.keyboard.press("Control+z");
  assert.match(await code(page), /^\/\/ A first bot/);
  await page.context().close();
});

test("after a reload, the history has a removed file and text that was pasted over", async () => {
  const { page } = await open("reloader", THREE);
  await addFile(page, "c.py", "c = 3\n");
  await removeFile(page, "c.py");
  await saved(page);
  await page.reload();
  await openEarlier(page, "c.py");
  await openFile(page, "c.py");
  await page.getByRole("button", { name: "Bring this file back" }).click();
  await page.locator("#notice-comparing").getByRole("button", { name: "Close" }).click();
  assert.deepEqual(await allCode(page), { ...THREE, "c.py": "c = 3\n" });

  await typeAtTop(page, "precious = 4\n");
  await write(page, "oops = 5\n");
  await saved(page);
  await page.reload();
  await openEarlier(page, "Before something was removed");
  await page.getByRole("button", { name: "Restore it all" }).click();
  assert.deepEqual(await allCode(page), { ...THREE, "c.py": "precious = 4\nc = 3\n" });
  await page.context().close();
});

test("with the server away, the history and Download still work, and the server gets that history later", async () => {
  const { page, token } = await open("offline", THREE);
  const context = page.context();
  await context.setOffline(true);
  await addFile(page, "c.py", "never = 'saved'\n");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const entries = Object.entries(unzipSync(readFileSync(await download.path())));
  const texts = Object.fromEntries(entries.map(([path, bytes]) => [path.replace("my-bot/", ""), strFromU8(bytes)]));
  assert.deepEqual(texts, { ...THREE, "c.py": "never = 'saved'\n" });
  assert.match(await page.textContent("#notice-download"), /only your own files/);

  await removeFile(page, "c.py");
  await openVersions(page);
  assert.match(await page.textContent("#draft-list li"), /Only in this browser.*c\.py/);
  await page.close();
  await context.setOffline(false);
  await (await context.newPage()).goto(`${server.url}/contests/cup/editor`);
  await until("the history", async () => {
    const { items } = await server.api("GET", "/contests/cup/drafts/python/history", undefined, token);
    return JSON.stringify(items).includes("never = 'saved'");
  });
  await context.close();
});

test("the losing side of a conflict is in the history, whichever it is", async () => {
  const { page, token } = await open("rivals", { "bot.py": MAIN });
  const route = "/contests/cup/drafts/python";
  for (const [choice, loser] of [["Keep mine", "# theirs 0"], ["Take the other", "# mine 1"]]) {
    await page.context().setOffline(true);
    await write(page, `${MAIN}# mine ${loser.at(-1)}\n`);
    const { revision } = await server.api("GET", route, undefined, token);
    await server.api("PUT", route, { revision, files: [{ path: "bot.py", text: `${MAIN}# theirs ${loser.at(-1)}\n` }] }, token);
    await page.context().setOffline(false);
    await page.getByRole("button", { name: choice }).click();
    await saved(page);
    assert.ok(!(await code(page)).includes(loser));
    await until(loser, async () => JSON.stringify(await server.api("GET", `${route}/history`, undefined, token)).includes(loser));
  }
  await page.context().close();
});

test("a long history is read a page at a time", async () => {
  const { page, token } = await open("long", { "bot.py": MAIN });
  for (let number = 0; number < 30; number++) {
    const files = [{ path: `bot${number}.py`, text: MAIN }];
    await server.api("POST", "/contests/cup/drafts/python/history", { reason: "run", files }, token);
  }
  await openVersions(page);
  await page.getByRole("button", { name: "Show older ones" }).click();
  await page.locator("#draft-list li", { hasText: "bot0.py" }).getByRole("button").click();
  await page.getByRole("button", { name: "Restore it all" }).click();
  await page.click("#run");
  assert.equal(await ran(page), "finished");
  assert.deepEqual(await allCode(page), { "bot0.py": MAIN });
  await page.context().close();
});
