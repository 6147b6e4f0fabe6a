// Not one of the suite: mishap.test.js runs it, and expects its first test to fail.

import { after, test } from "node:test";

import { launch, openPage } from "./browser.js";

const browser = await launch();
after(() => browser.close());

test("a second tab throws", async () => {
  const tab = await (await openPage(browser)).page.context().newPage();
  await Promise.all([tab.waitForEvent("pageerror"), tab.setContent('<script>throw new Error("no")</script>')]);
});

test("nothing throws", () => openPage(browser));
