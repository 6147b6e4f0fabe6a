// An organiser's afternoon, in a browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { crasher, house } from "./support/bots.js";
import { launch, openPage } from "./support/browser.js";
import { Server, until } from "./support/server.js";

const server = new Server();
let browser, page, errors;
before(async () => {
  await server.start();
  await server.signUp("organiser", { admin: true });
  browser = await launch();
  ({ page, errors } = await openPage(browser, { timezoneId: "Europe/Paris", reducedMotion: "reduce" }));
  page.on("dialog", (dialog) => dialog.accept());
  await server.signIn(page, "organiser");
});
after(() => Promise.all([browser?.close(), server.remove()]));

const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
const refusals = () => errors.splice(0).map((error) => error.match(/status of (\d+)/)?.[1] ?? error);

test("a contest's form keeps what was typed, takes local times, and shows names as text", async () => {
  const name = `<b id="injected">"Cup" & co</b>`;
  await page.goto(`${server.url}/admin`);
  await page.getByRole("link", { name: "New Conveyor contest" }).click();
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByLabel("Short name").fill("cup");
  await page.getByLabel("Deadline").fill("2099-07-01T18:00");
  await page.getByLabel("House bots").uncheck();
  await page.getByText("Game settings").click();
  await page.getByLabel("Zone size").fill("99");
  await page.getByLabel("Turns between throws").fill("9, 3");
  await page.getByLabel("Fuel per turn").fill("250 000");
  await press("Create the contest");

  assert.match(await page.locator("#problem").textContent(), /Zone size[^]*from 3 to 9/);
  assert.equal(await page.locator("[aria-invalid=true]").inputValue(), "99");
  await page.getByLabel("Zone size").fill("4");
  await press("Create the contest");
  await page.waitForURL("**/contests/cup");
  assert.equal(await page.locator("h1").textContent(), name);
  assert.match(await page.locator("#contest-head time").textContent(), /6:00\sPM/);
  const made = await server.api("GET", "/contests/cup");
  const { local_size, throw_intervals, fuel } = made.settings;
  assert.deepEqual(
    [made.deadline, made.house_bots, made.ladder, local_size, throw_intervals, fuel],
    ["2099-07-01T16:00:00Z", false, true, 4, [9, 3], 250_000],
  );

  await page.getByRole("link", { name: "Manage" }).click();
  await page.getByLabel("Ladder", { exact: true }).uncheck();
  await press("Save");
  await page.getByText("Saved.").waitFor();
  assert.deepEqual(await server.api("GET", "/contests/cup"), { ...made, ladder: false });
  assert.deepEqual(refusals(), ["422"]);
});

test("a hidden bracket is revealed round after round, to the stage and to the room", async () => {
  await server.contest("final");
  for (const index of [1, 2, 3, 4, 5]) await server.upload("final", `bot ${index}`, house(index % 2 ? "save-all" : "idle"));
  await page.goto(`${server.url}/admin/new-tournament/final`);
  await page.getByLabel("Format").selectOption("single_elimination");
  await page.getByLabel("Bots per table").fill("2");
  await page.getByLabel("Hide the results").check();
  await press("Count the games");
  await page.getByText(/at most \d+ games/).waitFor();
  assert.deepEqual((await server.api("GET", "/tournaments")).items, []);
  await press("Start the tournament");
  await page.waitForURL(/tournaments\/\d+$/);
  const address = page.url();
  const { standings } = await server.finished(address.split("/").at(-1));
  await page.locator(".bracket .decided").nth(3).waitFor();

  const room = await openPage(browser);
  await room.page.goto(address);
  await page.getByRole("link", { name: "Stage" }).click();
  await page.getByText("5 bots in the running").waitFor();
  for (const [round, decided] of [[1, 1], [2, 3], [3, 4]]) {
    for (const screen of [page, room.page]) assert.equal(await screen.locator("#champions").count(), 0);
    await press(`Reveal round ${round}`);
    await page.locator(`#slide-results-${round}`).waitFor();
    await room.page.locator(".bracket .decided").nth(decided - 1).waitFor();
    assert.equal(await room.page.locator(".bracket .decided").count(), decided);
  }
  await page.keyboard.press("ArrowRight");
  await page.locator("#slide-podium").waitFor();
  for (const screen of [page, room.page]) assert.equal(await screen.locator("#champions bdi").textContent(), standings[0].bot);

  await room.page.locator(".bracket a").last().click();
  await room.page.getByText(`${standings[0].bot} wins the table`).waitFor();
  await room.page.locator(".games tbody th a").first().click();
  await room.page.locator("stallmanite-viewer[data-state=ready]").waitFor();
  assert.deepEqual([...errors, ...room.errors], []);
  await room.page.context().close();
});

