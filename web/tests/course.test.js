// A course on the pages: a lecturer, an assistant and their students.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";

import { house } from "./support/bots.js";
import { accessibilityFindings, binary, launch, openPage } from "./support/browser.js";
import { PASSWORD, Server, until } from "./support/server.js";

const server = new Server();
const manage = "/admin/contests/ai";
const tokens = {};
let browser, lecturer, assistant, student;

async function visitor(login, options) {
  const { page } = await openPage(browser, { reducedMotion: "reduce", timezoneId: "UTC", ...options });
  page.on("dialog", (dialog) => dialog.accept());
  if (login) await server.signIn(page, login);
  return page;
}

before(async () => {
  [browser] = await Promise.all([launch(), server.start()]);
  await server.signUp("lecturer", { admin: true });
  for (const login of ["assistant", "pupil1", "pupil2"]) tokens[login] = await server.signUp(login);
  // No admin makes these two, so the class list will have to confirm them.
  for (const login of ["pupil3", "pupil4"]) tokens[login] = (await server.api("POST", "/users", { login, password: PASSWORD }, tokens.pupil1)).token;
  [lecturer, assistant, student] = await Promise.all(["lecturer", "assistant", "pupil1"].map((login) => visitor(login)));
});
after(() => Promise.all([browser?.close(), server.remove()]));

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const go = (page, address) => page.goto(server.url + address);

