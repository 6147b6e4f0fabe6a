// No error in a page goes unnoticed, by its visitor or by the tests.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

import { accessibilityFindings, launch, openPage } from "./support/browser.js";
import { Server, until } from "./support/server.js";
import { takeUncaught } from "./support/uncaught.js";

const server = new Server();
let browser;
before(async () => {
  await server.start();
  browser = await launch();
});
after(() => Promise.all([browser?.close(), server.remove()]));

for (const [how, script, throws] of [
  ["throws", 'throw new Error("no")', true],
  ["breaks a promise", 'Promise.reject(new Error("no"))', true],
  ["cannot be fetched", 'import "./missing.js"', false],
]) {
  test(`a page says so when its script ${how}`, async () => {
    const { page } = await openPage(browser);
    await page.route("**/scripts/site.js", (route) => route.fulfill({ contentType: "text/javascript", body: script }), { times: 1 });
    await page.goto(server.url);
    await page.getByRole("alert").getByText("Something went wrong in this page").waitFor();
    if (throws) await until("the error", () => takeUncaught().length > 0);
    assert.deepEqual(await accessibilityFindings(page), []);
    await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Reload" }).click()]);
    assert.ok(await page.isHidden("#mishap"));
    await page.context().close();
  });
}

test("a test fails when a page throws, even if it asserts nothing about that", () => {
  const careless = fileURLToPath(new URL("support/careless.test.js", import.meta.url));
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
  const { status, stdout } = spawnSync(process.execPath, ["--test-reporter=tap", careless], { env, encoding: "utf8" });
  assert.equal(status, 1);
  assert.match(stdout, /^not ok 1 - a second tab throws.*a page threw.*^ok 2 - nothing throws/ms);
});