test("a bracket of duels has no crossing lines, and says where the score decided", async () => {
  await server.contest("duels");
  const bots = ["big-ones", "early-chance", "save-all", "perfectionist"].flatMap((name) => [`${name} a`, `${name} b`]);
  for (const name of bots) await server.upload("duels", name, house(name.slice(0, -2)));
  const onScore = ({ results, decided_by_lot }) => results[0].points === results[1].points && !decided_by_lot;
  const explained = [];
  for (const seed of [1, 2, 3]) {
    const { id, matches } = await server.tournament("duels", { format: "single_elimination", table_size: 2, bots, seed });
    await page.goto(`${server.url}/tournaments/${id}`);
    assert.equal(await page.getByText("decided on score").count(), matches.filter(onScore).length);
    explained.push(...matches.filter(onScore));

    const lines = await page.locator(".bracket .line").evaluateAll((paths) =>
      paths.map((path) => [0, path.getTotalLength()].map((at) => path.getPointAtLength(at)).map(({ x, y }) => ({ x, y }))),
    );
    assert.equal(lines.length, 6);
    const cross = ([a, b], [c, d]) => Math.abs(a.x - c.x) < 1 && (a.y - c.y) * (b.y - d.y) < 0;
    assert.ok(!lines.some((one) => lines.some((other) => cross(one, other))), `seed ${seed}`);
  }
  await page.goto(`${server.url}/matches/${explained[0].match_ids[0]}`);
  await page.getByText("the higher mean score decided").waitFor();
});

test("the cross table shows who finished ahead in each match", async () => {
  await server.contest("league");
  for (const name of ["idle", "save-all"]) for (const copy of "ab") await server.upload("league", `${name} ${copy}`, house(name));
  const { id, standings, matches } = await server.tournament("league", { format: "round_robin", table_size: 2, seed: 3 });
  const cell = (row, column) => {
    if (row === column) return "";
    const { results } = matches.find(({ bots }) => bots.includes(row) && bots.includes(column));
    const rank = (bot) => results.find((result) => result.bot === bot).rank;
    return ["0", "½", "1"][Math.sign(rank(column) - rank(row)) + 1];
  };
  await page.goto(`${server.url}/tournaments/${id}`);
  const expected = standings.flatMap((row) => standings.map((column) => cell(row.bot, column.bot)));
  assert.deepEqual(new Set(expected), new Set(["", "0", "½", "1"]));
  assert.deepEqual(await page.locator(".cross td").allTextContents(), expected);

  for (const table of [`/tournaments/${id}/standings.csv`, "/contests/league/leaderboard.csv"]) {
    const read = async (prefix) => Buffer.from(await (await fetch(server.url + prefix + table)).arrayBuffer()).toString();
    assert.equal(await read(""), `\ufeff${await read("/api/v1")}`);
  }
});

test("the queue shows a long tournament until it is cancelled, and a bot can be sent off and let back", async () => {
  await server.contest("long", { settings: { duration: 3600 } });
  for (const name of ["one", "two"]) await server.upload("long", name, house("save-all"));
  await page.goto(`${server.url}/admin/queue`);
  const { id } = await server.api("POST", "/contests/long/tournaments", { format: "round_robin", repeats: 1000 });
  await page.getByRole("rowheader", { name: "Tournament" }).waitFor();
  await page.goto(`${server.url}/tournaments/${id}`);
  await press("Cancel");
  await page.getByText("Cancelled", { exact: true }).waitFor();

  const board = async () => (await server.api("GET", "/contests/long/leaderboard")).items.map(({ bot }) => bot).sort();
  const manage = async (button, outcome) => {
    await page.getByText("Take it out of the contest").click();
    if (button === "Disqualify") await page.getByLabel("Reason").fill("<copied>");
    await Promise.all([page.waitForEvent("load"), press(button)]);
    await page.getByText(outcome).waitFor();
  };
  await page.goto(`${server.url}/contests/long/bots/one`);
  await manage("Disqualify", "Disqualified · <copied>");
  assert.deepEqual(await board(), ["two"]);
  await manage("Lift the disqualification", "Saved.");
  assert.deepEqual(await board(), ["one", "two"]);
  await manage("Withdraw this bot", "The bot is withdrawn.");
  assert.deepEqual(await board(), ["two"]);
  assert.deepEqual(errors, []);
});

