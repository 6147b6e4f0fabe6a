// A student who does everything to the editor, in a seeded random order.
//
// STALLMANITE_WALK_SEEDS (such as 1,2,3) and STALLMANITE_WALK_STEPS make the walks others, or longer.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { isDeepStrictEqual } from "node:util";

import { launch, openPage } from "./support/browser.js";
import { chance } from "./support/chance.js";
import { LAPTOP, addFile, fileNames, openEditor, openFile, openVersions, ran, removeFile, run, saved, typeAtTop, write } from "./support/editor.js";
import { Server, until } from "./support/server.js";

const SEEDS = (process.env.STALLMANITE_WALK_SEEDS ?? "1,2").split(",");
const STEPS = Number(process.env.STALLMANITE_WALK_STEPS ?? 60);

const LANGUAGES = {
  python: {
    main: "bot.py",
    comment: "#",
    programs: ["def play():\n    pass\n", "def play():\n    1 / 0\n", "def play(:\n", "import nothing\n", "def play():\n    while True: pass\n"],
  },
  javascript: {
    main: "bot.js",
    comment: "//",
    programs: ["export function play() {}\n", "export function play() { null.x; }\n", "let = = 1;\n", "function play() {}\n"],
  },
};

const server = new Server();
let browser;
before(async () => {
  await server.start();
  await server.contest("cup", { team_size: 2, settings: { duration: 3, fuel: 20_000 } });
  browser = await launch();
});
after(() => Promise.all([browser?.close(), server.remove()]));

/** Everything that either mate writes has a mark of its own, and no mark may ever be out of reach. */
class Walk {
  language = "python";
  online = true;
  /** Each mark, with its language. */
  marks = new Map();

  constructor(page, mate, seed) {
    Object.assign(this, { page, mate }, chance(seed));
  }

  mark() {
    const mark = `mark-${this.marks.size}.`;
    this.marks.set(mark, this.language);
    return `${LANGUAGES[this.language].comment} ${mark}\n`;
  }

  /** As the mate, who uses the API. */
  api(method, rest = "", body = undefined, language = this.language) {
    return server.api(method, `/contests/cup/drafts/${language}${rest}`, body, this.mate);
  }

  async stored(language) {
    const { items } = await server.api("GET", "/contests/cup/drafts", undefined, this.mate);
    return items.find((draft) => draft.language === language);
  }

  async connect(online) {
    this.online = online;
    await this.page.context().setOffline(!online);
  }

  /** Clicks one of these, if there is any. */
  async clickAny(locator) {
    const count = await locator.count();
    if (count > 0) await locator.nth(this.below(count)).click();
    return count > 0;
  }

  /** Waits until the draft on show is saved, and settles a conflict either way. */
  async settle() {
    await this.page.keyboard.press("Control+s");
    const state = await this.page.locator("#saving:is([data-state=saved], [data-state=conflict])").getAttribute("data-state");
    if (state === "saved") return;
    await this.page.getByRole("button", { name: this.pick(["Keep mine", "Take the other"]) }).click();
    await this.settle();
  }

  /** Whether the server has every mark, in a draft or in its history. */
  async missing() {
    let all = "";
    for (const language of Object.keys(LANGUAGES)) {
      all += JSON.stringify([await this.stored(language), await this.api("GET", "/history?limit=1000", undefined, language)]);
    }
    return [...this.marks.keys()].filter((mark) => !all.includes(mark));
  }
}