/** Checks a page on a laptop and on a phone. With PICTURES set to a folder, it photographs both. */
async function inspect(page, name) {
  assert.deepEqual(await accessibilityFindings(page), [], name);
  for (const width of [380, 1200]) {
    await page.setViewportSize({ width, height: 760 });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} fits ${width} px`);
    if (process.env.PICTURES) await page.screenshot({ path: path.join(process.env.PICTURES, `${name}-${width}.png`), fullPage: true });
  }
  assert.doesNotMatch(await page.content(), /⟦/, name);
}

const SOURCE = `int Nearest(const int *x, const int *y, int count, int px, int py) {
    int best = -1, shortest = 1000;
    for (int i = 0; i < count; i++) {
        int distance = abs(x[i] - px) + abs(y[i] - py);
        if (distance < shortest) { shortest = distance; best = i; }
    }
    return best;
}\n`;

function handIn(login, name, module, source) {
  const form = new FormData();
  form.set("name", name);
  form.set("file", new Blob([house(module)]), "bot.wasm");
  form.set("source", new Blob([source]), "bot.cpp");
  return server.api("POST", "/contests/ai/bots", form, tokens[login]);
}

test("the lecturer opens a private contest for pairs, enrols the class and names an assistant", async () => {
  await go(lecturer, "/admin/new-contest/conveyor");
  await lecturer.getByLabel("Name", { exact: true }).fill("Introduction to AI");
  await lecturer.getByLabel("Short name").fill("ai");
  await lecturer.getByLabel("Description").fill("# Your task\nWrite a bot **in pairs**.\n\n- Pass the milestones\n- No <script>alert(1)</script>");
  await lecturer.getByLabel("Deadline").fill("2099-06-01T18:00");
  await lecturer.getByLabel("Join code").fill("open sesame");
  await lecturer.getByLabel("Who can see it").selectOption("members");
  await lecturer.getByLabel("Team size").fill("2");
  await lecturer.getByLabel("Ladder", { exact: true }).uncheck();
  await press(lecturer, "Create the contest");
  await lecturer.waitForURL(/people/);
  await go(lecturer, "/contests/ai");
  assert.equal(await lecturer.textContent("#description strong"), "in pairs");
  assert.match(await lecturer.textContent("#description"), /No <script>/);
  await server.api("PATCH", "/contests/ai", { settings: { duration: 120 }, description: "# Your task\nWrite a bot **in pairs**.\n\n- Pass the milestones\n- Explain your method in a comment" });

  await go(lecturer, `${manage}/people`);
  await lecturer.getByRole("link", { name: "Import a class" }).click();
  const rows = [3, 4, 5].map((n) => `Student,${n},pupil${n},pupil${n}@example.edu,${n < 5 ? "Pair B" : ""}\n`);
  const buffer = Buffer.from(`First name,Last name,Username,Email address,Groups\n${rows.join("")}`);
  await lecturer.setInputFiles("[name=file]", { name: "participants.csv", mimeType: "text/csv", buffer });
  await press(lecturer, "Preview");
  assert.match(await lecturer.locator("#preview").innerText(), /pupil3\s+has an account[^]*Pair B/i);
  await inspect(lecturer, "class-list");
  await press(lecturer, "Import 3 people");
  assert.match(await lecturer.textContent("#problem"), /pupil3.*for themselves/);
  for (const login of ["pupil3", "pupil4"]) await lecturer.check(`[name="confirm.${login}"]`);
  await press(lecturer, "Import 3 people");
  const password = await lecturer.locator(".secret").textContent();
  await lecturer.reload();
  assert.equal(await lecturer.locator(".secret").textContent(), password, "sent twice, it keeps the one new password");

  await go(lecturer, `${manage}/people`);
  await lecturer.getByLabel("Login").fill("assistant");
  await press(lecturer, "As staff");
  await lecturer.locator("#member-assistant").waitFor();
});

test("a student comes in by the invitation link, makes a team and sees an announcement arrive", async () => {
  assert.equal((await go(student, "/contests/ai")).status(), 404);
  await student.goto(await lecturer.getByRole("link", { name: server.url }).textContent());
  await press(student, "Join the contest");
  await student.getByRole("link", { name: "Team", exact: true }).click();
  await student.getByLabel("Name", { exact: true }).fill("Pair Z");
  await press(student, "Make a team");
  await student.getByLabel("The team’s new name").fill("Pair A");
  await press(student, "Rename the team");
  await student.getByRole("heading", { name: "Pair A" }).waitFor();
  const code = await student.textContent("#team-code");
  await server.api("POST", "/contests/ai/join", { code: "open sesame" }, tokens.pupil2);
  await server.api("POST", "/contests/ai/teams/join", { code }, tokens.pupil2);
  await student.locator("#mates").getByText("pupil2").waitFor();
  await inspect(student, "team");

  await go(student, "/contests/ai");
  await go(assistant, `${manage}/announcements`);
  await assistant.getByLabel("New announcement").fill("The lab is in room *B12* this week.");
  await press(assistant, "Announce");
  assert.equal(await student.textContent("#announcements em"), "B12");
  await handIn("pupil2", "alpha", "save-all", SOURCE);
  await student.locator("#mine").getByText("alpha").waitFor();
  await inspect(student, "contest");
});

test("the assistant sets milestones, gives an extension, marks and looks at a copy", async () => {
  await go(assistant, `${manage}/marks`);
  for (const [name, opponent, marks] of [["Beat idle", "idle", "7,5"], ["Beat big-ones", "big-ones", "12.5"]]) {
    await assistant.getByLabel("Name", { exact: true }).fill(name);
    await assistant.getByLabel("Opponents").fill(opponent);
    await assistant.getByRole("textbox", { name: "Marks" }).fill(marks);
    await assistant.getByLabel("Seeds", { exact: true }).fill("2");
    await press(assistant, "Add the milestone");
    await assistant.getByRole("heading", { name }).waitFor();
  }
  await go(student, "/contests/ai/milestones");
  await student.getByRole("row", { name: /Beat idle\s+Passed/ }).waitFor();
  await student.getByRole("row", { name: /Beat big-ones\s+(Not )?passed/i }).waitFor();
  await inspect(student, "milestones");

  await go(assistant, `${manage}/people/pupil3`);
  await inspect(assistant, "person");
  await assistant.getByLabel("Their deadline").fill("2099-06-03T18:00");
  await assistant.fill("#why-extend", "Doctor’s note");
  await press(assistant, "Give the extension");
  await assistant.locator("#member-pupil4 time").waitFor();
  await inspect(assistant, "people");
  await go(assistant, `${manage}/rulings`);
  await assistant.getByRole("row", { name: /Extension pupil3.*assistant.*Doctor’s note/ }).waitFor();
  await inspect(assistant, "rulings");

  await handIn("pupil4", "beta", "big-ones", `// Our own work\n${SOURCE.replaceAll("best", "found").replaceAll("distance", "d")}`);
  await go(assistant, `${manage}/marks`);
  await press(assistant, "Start marking");
  await assistant.locator("#marked").waitFor();
  await inspect(assistant, "marks");
  const french = await visitor("assistant", { locale: "fr" });
  await go(french, `${manage}/marks`);
  const [download] = await Promise.all([french.waitForEvent("download"), french.click("#marks a[href$='.csv']")]);
  const table = readFileSync(await download.path(), "utf8");
  assert.match(table, /^pupil1;;;;Pair A;alpha;1;marked;7,5;/m);
  assert.match(table, /^pupil3;Student 3;pupil3@example.edu;;Pair B;beta;/m);
  assert.match(table, /^pupil5;Student 5;pupil5@example.edu;;;;;no_entry;0;0;0;;0;0$/m);
  await go(french, `${manage}/copies`);
  await inspect(french, "copies-fr");
  await french.context().close();

  await go(assistant, `${manage}/copies`);
  assert.match(await assistant.textContent("#copies"), /alpha[^]*house:save-all/);
  await assistant.getByRole("row", { name: /alpha.*beta/ }).getByRole("link", { name: "Side by side" }).click();
  await assistant.locator(".listing").nth(1).waitFor();
  // Five lines each: the starter has the same `for` line.
  assert.equal(await assistant.locator(".listing mark").count(), 10);
  await inspect(assistant, "copying");
});

