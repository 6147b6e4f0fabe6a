// A contest's worst day: checks that queue, double clicks, reloads and two admins at once.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { house } from "./support/bots.js";
import { accessibilityFindings, launch, openPage } from "./support/browser.js";
import { PASSWORD, Server } from "./support/server.js";

let server, browser;
before(async () => {
  [server, browser] = await Promise.all([new Server().start(), launch()]);
  await server.signUp("boss", { admin: true });
});
after(() => Promise.all([server.remove(), browser.close()]));

async function signedIn(login, address) {
  const { page, errors } = await openPage(browser, { reducedMotion: "reduce" });
  page.on("dialog", (dialog) => dialog.accept());
  await server.signIn(page, login);
  await page.goto(`${server.url}${address}`);
  return { page, errors, press: (name) => page.getByRole("button", { name, exact: true }).click() };
}

test("a hand-in shows its time while it is checked, to its owner and to the admin", async () => {
  await server.contest("rush");
  await server.signUp("pupil");
  // To the workers this is a full disk, which they wait out.
  server.sql(`CREATE FUNCTION brake() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
              CREATE TRIGGER brake BEFORE INSERT ON versions EXECUTE FUNCTION brake()`);
  const pupil = await signedIn("pupil", "/contests/rush");
  await pupil.page.setInputFiles("[name=file]", { name: "mine.wasm", mimeType: "application/wasm", buffer: house("idle") });
  await pupil.press("Upload");
  assert.match(await pupil.page.locator(".hand-in").innerText(), /received .*\d:\d\d:\d\d[^]*Being checked/);
  assert.deepEqual(await accessibilityFindings(pupil.page), []);

  const { page, errors } = await signedIn("boss", "/admin/queue");
  await page.getByRole("row", { name: /mine.*pupil.*Being checked/ }).waitFor();
  await page.goto(`${server.url}/admin/contests/rush`);
  await page.getByText("One hand-in is still being checked.").waitFor();
  await server.api("PATCH", "/contests/rush", { deadline: new Date().toISOString() });
  server.sql("DROP FUNCTION brake CASCADE");
  await pupil.page.getByText("Version 1 passed the checks.").waitFor();
  await page.getByText("One hand-in is still being checked.").waitFor({ state: "detached" });
  await page.getByRole("link", { name: "Every hand-in" }).click();
  await page.getByRole("row", { name: /mine.*Version 1 passed/ }).waitFor();
  assert.deepEqual([await accessibilityFindings(page), errors, pupil.errors], [[], [], []]);
  await Promise.all([page.context().close(), pupil.page.context().close()]);
});

test("an admin reads a withdrawn bot, brings it back and picks the version that counts", async () => {
  await server.contest("late");
  const token = await server.signUp("leaver");
  for (const name of ["idle", "save-all"]) await server.upload("late", "gone", house(name), token);
  await server.api("DELETE", "/contests/late/bots/gone", undefined, token);
  await server.api("PATCH", "/contests/late", { deadline: new Date().toISOString() });
  const { page, errors, press } = await signedIn("boss", "/admin/contests/late");
  await page.getByRole("link", { name: "Withdrawn and disqualified bots" }).click();
  const link = await page.locator("a", { hasText: "Module" }).last().getAttribute("href");
  assert.deepEqual(await (await page.request.get(server.url + link)).body(), house("idle"));
  assert.deepEqual(await accessibilityFindings(page), []);
  await press("Bring it back");
  await page.getByText("No bot has been withdrawn or disqualified.").waitFor();

  await page.goto(`${server.url}/contests/late/bots/gone`);
  await page.locator("#version-1 button").click();
  await page.getByText("Though the deadline has passed").waitFor();
  await page.getByText("An organiser chose version 1 after the deadline.").waitFor();
  assert.deepEqual(errors, []);
  await page.context().close();
});

test("a Manage form left open keeps what was set meanwhile, and reports a clash", async () => {
  await server.contest("edited");
  const { page, press } = await signedIn("boss", "/admin/contests/edited");
  const meanwhile = { deadline: "2099-06-01T16:00:00Z", join_code: "sesame", ladder: true };
  await server.api("PATCH", "/contests/edited", { ...meanwhile, settings: { duration: 30 } });
  await page.locator("[name=name]").fill("Mine");
  await press("Save");
  await page.getByText("Saved.").waitFor();
  const { name, deadline, join_code, ladder, settings } = await server.api("GET", "/contests/edited");
  assert.deepEqual([name, { deadline, join_code, ladder }, settings.duration], ["Mine", meanwhile, 30]);

  await server.api("PATCH", "/contests/edited", { join_code: "theirs" });
  await page.locator("[name=join_code]").fill("ours");
  await press("Save");
  assert.match(await page.locator("#problem").innerText(), /someone else has changed: Join code \(theirs\)/i);
  assert.equal((await server.api("GET", "/contests/edited")).join_code, "theirs");
  await press("Save");
  await page.getByText("Saved.").waitFor();
  assert.equal((await server.api("GET", "/contests/edited")).join_code, "ours");
  await page.context().close();
});

test("a form that shows a secret acts once, however often it is sent", async () => {
  const token = await server.signUp("twice");
  const { page, press } = await signedIn("twice", "/account");
  await press("Create a token");
  const secret = await page.locator("#new-token").textContent();
  await page.reload();
  assert.equal(await page.locator("#new-token").textContent(), secret);
  assert.equal((await server.api("GET", "/me/tokens", undefined, token)).items.length, 2);

  const admin = await signedIn("boss", "/admin/users?search=twice");
  const form = admin.page.locator("form", { has: admin.page.locator("[value=reset]") });
  const fields = { ...(await form.evaluate((it) => Object.fromEntries(new FormData(it)))), do: "reset" };
  const send = () => admin.page.request.post(admin.page.url(), { form: fields });
  const [one, other] = await Promise.all([send(), send()].map(async (sent) => (await sent).text()));
  assert.equal(one, other);
  const password = one.match(/class="secret">([^<]+)</)[1];
  assert.notEqual(password, PASSWORD);
  await server.stop();
  await server.start();
  assert.equal((await send()).status(), 409);
  await server.api("POST", "/tokens", { login: "twice", password });
  await Promise.all([page.context().close(), admin.page.context().close()]);
});
