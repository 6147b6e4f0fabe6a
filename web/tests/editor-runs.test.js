// A run always ends in a result, and the result tells the truth.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { launch } from "./support/browser.js";
import { addFile, cursorLine, isInView, openDraft, openFile, ran, run, submit, typeAtTop, write } from "./support/editor.js";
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

const open = (...more) => openDraft(browser, server, ...more);

for (const [language, path, text] of [
  ["python", "bot.py", 'def play():\n    print("so far")\n    1 / 0\n'],
  ["javascript", "bot.js", 'export function play() {\n  console.log("so far");\n  null.x;\n}\n'],
  ["cpp", "my-bot.cpp", '#include <cstdio>\n#include "ia_user.h"\nvoid IaMain() { puts("so far"); fflush(stdout); __builtin_trap(); }\n'],
  ["rust", "src/lib.rs", 'stallmanite_sdk::bot!(play);\nfn play() {\n    stallmanite_sdk::log!("so far"); panic!("no");\n}\n'],
]) {
  test(`opened on a draft that loses turns, it shows the line, the game and the prints: ${language}`, async () => {
    const { page } = await open(language, { [path]: text }, { language });
    for (const again of [() => page.reload().then(() => ran(page)), () => run(page)]) {
      assert.equal(await again(), "finished");
      assert.match(await page.textContent("#problem-list"), new RegExp(`${path}, line 3.*40 turns lost`, "s"));
      await page.locator("#viewer").getByText("so far").first().waitFor();
    }
    await page.context().close();
  });
}

test("a result that cannot be shown ends the run, and the page owns up to it", async () => {
  const { page } = await open("broken", { "bot.py": "def play():\n    pass\n" });
  assert.ok(await page.isHidden("#mishap"));
  await page.route("**/api/v1/runs/*", (route) => route.fulfill({ json: { status: "finished", losses: 1 } }), { times: 1 });
  assert.equal(await run(page), "failed");
  await page.getByText("Something went wrong in this page").waitFor();
  await until("the error", () => takeUncaught().length > 0);
  assert.equal(await run(page), "finished");
  await page.context().close();
});

test("a run says so when the server goes away, and ends once it is back", async () => {
  const { page } = await open("away", {});
  await page.route("**/api/v1/runs/*", (route) => route.abort());
  assert.equal(await run(page), "failed");
  assert.match(await page.textContent("#run-status"), /out of reach/);
  await page.unrouteAll();
  await page.locator("#game[data-state=finished]").waitFor();
  await page.context().close();
});

const TWO_ERRORS = `from stallmanite import conveyor
calls = {}
def play():
    if conveyor.turn() // 4 == 2:
        1 / 0
    if conveyor.turn() // 4 in (4, 5):
        calls[conveyor.turn()]
    if conveyor.turn() // 4 == 7:
        while True: pass
`;

test("each error is listed with its own turns, and only a turn that ran out of fuel shows it all used", async () => {
  const { page } = await open("two", { "bot.py": TWO_ERRORS });
  const rows = page.locator("#problem-list li");
  const expected = [/line 5Crash · 4 turns.*ZeroDivisionError/s, /line 7Crash · 8 turns.*KeyError: 16/s, /line 9Out of fuel · 4 turns/];
  assert.equal(await rows.count(), 3);
  for (const [at, pattern] of expected.entries()) assert.match(await rows.nth(at).textContent(), pattern);

  const fuel = page.locator(".journal figcaption span");
  await rows.nth(1).getByRole("button", { name: "Watch the first" }).click();
  await page.locator(".entry:last-child").getByText("KeyError").waitFor();
  assert.equal(await fuel.textContent(), "Turn lost: Crash");
  await page.locator("#viewer").evaluate((viewer) => viewer.seek(viewer.frame + 5));
  await page.locator(".entry:last-child").getByRole("button", { name: /^Same error/ }).click();
  await page.locator(".entry:last-child").getByText("KeyError").waitFor();
  await rows.nth(2).getByRole("button", { name: "Watch the first" }).click();
  assert.match(await fuel.textContent(), /^([\d,]+) of \1$/);
  await page.context().close();
});

for (const [language, path, lines] of [
  ["cpp", "my-bot.cpp", ['#include <cassert>\n#include "ia_user.h"', "void IaMain() { int n = Random(3);", "assert(n != 0);", "assert(n != 1); }"]],
  ["rust", "src/lib.rs", ["\nstallmanite_sdk::bot!(play);", "fn play() { let n = stallmanite_sdk::random(3);", "assert!(n != 0);", "assert!(n != 1); }"]],
]) {
  test(`two failed assertions are two problems: ${language}`, async () => {
    const { page } = await open(`asserts-${language}`, { [path]: lines.join("\n") }, { language });
    await page.fill("#seed", "1");
    await run(page);
    assert.deepEqual((await page.locator("#problem-list .place").allTextContents()).sort(), [4, 5].map((line) => `${path}, line ${line}`));
    await page.context().close();
  });
}