test("a final names the team whose extension it waits for, and goes on when staff say so", async () => {
  await server.api("PATCH", "/contests/ai", { deadline: new Date().toISOString() });
  const { id } = await server.api("POST", "/contests/ai/tournaments", { format: "round_robin", name: "Heat" });
  await go(student, `/tournaments/${id}`);
  assert.doesNotMatch(await student.textContent("#extensions"), /Pair B/);
  await go(assistant, `/tournaments/${id}`);
  assert.match(await assistant.textContent("#extensions"), /Pair B/);
  await inspect(assistant, "extensions");
  await press(assistant, "Start now, with their present versions");
  await server.finished(id);
  await student.locator("#extensions").waitFor({ state: "detached" });
  await server.api("DELETE", "/contests/ai/extensions/pupil3");
});

test("new settings are saved only once their cost has been shown", async () => {
  const duration = async () => (await server.api("GET", "/contests/ai")).settings.duration;
  await go(assistant, manage);
  await assistant.locator("details:has([name$=duration])").evaluateAll((all) => all.forEach((each) => (each.open = true)));
  await assistant.fill("[name='settings.duration']", "60");
  await press(assistant, "Save");
  assert.match(await assistant.textContent("#cost"), /Nothing is saved yet[^]*milestone games are played again/);
  assert.equal(await duration(), 120);
  await inspect(assistant, "cost");
  await press(assistant, "Save all the same");
  await assistant.getByText("Saved.").waitFor();
  assert.equal(await duration(), 60);
});

