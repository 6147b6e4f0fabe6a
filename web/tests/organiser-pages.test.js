// An organiser's pages say what happened, offer only what will work, and fit a phone.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";

import { strToU8, zipSync } from "fflate";

import { house } from "./support/bots.js";
import { accessibilityFindings, launch, openPage, root } from "./support/browser.js";
import { outOfView } from "./support/measure.js";
import { visit } from "./support/scene.js";
import { Server, until } from "./support/server.js";

const server = new Server();
let browser, admin, pupil, token;

before(async () => {
  await server.start();
  await server.signUp("organiser", { admin: true });
  token = await server.signUp("pupil");
  browser = await launch();
  const options = { timezoneId: "Asia/Tokyo", reducedMotion: "reduce" };
  [{ page: admin }, { page: pupil }] = [await openPage(browser, options), await openPage(browser, options)];
  await Promise.all([server.signIn(admin, "organiser"), server.signIn(pupil, "pupil")]);
});
after(() => Promise.all([browser?.close(), server.remove()]));

const press = (name, page = admin) => page.getByRole("button", { name, exact: true }).click();
const notice = () => admin.locator("[role=status].notice").textContent();

/** The viewer's gallery game as a zip, with one change to its manifest. */
function gallery(old = "", text = "") {
  const folder = path.join(root, "web/tests/viewer/gallery");
  const paths = readdirSync(folder, { recursive: true }).filter((file) => file.includes("."));
  const files = Object.fromEntries(paths.map((file) => [file, readFileSync(path.join(folder, file))]));
  return Buffer.from(zipSync({ ...files, "game.toml": strToU8(`${files["game.toml"]}`.replace(old, text)) }));
}

async function uploadGame(buffer) {
  await admin.goto(`${server.url}/admin/games`);
  await admin.setInputFiles("[name=package]", { name: "game.zip", mimeType: "application/zip", buffer });
  await press("Check and upload");
  return admin.locator("#problem, #uploaded").innerText();
}

async function fillContest(slug, page = admin) {
  await page.fill("[name=name]", slug);
  await page.fill("[name=slug]", slug);
  await page.uncheck("[name=ladder]");
}

test("a game's refusal is in plain words", async () => {
  for (const [zip, words] of [
    [gallery().subarray(0, 200), /the zip cannot be read: it is cut off or damaged/],
    [Buffer.from("%PDF-1.7"), /it is not a zip/],
    [gallery("most_turns = 6", 'most_turns = "six"'), /game\.toml:7: this must be a whole number.*, not "six"/],
  ]) {
    const refusal = await uploadGame(zip);
    assert.match(refusal, /The game did not pass its checks/);
    assert.match(refusal, words);
  }
});

test("an upload names its version, a new contest may take an earlier one, and a game says which it played", async () => {
  const [first, second] = [gallery(), gallery('default = "calm"', 'default = "wild"')];
  assert.match(await uploadGame(first), /passed its checks, and is version 1/);
  assert.match(await uploadGame(second), /passed its checks, and is version 2/);
  assert.match(await uploadGame(second), /already version 2 of gallery, so nothing was added/);
  assert.match(await uploadGame(first), /already version 1 of gallery, so nothing was added.*newest is version 2/s);
  await admin.locator("#uploaded").getByRole("link", { name: "New contest with version 1" }).click();
  const versions = admin.getByRole("navigation", { name: "Version of the game" });
  for (const [version, mood] of [["2", "wild"], ["1", "calm"]]) {
    await versions.getByRole("link", { name: version }).click();
    await versions.locator(`[aria-current]:text-is('${version}')`).waitFor();
    assert.equal(await admin.locator("[name='settings.mood']").inputValue(), mood);
  }
  assert.deepEqual(await accessibilityFindings(admin), []);
  await fillContest("art");
  await press("Create the contest");
  await admin.waitForURL("**/contests/art");
  assert.equal((await server.api("GET", "/contests/art")).package.version, 1);

  const { id } = await server.tournament("art", { format: "round_robin" });
  const [game] = (await server.api("GET", `/tournaments/${id}/games`)).items;
  for (const rules of ["/contests/art/rules", "/rules/gallery?version=1"]) {
    for (const address of [`/tournaments/${id}`, `/games/${game.id}`]) {
      await visit(pupil, server.url + address);
      const link = pupil.getByRole("link", { name: "The rules of" });
      assert.equal(await link.getAttribute("href"), rules);
      assert.match(await link.locator("..").textContent(), /Version 1/);
    }
    await pupil.keyboard.press("?");
    await pupil.getByRole("dialog").getByRole("link", { name: "The game’s rules" }).click();
    await pupil.locator("#legend").getByText("<b>Navy</b> square").waitFor();
    assert.equal(pupil.url(), server.url + rules);
    await server.api("PATCH", "/contests/art", { game_version: 2 });
  }
});