test("failed matches are retried from the queue and from their tournament", async () => {
  await server.contest("unlucky");
  for (const name of ["one", "two", "damaged"]) await server.upload("unlucky", name, house("idle"));
  // A module that no worker has compiled yet, so that its stored bytes are read.
  const module = `'\\x${crasher("unseen").toString("hex")}'`;
  server.sql(`INSERT INTO chunks VALUES (sha256(${module}), 'rubbish');
    INSERT INTO blobs VALUES (sha256(${module}), 7);
    INSERT INTO blob_chunks VALUES (sha256(${module}), 0, sha256(${module}));
    UPDATE versions SET sha256 = sha256(${module}) WHERE bot_id = (SELECT id FROM bots WHERE name = 'damaged')`);
  const start = async () => (await server.api("POST", "/contests/unlucky/tournaments", { format: "round_robin", table_size: 2 })).id;
  const [first, second] = [await start(), await start()];
  const failures = async () => (await server.api("GET", "/queue")).failures.filter(({ kind }) => kind === "tournament");
  const all = await until("two failures in each", async () => (await failures()).length === 4 && failures());

  server.sql(`UPDATE chunks SET bytes = ${module} WHERE bytes = 'rubbish'`);
  await page.goto(`${server.url}/admin/queue`);
  await press("Retry", page.locator(`#failure-${all.find(({ tournament_id }) => tournament_id === first).match_id}`));
  await page.getByText("The match is back in the queue.").waitFor();
  assert.equal((await server.finished(first)).games_done, 6);
  assert.deepEqual((await failures()).map(({ tournament_id }) => tournament_id), [second, second]);

  await page.goto(`${server.url}/tournaments/${second}`);
  await press("Retry");
  assert.equal((await server.finished(second)).games_done, 6);
  assert.deepEqual(errors, []);
});

test("publishing lets a stranger download the modules", async () => {
  await server.contest("over");
  await server.upload("over", "champion", house("idle"));
  const download = () => fetch(`${server.url}/contests/over/bots/champion/versions/1/module`);
  assert.equal((await download()).status, 403);
  await page.goto(`${server.url}/admin/contests/over`);
  await press("Publish the modules");
  await page.getByText("Published:").waitFor();
  assert.deepEqual(Buffer.from(await (await download()).arrayBuffer()), house("idle"));
});

test("a class list makes accounts whose first passwords work, or names its bad row", async () => {
  const send = async (text) => {
    await page.setInputFiles("[name=file]", { name: "class.csv", mimeType: "text/csv", buffer: Buffer.from(text, "latin1") });
    await press("Preview");
  };
  await page.goto(`${server.url}/admin/users`);
  await send("login;nom\r\npupil1;Élève Un\r\n2 bad!;Élève Deux\r\n");
  assert.match(await page.locator("#problem").textContent(), /(row|line) 3/);
  await page.goto(`${server.url}/admin/users`);
  await send("Nom;Code\r\nÉlève Un;pupil1\r\n=1+1;pupil2\r\n");
  assert.match(await page.locator("#problem").textContent(), /no column of logins/);
  await page.getByLabel("Code", { exact: true }).selectOption("login");
  assert.match(await page.locator("#preview").innerText(), /pupil1\s+Élève Un/);
  assert.deepEqual((await server.api("GET", "/users?search=pupil1")).items, []);
  await press("Import 2 people");
  await page.locator(".secret").nth(1).waitFor();
  const [first, second] = await page.locator(".secret").allTextContents();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download as CSV").click()]);
  const saved = readFileSync(await download.path(), "utf8");
  assert.equal(saved, `\ufefflogin,real_name,password\npupil1,Élève Un,${first}\npupil2,'=1+1,${second}\n`);
  await server.api("POST", "/tokens", { login: "pupil1", password: first });

  // The teacher has seen it, so the site lets its holder do nothing until it is changed.
  const { page: pupil } = await openPage(browser);
  await pupil.goto(`${server.url}/sign-in?next=/account`);
  await pupil.fill("[name=login]", "pupil2");
  await pupil.fill("[name=password]", second);
  await pupil.press("[name=password]", "Enter");
  await pupil.goto(`${server.url}/contests`);
  assert.equal(await pupil.textContent("h1"), "Choose your password");
  await pupil.fill("[name=new_password]", second);
  await pupil.press("[name=new_password]", "Enter");
  assert.match(await pupil.textContent("#problem"), /password that you were given/);
  await pupil.fill("[name=new_password]", "one of my own");
  await pupil.press("[name=new_password]", "Enter");
  assert.equal(pupil.url(), `${server.url}/contests`);
  await assert.rejects(server.api("POST", "/tokens", { login: "pupil2", password: second }), /401/);
  await pupil.context().close();

  await page.goto(`${server.url}/admin/users?search=pupil1`);
  await press("Make admin");
  await page.getByRole("button", { name: "Remove admin" }).waitFor();
  await press("New password");
  await server.api("POST", "/tokens", { login: "pupil1", password: await page.locator(".secret").textContent() });
  await page.goto(`${server.url}/admin/users?search=pupil2`);
  await page.getByRole("link", { name: "pupil2" }).click();
  await page.getByLabel("Real name").fill("Élève Deux");
  await press("Save");
  await page.getByText("Élève Deux").waitFor();
  await page.getByLabel("Choose all on this page").check();
  await press("Delete the chosen accounts");
  await page.getByText("No account matches.").waitFor();
  await press("Close sign-up");
  await page.getByText("Only admins can make accounts.").waitFor();
  assert.match(await (await fetch(`${server.url}/sign-up`)).text(), /Sign-up is closed/);
  assert.deepEqual(refusals(), ["422", "422"]);
});
