// A run always ends in a result, and the result tells the truth.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { launch, openPage } from "./support/browser.js";
import { LAPTOP, openEditor, ran, run } from "./support/editor.js";
import { Server, until } from "./support/server.js";
import { takeUncaught } from "./support/uncaught.js";

const server = new Server();
let browser;
before(async () => {
  await server.start();
  await server.contest("cup", { settings: { duration: 10 } });
  browser = await launch();
});
after(() => Promise.all([browser?.close(), server.remove()]));

/** Opens the editor of a new account, on a draft of one file. */
async function openOn(login, language, path, text, { contest = "cup", ...options } = {}) {
  const token = await server.signUp(login);
  await server.api("PUT", `/contests/${contest}/drafts/${language}`, { revision: 0, files: [{ path, text }] }, token);
  const { page } = await openPage(browser, { ...LAPTOP, reducedMotion: "reduce", ...options });
  assert.equal(await openEditor(page, server, login, `/contests/${contest}/editor`), "finished");
  return page;
}

for (const [language, path, text] of [
  ["python", "bot.py", 'def play():\n    print("so far")\n    1 / 0\n'],
  ["javascript", "bot.js", 'export function play() {\n  console.log("so far");\n  null.x;\n}\n'],
  ["cpp", "my-bot.cpp", '#include <cstdio>\n#include "ia_user.h"\nvoid IaMain() { puts("so far"); fflush(stdout); __builtin_trap(); }\n'],
  ["rust", "src/lib.rs", 'stallmanite_sdk::bot!(play);\nfn play() {\n    stallmanite_sdk::log!("so far"); panic!("no");\n}\n'],
]) {
  test(`opened on a draft that loses turns, it shows the line, the game and the prints: ${language}`, async () => {
    const page = await openOn(language, language, path, text);
    for (const again of [() => page.reload().then(() => ran(page)), () => run(page)]) {
      assert.equal(await again(), "finished");
      assert.match(await page.textContent("#problem-list"), new RegExp(`${path}, line 3.*40 turns lost`, "s"));
      await page.locator("#viewer").getByText("so far").first().waitFor();
    }
    await page.context().close();
  });
}

test("a result that cannot be shown ends the run, and the page owns up to it", async () => {
  const page = await openOn("broken", "python", "bot.py", "def play():\n    pass\n");
  assert.ok(await page.isHidden("#mishap"));
  await page.route("**/api/v1/runs/*", (route) => route.fulfill({ json: { status: "finished", losses: 1 } }), { times: 1 });
  assert.equal(await run(page), "failed");
  await page.getByText("Something went wrong in this page").waitFor();
  await until("the error", () => takeUncaught().length > 0);
  assert.equal(await run(page), "finished");
  await page.context().close();
});