test("a crash of an uploaded game's rules is shown to staff, who void the match that cannot be played", async () => {
  const folder = mkdtempSync(path.join(tmpdir(), "stallmanite-faulty-"));
  const stallmanite = (...args) => execFileSync(binary, args, { cwd: folder, env: server.environment });
  stallmanite("game", "new", "stones", "--lang", "python");
  const rules = path.join(folder, "stones/game.py");
  const faults = "        assert actions != {0: 'sesame'}\n        assert getattr(self, 'given', 0) != 33\n        if type";
  const faulty = readFileSync(rules, "utf8").replace("        if type", faults);
  writeFileSync(rules, faulty.replace("        self.seat = 0", "        self.seat, self.given = 0, settings['stones']"));
  stallmanite("game", "pack", "stones", "-o", "stones.zip");
  const post = (route, file, bytes, fields = {}) => {
    const form = new FormData();
    form.set("file", new Blob([bytes]), file);
    for (const [name, value] of Object.entries(fields)) form.set(name, value);
    return server.api("POST", route, form);
  };
  await post("/game-packages", "stones.zip", readFileSync(path.join(folder, "stones.zip")));
  rmSync(folder, { recursive: true });
  await server.contest("faulty", { game: "stones", settings: {}, house_bots: true });
  await post("/contests/faulty/bots", "bot.py", "def play(view):\n    return 'sesame'", { name: "provokes" });
  await until("the crash", async () => (await server.api("GET", "/contests/faulty")).faults);
  await go(lecturer, "/admin/contests/faulty");
  await lecturer.locator("#has-faults a").click();
  assert.match(await lecturer.textContent("#crashes"), /provokes[^]*sesame[^]*AssertionError/);
  await inspect(lecturer, "crashes");

  await server.api("PATCH", "/contests/faulty", { settings: { stones: 33 } });
  const { id } = await server.api("POST", "/contests/faulty/tournaments", { format: "round_robin", bots: ["provokes", "random"] });
  await until("the failure", async () => (await server.api("GET", `/tournaments/${id}/summary`)).status === "failed");
  await lecturer.reload();
  await inspect(lecturer, "faults");
  await press(lecturer, "Void its failed matches");
  const { matches } = await server.finished(id);
  await go(lecturer, `/matches/${matches[0].match_ids[0]}`);
  await lecturer.getByText("staff voided it").waitFor();
  await server.api("DELETE", "/contests/faulty?confirm=faulty");
});

test("afterwards it is a site on any host, then archived, copied and deleted", async () => {
  await server.tournament("ai", { format: "round_robin", name: "Final" });
  await server.tournament("ai", { format: "round_robin", name: "Secret", hidden: true });
  await go(lecturer, `${manage}/afterwards`);
  await inspect(lecturer, "afterwards");
  const [download] = await Promise.all([lecturer.waitForEvent("download"), lecturer.getByText("Download the site").click()]);
  const folder = mkdtempSync(path.join(tmpdir(), "stallmanite-static-"));
  execFileSync("python3", ["-m", "zipfile", "-e", await download.path(), path.join(folder, "ai")]);
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const host = createServer(({ url }, response) => {
    const file = path.join(folder, url);
    if (!existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": types[path.extname(file)] ?? "application/octet-stream" }).end(readFileSync(file));
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  try {
    const { page, errors } = await openPage(browser, { reducedMotion: "reduce" });
    const index = `http://127.0.0.1:${host.address().port}/ai/index.html`;
    await page.goto(index);
    await inspect(page, "static");
    await page.getByRole("link", { name: "Secret" }).click();
    await page.getByRole("heading", { name: "Secret" }).waitFor();
    assert.equal(await page.locator("a[href^=game-]").count(), 0);
    await page.goto(index);
    await page.getByRole("link", { name: "Final" }).click();
    await page.locator("a[href^=game-]").first().click();
    await page.locator("stallmanite-viewer[data-state=ready]").waitFor();
    await inspect(page, "static-game");
    assert.deepEqual(errors, []);
  } finally {
    host.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  }

  await press(lecturer, "Archive the contest");
  await lecturer.getByRole("button", { name: "Bring it out of the archive" }).waitFor();
  await go(student, "/contests/ai");
  assert.match(await student.textContent("#upload"), /archived/);
  await lecturer.getByLabel("Name", { exact: true }).fill("Next year");
  await lecturer.getByLabel("Short name", { exact: true }).fill("next");
  await press(lecturer, "Create the contest");
  assert.equal(await lecturer.getByLabel("Team size").inputValue(), "2");
  await inspect(lecturer, "settings");
  await go(lecturer, `${manage}/afterwards`);
  await lecturer.getByLabel("Its short name").fill("ai");
  await press(lecturer, "Delete the contest");
  await lecturer.getByText("The contest is deleted.").waitFor();
  assert.deepEqual((await server.api("GET", "/contests")).items.map(({ slug }) => slug), ["next"]);
});
