// Typing is never lost.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { launch, openPage } from "./support/browser.js";
import { LAPTOP, code, openEditor, saved, typeAtTop, write } from "./support/editor.js";
import { PASSWORD, Server } from "./support/server.js";

const EDITOR = "/contests/cup/editor";
const server = new Server();
let browser;
before(async () => {
  await server.start();
  await server.contest("cup");
  browser = await launch();
});
after(() => Promise.all([browser?.close(), server.remove()]));

/** A computer of its own. */
async function computer(login) {
  const { page } = await openPage(browser, { ...LAPTOP, reducedMotion: "reduce" });
  await openEditor(page, server, login, EDITOR);
  return page;
}

async function student(login) {
  const token = await server.signUp(login);
  const onServer = async () => (await server.api("GET", "/contests/cup/drafts/python", undefined, token)).files[0].text;
  return { page: await computer(login), onServer };
}

test("a cut network loses nothing, even if the tab is closed meanwhile", async () => {
  const { page, onServer } = await student("offline");
  await write(page, "# one\n");
  await saved(page);
  const context = page.context();
  await context.setOffline(true);
  await page.keyboard.type("# two\n");
  assert.match(await page.textContent("#notice-saving"), /out of reach.*kept in this browser/);
  await context.setOffline(false);
  await saved(page);
  assert.equal(await onServer(), "# one\n# two\n");

  await context.setOffline(true);
  await page.keyboard.type("# three");
  await page.close();
  await context.setOffline(false);
  const again = await context.newPage();
  await again.goto(server.url + EDITOR);
  await saved(again);
  assert.equal(await code(again), "# one\n# two\n# three");
  assert.equal(await code(await computer("offline")), "# one\n# two\n# three");
});

test("a save whose answer is lost is no conflict", async () => {
  const { page, onServer } = await student("unanswered");
  await page.route("**/drafts/*", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await write(page, "# one\n");
  await page.locator("#notice-saving").waitFor();
  await page.keyboard.type("# two");
  await saved(page);
  assert.equal(await onServer(), "# one\n# two");
});

test("what is typed after the session has ended is saved once signed in again", async () => {
  const { page, onServer } = await student("expired");
  server.sql("DELETE FROM tokens WHERE expires_at IS NOT NULL AND user_id = (SELECT id FROM users WHERE login = 'expired')");
  await write(page, "# late");
  await page.locator("#notice-saving").getByRole("link", { name: "Sign in" }).click();
  await page.fill("[name=login]", "expired");
  await page.fill("[name=password]", PASSWORD);
  await page.press("[name=password]", "Enter");
  await saved(page);
  assert.equal(await onServer(), "# late");

  // Signing in again in another tab changes this one's token.
  await server.signIn(await page.context().newPage(), "expired");
  await typeAtTop(page, "# later\n");
  await saved(page);
  assert.equal(await onServer(), "# later\n# late");
});

test("two computers never overwrite each other silently", async () => {
  const { page: here, onServer } = await student("twice");
  const there = await computer("twice");
  await write(here, "# shared\n");
  await there.locator("#notice-replaced").waitFor();
  assert.equal(await code(there), "# shared\n");

  await there.context().setOffline(true);
  await typeAtTop(there, "# there\n");
  await typeAtTop(here, "# here\n");
  await saved(here);
  await there.context().setOffline(false);
  await there.getByRole("button", { name: "Compare" }).click();
  assert.match(await there.textContent(".cm-deletedChunk"), /# here/);
  assert.equal(await onServer(), "# here\n# shared\n");

  await there.reload();
  await there.getByRole("button", { name: "Take the other" }).click();
  assert.equal(await code(there), "# here\n# shared\n");
  await there.getByRole("button", { name: "Undo" }).click();
  await saved(there);
  assert.equal(await onServer(), "# there\n# shared\n");
});
