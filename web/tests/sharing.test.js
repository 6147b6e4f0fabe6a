// Long work can be watched and stopped, and whoever waits is told why.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { house } from "./support/bots.js";
import { accessibilityFindings, launch, openPage } from "./support/browser.js";
import { openDraft, ran, write } from "./support/editor.js";
import { Server, until } from "./support/server.js";

const server = new Server();
let browser, admin;
before(async () => {
  await server.start();
  await server.contest("cup", { settings: { duration: 300, fuel: 1_000_000_000 } });
  await server.signUp("organiser", { admin: true });
  browser = await launch();
  ({ page: admin } = await openPage(browser));
  await server.signIn(admin, "organiser");
});
after(() => Promise.all([browser?.close(), server.remove()]));

const QUICK = "def play():\n    pass\n";
/** Its game takes minutes. */
const SLOW = "def play():\n    sum(i * i for i in range(1_000_000))\n";

/** Presses Run on the slow bot, and gives the run's id once some of its turns are on show. */
async function runSlowly(page) {
  await write(page, SLOW);
  const answer = page.waitForResponse((it) => it.url().endsWith("/runs"));
  await page.click("#run");
  await page.locator("#run-status").getByText(/Turn \d+/).waitFor();
  await page.locator("#viewer[live][data-state=ready]").waitFor();
  return (await (await answer).json()).id;
}

test("a long run shows its turns as they are played, and Stop or the next run ends it", async () => {
  const { page, token } = await openDraft(browser, server, "thinker", { "bot.py": QUICK });
  const cancelled = (id) => until("its end", async () => (await server.api("GET", `/runs/${id}`, undefined, token)).status === "cancelled");
  const shown = () => page.locator("#viewer").evaluate((viewer) => viewer.frame);
  assert.ok(await page.isDisabled("#stop"));

  const first = await runSlowly(page);
  const early = await shown();
  await until("a later turn", async () => (await shown()) > early);
  assert.equal(await page.textContent("#score"), "");
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/live.png` });
  await page.click("#stop");
  assert.equal(await page.textContent("#run-status"), "Stopped.");
  await cancelled(first);

  const second = await runSlowly(page);
  await write(page, QUICK);
  await page.click("#run");
  assert.equal(await ran(page), "finished");
  await cancelled(second);
  assert.equal(await page.getAttribute("#viewer", "live"), null);
  await page.context().close();
});

test("staff pause, resume and cancel a student's challenges, and the student sees why they wait", async () => {
  const token = await server.signUp("pupil");
  await server.upload("cup", "mine", house("idle"), token);
  const challenge = async () => (await server.api("POST", "/contests/cup/challenges", { bots: ["mine"] }, token)).id;
  const status = async (id) => (await server.api("GET", `/matches/${id}`)).status;
  const pause = () => server.api("POST", "/contests/cup/work/pause", { kind: "challenge", login: "pupil" });
  const row = admin.locator("#unfinished tbody tr", { hasText: "Challenges" });
  const { page: pupil } = await openPage(browser);
  await server.signIn(pupil, "pupil");

  await pause();
  const [withdrawn, kept] = [await challenge(), await challenge()];
  await pupil.goto(`${server.url}/matches/${withdrawn}`);
  await pupil.getByText("The staff have paused this.").waitFor();
  await pupil.getByRole("button", { name: "Cancel this challenge" }).click();
  assert.equal(await status(withdrawn), "cancelled");

  await admin.goto(`${server.url}/admin/contests/cup/work`);
  assert.match(await row.innerText(), /pupil\s+1\s+Paused/);
  assert.deepEqual(await accessibilityFindings(admin), []);
  if (process.env.SCREENSHOTS) await admin.screenshot({ path: `${process.env.SCREENSHOTS}/work.png` });
  await row.getByRole("button", { name: "Resume" }).click();
  await until("the challenge", async () => (await status(kept)) === "finished");
  await admin.locator("#cpu-users").getByText("pupil").first().waitFor();

  await pause();
  const dropped = await challenge();
  await admin.reload();
  admin.once("dialog", (dialog) => dialog.accept());
  await row.getByRole("button", { name: "Cancel" }).click();
  await until("the cancellation", async () => (await status(dropped)) === "cancelled");
  assert.equal((await pupil.goto(`${server.url}/admin/contests/cup/work`)).status(), 403);
});
