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
