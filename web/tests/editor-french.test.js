// What a French student meets in the editor is in French, whoever wrote it.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

import { phraseBook } from "../viewer/phrases.js";
import { launch, openPage } from "./support/browser.js";
import { chance } from "./support/chance.js";
import { code, openDraft, ran, run, write } from "./support/editor.js";
import { Server } from "./support/server.js";

const server = new Server();
let browser;
before(async () => {
  await server.start();
  await server.contest("cup", { settings: { duration: 2, fuel: 1_000_000 } });
  browser = await launch();
});
after(() => Promise.all([browser?.close(), server.remove()]));

const open = (login, options) => openDraft(browser, server, login, {}, { locale: "fr", ...options });
const ENGLISH = /\b(the|it|its|is|must|and|can|cannot|should|write|called|named|of)\b/i;

test("the runtimes' and the sandbox's explanations", async () => {
  const { page } = await open("hints");
  for (const [language, text, french] of [
    ["python", "def play():\n    while True: pass\n", /cherchez une boucle sans fin/],
    ["python", "while True: pass\n", /cherchez une boucle sans fin/],
    ["python", "import networkx\n", /pas de module 'networkx'.*Un bot peut importer ses propres fichiers/s],
    ["python", "def play():\n    import networkx\n", /Un bot peut importer ses propres fichiers/],
    ["python", "x = 1\n", /pas de fonction play.*Écrivez `def play\(\):`/],
    ["python", "def jouer(): pass\n", /Faut-il renommer jouer en play/],
    ["python", "def play(vue): pass\n", /aucun argument, mais prend vue.*interrogez le module/],
    ["python", "def play(): open('x')\n", /Mettez le fichier dans le dossier du bot/],
    ["python", "from stallmanite import conveyor\ndef play(): conveyor.move_beam(9)\n", /doit être une Direction/],
    ["javascript", "export function play() { for (;;); }\n", /cherchez une boucle sans fin/],
    ["javascript", 'import fs from "fs";\n', /le module `fs` est introuvable\. Pour lire un fichier/],
    ["javascript", "function play() {}\n", /n’est pas exportée.*Écrivez/],
    ["javascript", "require('x');\n", /Un bot est un module ES/],
  ]) {
    await page.selectOption("#language", language);
    await ran(page);
    await write(page, text);
    const state = await run(page);
    const shown = await page.locator("#problem-list pre").first().textContent();
    assert.match(shown, french);
    // The language's own words for an error stay as they can be searched for.
    assert.doesNotMatch(shown.replace(/^(Traceback|OSError|\w+Error: (\[|\w+ is not defined)).*?(\. |$)/gm, ""), ENGLISH);
    if (state === "finished") assert.match(await page.locator(".entry .failure").first().textContent(), french);
  }
  await page.context().close();
});

test("the upload form's refusal of a script", async () => {
  await server.signUp("form");
  const { page } = await openPage(browser, { locale: "fr" });
  await server.signIn(page, "form");
  await page.goto(`${server.url}/contests/cup`);
  await page.setInputFiles("[name=file]", { name: "mine.py", mimeType: "text/plain", buffer: Buffer.from("def jouer(): pass\n") });
  await page.locator("#upload-form button").last().click();
  assert.match(await page.textContent(".hand-in .detail"), /ligne 1.*pas de fonction play.*Faut-il renommer jouer/);
  await page.context().close();
});

test("the starters' comments, in the editor and as a download, and the tutorial", async () => {
  const { page } = await open("reader");
  assert.match(await code(page), /^"""Un premier bot/);
  assert.equal(await ran(page), "finished");
  const zip = await page.evaluate(async () => [...new Uint8Array(await (await fetch("/starters/conveyor/cpp")).arrayBuffer())]);
  assert.match(strFromU8(unzipSync(Uint8Array.from(zip))["my-bot/my-bot.cpp"]), /^\/\/ Un premier bot/);

  await page.click("#tab-help");
  const [tutorial] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name: "Tutoriel" }).click()]);
  assert.equal(await tutorial.textContent("article[lang=fr] h1"), "Votre premier bot");
  assert.equal(await tutorial.locator("main .notice").count(), 0);
  assert.equal(await tutorial.getByRole("link", { name: "Votre premier bot" }).count(), 1);
  await tutorial.goto(`${server.url}/docs/editor`);
  assert.match(await tutorial.textContent("main .notice"), /en anglais/);
  await page.context().close();
});

for (const game of ["connect-four", "liars-dice", "salvage"]) {
  test(`an example's starter and tips: ${game}`, async () => {
    await server.contest(game, { game, house_bots: true, settings: {} });
    const { page } = await open(game, { contest: game });
    assert.match(await code(page), /Commencez par améliorer/);
    const tips = await page.evaluate(async () => {
      const [{ unpack }, { wordsFor }, { open }] = await Promise.all(["load", "words", "shapes/show"].map((it) => import(`/viewer/${it}.js`)));
      const frames = document.getElementById("viewer").getAttribute("frames");
      const { header, body } = unpack(await (await fetch(frames)).arrayBuffer());
      const parts = await Promise.all(header.parts.map(async (_, part) => (await fetch(`${frames}?part=${part}`)).text()));
      const read = async (language) => {
        const show = await open(header, body, wordsFor(language, header), null, (part, take) => take(parts[part]));
        return Array.from({ length: show.last + 1 }, (_, frame) => show.tips(frame).map(({ text }) => text)).flat();
      };
      return { english: await read("en"), french: await read("fr") };
    });
    assert.ok(tips.english.length > 0);
    assert.deepEqual([...new Set(tips.french.filter((tip, at) => tip === tips.english[at] || /\b(the|north|south|east|west)\b/i.test(tip)))], []);
    await page.context().close();
  });
}

test("a phrase book fills gaps with any text, and leaves other sentences alone", () => {
  const { below, pick } = chance(1);
  const junk = () => Array.from({ length: 1 + below(6) }, () => pick(["a", " ", "{x}", "$&", "é", "😀", "\\", "("])).join("");
  const translate = phraseBook([["from {x} to {y}", "vers {y} depuis {x}"], ["north", "le nord"], ["{x}{y}!", "{y}{x}"]]);
  for (let round = 0; round < 500; round++) {
    const [x, y] = [junk(), junk()];
    assert.equal(translate(`${y}\nError: from ${x} to ${y}. ${x}`), `${y}\nError: vers ${y} depuis ${x}. ${x}`);
  }
  assert.equal(translate("from north to south"), "vers south depuis le nord");
});

test("a package's refusals, from its manifest to its drawing", async () => {
  await server.signUp("organiser", { admin: true });
  const { page } = await openPage(browser, { locale: "fr" });
  await server.signIn(page, "organiser");
  const manifest = 'name = "mine"\nseats = ["a", "b"]\nmost_turns = 1\n';
  const rules = (toMove, drawing) => `export class Game {
    toMove() { return ${toMove}; }
    view() { return 0; }
    step() { this.over = true; }
    scores() { return [0, 0]; }
    draw() { return ${drawing}; }
  }`;
  for (const [files, french] of [
    [{ "rules.md": "" }, /manque game\.toml/],
    [{ "game.toml": `${manifest}fuel = "beaucoup"` }, /ligne 4.*un entier/],
    [{ "game.toml": `${manifest}titre = "x"` }, /champ .?titre.? inconnu/],
    [{ "game.toml": `${manifest}[settings.n]\ndefault = 9\nmin = 1\nmax = 2` }, /réglage n a une valeur par défaut qui doit/],
    [{ "game.toml": manifest, "game.js": "" }, /pas de règles ici\. Écrivez/],
    [{ "game.toml": manifest, "game.js": rules("[7]", "[]") }, /doit renvoyer une liste de places.*Aucun tour n’a été joué/s],
    [{ "game.toml": manifest, "game.js": rules("this.over ? [] : [0]", "[{ shape: 'circle' }]") }, /il lui faut x, y et radius/],
    [{ "game.toml": manifest, "game.js": rules("[]", "[]"), "bots/random.js": "1" }, /random\.js.*pas de fonction play/],
  ]) {
    const buffer = Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)]))));
    await page.goto(`${server.url}/admin/games`);
    await page.setInputFiles("[name=package]", { name: "mine.zip", mimeType: "application/zip", buffer });
    await page.getByRole("button", { name: "Vérifier et envoyer" }).click();
    const shown = `${await page.textContent("#problem")}\n${await page.textContent("#faults")}`;
    assert.match(shown, french);
    assert.doesNotMatch(shown, ENGLISH);
  }
  await page.context().close();
});
