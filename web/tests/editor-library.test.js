// A game's library in the editor.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { strToU8, zipSync } from "fflate";

import { declaredIn } from "../editor/declared.js";
import { accessibilityFindings, launch } from "./support/browser.js";
import { code, cursorLine, fileNames, openDraft, openFile, ran, run, write } from "./support/editor.js";
import { Server } from "./support/server.js";

const server = new Server();
const RULES = `class Game:
    def __init__(self, seats, settings):
        self.turn = int(open("maps/start.txt").read())
    def to_move(self):
        return [0, 1] if self.turn < 2 else []
    def view(self, seat):
        return self.turn
    def step(self, actions):
        self.turn += 1
        return {seat: {"refused": "no number"} for seat, n in actions.items() if type(n) is not int}
    def scores(self):
        return [0, 0]
    def draw(self):
        return []
`;
const AID = 'LIMIT = 3\n\n\ndef share(total, parts):\n    """Divides fairly."""\n    return total // parts\n';
let browser;

function uploadGame(aid) {
  const files = {
    "game.toml": "name = 'sums'\nseats = ['a', 'b']\nfewest_seats = 2\nmost_turns = 2",
    "game.py": RULES,
    "rules.md": "Add up.",
    "maps/start.txt": "0",
    "bots/random.py": "def play(view):\n    return 1",
    "lib/aid.py": aid,
    "lib/aid.h": "inline int share(int total, int parts) {\n  return total / parts;\n}\n",
  };
  const form = new FormData();
  form.set("file", new Blob([zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])))]), "sums.zip");
  return server.api("POST", "/game-packages", form);
}

before(async () => {
  await server.start();
  await uploadGame(AID);
  await server.contest("cup", { game: "sums", settings: {}, house_bots: true });
  browser = await launch();
});
after(() => Promise.all([browser?.close(), server.remove()]));

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

test("the library can be read and not changed, completes its names, and opens at a traceback's frame", async () => {
  const { page, token } = await openDraft(browser, server, "ann", { "bot.py": "import aid\n\ndef play(view):\n    return aid.share(1, 0)\n" });
  await page.click("#show-library");
  assert.deepEqual(await page.locator("#library .name").allTextContents(), ["game.py", "lib/aid.py", "maps/start.txt"]);
  await press(page, "maps/start.txt");
  assert.equal(await page.textContent("#library pre"), "0");
  assert.deepEqual(await accessibilityFindings(page), []);
  await press(page, "lib/aid.py");
  await page.keyboard.type("typed");
  assert.equal(await code(page), AID);
  assert.deepEqual(await fileNames(page), ["bot.py", "/game/lib/aid.py"]);
  assert.equal(await page.locator("#rename-file, #remove-file, #restore-file").locator("visible=true").count(), 0);

  await run(page);
  assert.equal(await cursorLine(page), 4);
  const frame = () => page.locator("#problem-list pre button:enabled", { hasText: "/game/lib/aid.py" }).click();
  await frame();
  assert.deepEqual([await code(page), await cursorLine(page)], [AID, 6]);

  // The contest takes a new version while the editor is open.
  await uploadGame(`# Mended.\n${AID}`);
  await server.api("PATCH", "/contests/cup", { game_version: 2 });
  await Promise.all([page.waitForResponse("**/library?*"), run(page)]);
  await frame();
  await page.getByText("# Mended.").waitFor();
  assert.equal(await cursorLine(page), 7);

  await openFile(page, "bot.py");
  await write(page, "import aid\n");
  await page.keyboard.type("aid.sh");
  await page.locator(".cm-completionInfo", { hasText: "def share(total, parts)Divides fairly." }).waitFor();
  const draft = await server.api("GET", "/contests/cup/drafts/python", undefined, token);
  assert.deepEqual(draft.files.map(({ path }) => path), ["bot.py"]);

  await page.selectOption("#language", "cpp");
  await ran(page);
  await page.click("#show-library");
  assert.deepEqual(await page.locator("#library .name").allTextContents(), ["lib/aid.h"]);
  await page.selectOption("#language", "javascript");
  await ran(page);
  await page.click("#show-library");
  assert.deepEqual(await page.locator("#library .name").allTextContents(), ["maps/start.txt"]);
});

test("a built-in game has no library to show", async () => {
  await server.contest("plain");
  const { page } = await openDraft(browser, server, "bob", {}, { contest: "plain" });
  assert.equal(await page.isVisible("#show-library"), false);
});

test("a library's names are read in each language, without what is private or local", () => {
  const read = (path, text) => declaredIn({ path, text }).filter(({ owner, signature }) => signature && owner !== "aid");
  const named = (path, text) => read(path, text).map(({ owner, name }) => (owner ? `${owner}.${name}` : name));
  const sources = {
    "lib/aid/__init__.py": "import os\nN = other\n_own = 1\n# Goes far.\n@cache\ndef far(a):\n  b = a\nclass State:\n  def __init__(self):\n    self.food = 1\n  def next(self): pass\nfor i in x: pass\n",
    "lib/aid.js": "export const N = other;\n/** Goes far. */\nexport function far(a) { const b = a; }\nexport class State {\n constructor() { this.food = 1; }\n next() {} }",
    "lib/aid.h": "#pragma once\nconstexpr int N = other;\n// Goes far.\ninline int *far(int a) { int b = a; }\nstruct State { int food; State next() const; };",
    "lib/aid.rs": "pub const N: u8 = other;\n/// Goes far.\n#[inline]\npub fn far(a: u8) { let b = a; }\npub struct State { pub food: u8 }\nimpl State { pub fn next(&self) {} }",
  };
  for (const [path, text] of Object.entries(sources)) {
    assert.deepEqual(named(path, text).sort(), ["N", "State", "State.food", "State.next", "far"], path);
    assert.equal(read(path, text).find(({ name }) => name === "far").help, "Goes far.", path);
    assert.equal(declaredIn({ path, text }).some(({ owner, name }) => owner === "aid" && name === "far"), !path.endsWith(".h"));
    for (let cut = 0; cut < text.length; cut++) assert.ok(declaredIn({ path, text: text.slice(cut) + text.slice(0, cut) }).every(({ name }) => !name.includes("\n")));
  }
});