test("a second click on a button does nothing more, and shows no error", async () => {
  await server.contest("twice");
  await admin.goto(`${server.url}/admin/contests/twice/announcements`);
  await admin.fill("[name=text]", "Once");
  const sent = await admin.locator("[value=announce]").evaluate((button) => {
    const allowed = [];
    addEventListener("submit", (event) => allowed.push(!event.defaultPrevented));
    button.click();
    button.click();
    return allowed;
  });
  assert.deepEqual(sent, [true, false]);
  await admin.getByText("Saved.").waitFor();

  // Without scripts both requests arrive, together or one after the other.
  for (const [address, slug, action] of [["/admin/new-contest/conveyor", "fresh", ""], ["/admin/contests/twice/afterwards", "copied", "copy"]]) {
    await admin.goto(server.url + address);
    const fields = await admin.locator("form:has([name=slug])").evaluate((form) => Object.fromEntries(new FormData(form)));
    const send = () => admin.request.post(server.url + address, { form: { ...fields, name: slug, slug, do: action } });
    for (const answer of [...(await Promise.all([send(), send()])), await send()]) {
      assert.deepEqual([answer.status(), answer.url().split("/").at(-1)], [200, slug]);
    }
  }
});

test("a new contest says how contestants get in, and that works", async () => {
  for (const [slug, visibility, code, words] of [
    ["open", "public", "", /Give this page’s address to the contestants\.$/],
    ["coded", "public", "sesame", /address and the join code/],
    ["closed", "members", "", /Only its members can see it/],
    ["invited", "members", "sesame", /Only its members can see it/],
  ]) {
    await admin.goto(`${server.url}/admin/new-contest/conveyor`);
    await fillContest(slug);
    await admin.selectOption("[name=visibility]", visibility);
    await admin.fill("[name=join_code]", code);
    await press("Create the contest");
    await admin.waitForURL(visibility === "public" ? `**/contests/${slug}` : `**/contests/${slug}/people`);
    assert.match(await notice(), words);
  }
  await pupil.goto(await admin.locator("#invitation").textContent());
  await press("Join the contest", pupil);
  await pupil.waitForURL("**/contests/invited");
});

test("times in rulings and refusals are in the reader's zone", async () => {
  await server.contest("times", { deadline: "2031-05-04T10:30:00Z" });
  await server.api("PUT", "/contests/times/members/pupil", {});
  await admin.goto(`${server.url}/admin/contests/times/people/pupil`);
  await admin.locator("[name=deadline]").fill("2031-05-01T09:00");
  await admin.locator("[value=extend]").click();
  assert.match(await admin.locator("#problem").innerText(), /May 4, 2031, 7:30\sPM/);

  await admin.goto(`${server.url}/admin/contests/times`);
  await admin.locator("[name=deadline]").fill("2031-05-06T09:00");
  await server.api("PATCH", "/contests/times", { deadline: "2031-05-05T10:30:15Z" });
  await press("Save");
  assert.match(await admin.locator("#problem").innerText(), /Deadline \(May 5, 2031, 7:30:15\sPM\)/);

  await admin.goto(`${server.url}/admin/contests/times/rulings`);
  assert.match(await admin.locator("#rulings").innerText(), /May 4, 2031, 7:30\sPM → May 5, 2031, 7:30:15\sPM/);
  assert.doesNotMatch(await admin.locator("main").innerText(), /UTC|\d{4}-\d\d-\d\d/);
});