test("a problem's link follows its line through edits and a rename, even those made during the run", async () => {
  const brain = "def think():\n    x = 1\n    1 / 0\n";
  const { page } = await open("moves", { "bot.py": "import brain\ndef play():\n    brain.think()\n", "brain.py": brain });
  const leadsTo = async (name, line) => {
    await openFile(page, "bot.py");
    await page.getByRole("button", { name: `${name}, line ${line}` }).click();
    assert.equal(await cursorLine(page), line);
    assert.equal(await page.textContent(".cm-activeLine"), "    1 / 0");
  };
  await leadsTo("brain.py", 3);
  await typeAtTop(page, "# one\n# two\n");
  await leadsTo("brain.py", 5);
  await write(page, `\n${brain}`);
  await leadsTo("brain.py", 4);

  await page.route("**/api/v1/runs/*", (route) => typeAtTop(page, "# meanwhile\n").then(() => route.continue()), { times: 1 });
  await run(page);
  await leadsTo("brain.py", 5);
  await page.click("#rename-file");
  await page.keyboard.type("mind\n");
  await leadsTo("mind.py", 5);
  await page.click("#remove-file");
  assert.ok(await page.isDisabled("#problem-list .place"));
  await page.context().close();
});

test("a draft that plays two seats is told of both, by name", async () => {
  await server.contest("europe", { game: "diplomacy", house_bots: true, settings: { last_year: 1902 } });
  const { page } = await open("powers", {}, { contest: "europe" });
  await page.click("#opponents summary");
  const chosen = page.locator("#opponents input:checked");
  while ((await chosen.count()) > 3) await chosen.last().click();
  const [answer] = await Promise.all([page.waitForResponse("**/api/v1/runs/*"), run(page)]);
  const { game } = await (await page.request.get(answer.url())).json();
  const seats = game.seats.filter(({ bot }) => bot === "bot.py");
  assert.equal(seats.length, 2);
  const shown = (await page.locator("#score .seat-result").allTextContents()).map((text) => text.toLowerCase());
  assert.deepEqual(shown, seats.map(({ seat, score, rank }) => `${seat}: ${score}, rank ${rank} of 7`));
  assert.equal(await page.textContent("#score strong"), `${seats[0].score + seats[1].score}`);

  await write(page, `from stallmanite import diplomacy\ndef play():\n    assert diplomacy.power() != "${seats[1].seat}"\n`);
  await run(page);
  await page.getByRole("button", { name: "Watch the first" }).click();
  await page.locator(".entry").getByText("AssertionError").waitFor();
  await page.context().close();
});

for (const [width, height] of [[390, 720], [768, 1024]]) {
  test(`at ${width} by ${height}, each result comes into view, and the log can be read`, async () => {
    const { page } = await open(`small-${width}`, { "bot.py": 'def play():\n    print("thinking")\n' }, { viewport: { width, height } });
    assert.equal(await run(page), "finished");
    for (const part of ["#score", ".board"]) assert.ok(await isInView(page.locator(part)), part);
    assert.ok((await page.locator(".log").boundingBox()).height > 120);
    assert.match(await submit(page), /is in the contest/);
    assert.ok(await isInView(page.locator("#notice-submit")));

    await write(page, "def play():\n    1 +* 1\n");
    await page.click("#tab-help");
    await page.click("#run");
    assert.equal(await ran(page), "refused");
    assert.ok(await isInView(page.locator("#problem-list .place")));
    assert.ok(await isInView(page.locator(".cm-lintRange-error")));

    await page.context().setOffline(true);
    assert.equal(await run(page), "failed");
    assert.ok(await isInView(page.locator("#run-status")));
    await page.click("#to-code");
    assert.ok(await isInView(page.locator("#add-file")));
    await page.context().close();
  });
}

test("the open file's tab is in view, however many there are", async () => {
  const { page } = await open("tabs", {});
  const tab = page.locator("#files [aria-pressed=true]");
  for (let number = 2; number <= 8; number++) {
    await addFile(page, `a_helper_${number}`);
    assert.ok(await isInView(tab), `file ${number}`);
  }
  await page.setViewportSize({ width: 900, height: 650 });
  await until("the tab", () => isInView(tab));
  await write(page, "x = 1\n");
  await openFile(page, "bot.py");
  await write(page, "1 +* 1\n");
  await openFile(page, "a_helper_8.py");
  await run(page);
  assert.match(await tab.textContent(), /^bot\.py/);
  assert.ok(await isInView(tab));
  await page.context().close();
});

test("Tab leaves the log of a game that is playing, and passes a paused one quickly", async () => {
  await server.contest("long", { settings: { duration: 300, fuel: 100_000 } });
  const { page } = await open("tabber", { "bot.py": "def play():\n    1 / 0\n" }, { contest: "long", reducedMotion: "no-preference" });
  const log = page.locator(".log");
  const stops = async () => {
    await log.focus();
    let count = 0;
    for (; count < 10 && (await log.evaluate((it) => it.matches(":focus-within"))); count++) await page.keyboard.press("Tab");
    return count;
  };
  await log.locator(".entry").nth(12).waitFor();
  assert.equal(await stops(), 1);
  await page.locator("#viewer").evaluate((viewer) => viewer.seek(20));
  assert.equal(await stops(), 2);
  await page.context().close();
});