const MOVES = {
  async type(walk) {
    await openFile(walk.page, walk.pick(await fileNames(walk.page)));
    await typeAtTop(walk.page, walk.mark());
  },
  async "break or mend"(walk) {
    const { main, programs } = LANGUAGES[walk.language];
    await openFile(walk.page, main);
    await write(walk.page, walk.pick(programs) + walk.mark());
  },
  async run({ page, online }) {
    await page.locator("#run[aria-busy=false]").waitFor();
    const state = await run(page);
    const status = await page.textContent("#run-status");
    if (state === "failed") assert.ok(!online || /Too many|will show once/.test(status), status);
    if (state === "refused") assert.ok(await page.isVisible("#problem-list li"));
    if (state === "finished") assert.match(await page.textContent("#score strong"), /\d/);
  },
  async add(walk) {
    const taken = (await fileNames(walk.page)).map((name) => name.split(".")[0]);
    const free = ["a", "b", "c", "d"].filter((name) => !taken.includes(name));
    if (free.length > 0) await addFile(walk.page, walk.pick(free), walk.mark());
  },
  async remove(walk) {
    const others = (await fileNames(walk.page)).slice(1);
    if (others.length > 0) await removeFile(walk.page, walk.pick(others));
  },
  async restore(walk) {
    const { page } = walk;
    await openVersions(page);
    if (walk.below(4) === 0 || !(await walk.clickAny(page.locator("#draft-list").getByRole("button", { name: /^Open/ })))) {
      await page.click("#open-starter");
    }
    await page.getByRole("button", { name: "Restore it all" }).click();
  },
  undo: (walk) => walk.clickAny(walk.page.getByRole("button", { name: "Undo" })),
  async "Ctrl+Z"({ page }) {
    await page.focus(".cm-content");
    await page.keyboard.press("Control+z");
  },
  async reload(walk) {
    // The page is left while it is still cut off.
    const address = walk.page.url();
    await walk.page.goto("about:blank");
    await walk.connect(true);
    await walk.page.goto(address);
    await ran(walk.page);
  },
  "go offline or online": (walk) => walk.connect(!walk.online),
  async "switch language"(walk) {
    walk.language = Object.keys(LANGUAGES).find((language) => language !== walk.language);
    await walk.page.selectOption("#language", walk.language);
  },
  async "a mate saves"(walk) {
    const { main, programs } = LANGUAGES[walk.language];
    const mark = walk.mark();
    await until("the mate's save", async () => {
      const { revision, files } = (await walk.stored(walk.language)) ?? { revision: 0, files: [{ path: main, text: programs[0] }] };
      files[0].text = mark + files[0].text;
      return walk.api("PUT", "", { revision, files }).catch((error) => assert.match(error.message, / 409 /));
    });
    if (!walk.online || walk.below(2) === 0) return;
    await walk.page.evaluate(() => dispatchEvent(new Event("focus")));
    await walk.settle();
  },
  settle: (walk) => walk.online && walk.settle(),
};

for (const seed of SEEDS) {
  test(`every run ends in a result, nothing throws, and all text can be had back: seed ${seed}`, async (t) => {
    const [login, mate] = [`walker-${seed}`, await server.signUp(`mate-${seed}`)];
    const { code } = await server.api("POST", "/contests/cup/teams", { name: `Team ${seed}` }, mate);
    await server.api("POST", "/contests/cup/teams/join", { code }, await server.signUp(login));
    const { page } = await openPage(browser, { ...LAPTOP, reducedMotion: "reduce" });
    await openEditor(page, server, login, "/contests/cup/editor");

    const walk = new Walk(page, mate, seed);
    const steps = [];
    try {
      while (steps.length < STEPS) {
        const move = walk.pick([...Object.keys(MOVES), "type", "run", "undo"]);
        steps.push(move);
        await MOVES[move](walk);
        assert.ok(await page.isHidden("#mishap"));
      }
      await walk.connect(true);
      for (const language of Object.keys(LANGUAGES)) {
        await page.selectOption("#language", language);
        await walk.settle();
      }
      await until("the history to be sent", () => page.evaluate(() => !Object.keys(localStorage).some((key) => key.includes("/history/"))));
      assert.deepEqual(await walk.missing(), []);

      // And the editor does give back the oldest.
      const [[mark, language]] = walk.marks;
      const { items } = await walk.api("GET", "/history?limit=1000", undefined, language);
      const at = items.findIndex((item) => JSON.stringify(item).includes(mark));
      if (at >= 0) {
        await page.selectOption("#language", language);
        await page.locator("#run[aria-busy=false]").waitFor();
        await restoreItem(walk, language, items[at]);
        await walk.settle();
      }
      await saved(page);
      assert.ok(JSON.stringify(await walk.stored(language)).includes(mark));
    } catch (error) {
      t.diagnostic(steps.join(", "));
      throw error;
    }
    await page.context().close();
  });
}

/** Finds an item in the list of earlier drafts, and restores it. */
async function restoreItem(walk, language, { files }) {
  const { page } = walk;
  await openVersions(page);
  const { items } = await walk.api("GET", "/history?limit=1000", undefined, language);
  const at = items.findIndex((item) => isDeepStrictEqual(item.files, files));
  const rows = page.locator("#draft-list").getByRole("button", { name: /^Open/ });
  for (let shown = await rows.count(); shown <= at; shown = await rows.count()) {
    await page.getByRole("button", { name: "Show older ones" }).click();
    await rows.nth(shown).waitFor();
  }
  await rows.nth(at).click();
  await page.getByRole("button", { name: "Restore it all" }).click();
}