test("on a phone, People shows each extension and Marks each total", async () => {
  await server.contest("phone", { deadline: "2031-05-04T10:30:00Z", team_size: 2, house_bots: true });
  await server.upload("phone", "A bot with a long name", house("idle"), token);
  await server.api("PUT", "/contests/phone/members/pupil", { team: "The conveyor belts" });
  await server.api("PUT", "/contests/phone/extensions/pupil", { deadline: "2031-05-06T10:30:00Z" });
  for (const name of ["First steps", "Beat idle", "Beat the rest", "Bonus round"]) {
    await server.api("POST", "/contests/phone/milestones", { name, opponents: ["idle"], seeds: 1, marks: 10 });
  }
  const { page } = await openPage(browser, { viewport: { width: 360, height: 720 } });
  await server.signIn(page, "organiser");
  for (const [tab, cell] of [["people", "#member-pupil time"], ["marks", "#marks tr > :last-child"]]) {
    await visit(page, `${server.url}/admin/contests/phone/${tab}`);
    await page.locator(".scroll").first().scrollIntoViewIfNeeded();
    assert.deepEqual(await outOfView(page.locator(cell)), [], tab);
  }
  await page.context().close();
});

test("no page of an archived contest offers a form that it would refuse", async () => {
  await server.contest("old", { join_code: "sesame", team_size: 2, bots_per_user: 3, deadline: "2031-05-04T10:30:00Z", house_bots: true });
  await server.api("POST", "/contests/old/join", { code: "sesame" }, token);
  for (const [name, module] of [["mine", "idle"], ["mine", "save-all"], ["gone", "idle"]]) await server.upload("old", name, house(module), token);
  await server.api("DELETE", "/contests/old/bots/gone", undefined, token);
  await server.api("POST", "/contests/old/announcements", { text: "Welcome" });
  await server.api("POST", "/contests/old/milestones", { name: "Beat idle", opponents: ["idle"], seeds: 1, marks: 10 });
  const { id } = await server.tournament("old", { format: "round_robin", hidden: true, games_per_match: 1 });
  await until("the archive", () => server.api("POST", "/contests/old/archive", {}).catch(() => false));

  /** Follows every link within the contest, and gives each page's buttons that send a form. */
  async function crawl(page, starts) {
    const [waiting, offered] = [new Set(starts), []];
    for (const address of waiting) {
      await page.goto(server.url + address);
      const buttons = await page.locator("main form[method=post] button:not([type=button]):enabled").evaluateAll((all) => all.map((it) => it.value || it.textContent));
      offered.push(...buttons.map((button) => `${address}: ${button}`));
      for (const link of await page.locator("main a[href]").evaluateAll((all) => all.map((it) => it.pathname))) {
        if (/\/old\b/.test(link) && !/^\/api|\.(csv|zip)$|\/(module|source)$/.test(link)) waiting.add(link);
      }
    }
    assert.ok(waiting.size > 8, [...waiting].join(" "));
    return offered;
  }
  const starts = ["/contests/old", "/join/old", `/tournaments/${id}`, `/tournaments/${id}/stage`];
  assert.deepEqual(await crawl(pupil, starts), []);
  const afterwards = ["unarchive", "copy", "delete"].map((button) => `/admin/contests/old/afterwards: ${button}`);
  assert.deepEqual(await crawl(admin, [...starts, "/admin", "/admin/new-tournament/old"]), afterwards);
  assert.equal(await admin.goto(`${server.url}/admin`).then(() => admin.locator("[href$='new-tournament/old']").count()), 0);
});
