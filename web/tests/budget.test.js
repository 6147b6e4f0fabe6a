// A contest's time to think, in its form and on its pages.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { launch, openPage } from "./support/browser.js";
import { Server, until } from "./support/server.js";

const server = new Server();
let browser, page, errors;
before(async () => {
  await server.start();
  await server.signUp("organiser", { admin: true });
  browser = await launch();
  ({ page, errors } = await openPage(browser, {}));
  await server.signIn(page, "organiser");
});
after(() => Promise.all([browser?.close(), server.remove()]));

const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();

test("a contest's form says what its time to think comes to, as it is typed and once it is saved", async () => {
  await page.goto(`${server.url}/admin`);
  await page.getByRole("link", { name: "New Four in a row contest" }).click();
  const budget = page.locator("#form-budget");
  assert.match(await budget.textContent(), /250\sms of Python[^]*120 ladder games then take 8.7\sh/);
  await page.getByLabel("Time per turn").fill("10");
  await page.getByLabel("Bank of time").fill("0");
  await budget.getByText(/120 ladder games then take 18\smin/).waitFor();
  await page.getByLabel("Name", { exact: true }).fill("Quick");
  await page.getByLabel("Short name").fill("quick");
  await page.getByLabel("House bots").uncheck();
  await press("Create the contest");
  await page.waitForURL("**/contests/quick");

  await page.goto(`${server.url}/admin/contests/quick`);
  await page.getByLabel("Time per turn").fill("20");
  await press("Save");
  await until("the new budget", async () => (await server.api("GET", "/contests/quick")).settings.fuel === 320_000_000);
  await page.goto(`${server.url}/contests/quick/rules`);
  assert.match(await page.locator("#budget").textContent(), /20\sms of Python, or 20\sms of C\+\+/);
  assert.deepEqual(errors, []);
});

test("the viewer says how much of a turn came from the bank", async () => {
  await server.contest("naps", { game: "connect-four", settings: {} });
  const form = new FormData();
  form.set("name", "sleeper");
  form.set("file", new Blob(['import time\ndef play(view):\n    time.sleep(0.5)\n    return view["open"][0]']), "bot.py");
  await server.api("POST", "/contests/naps/bots", form);
  const trial = async () => (await server.api("GET", "/contests/naps/bots/sleeper")).versions[0].trial?.game_id;
  const game = await until("the trial", async () => (await server.api("GET", `/games/${await trial()}`).catch(() => null))?.id);
  await page.setViewportSize({ width: 1500, height: 1100 });
  await page.goto(`${server.url}/games/${game}#turn=0`);
  await page.getByText(/^16,0[\d,]{10}, of which 8,0[\d,]{10} from the bank$/).waitFor();
});
