// From a learning platform's link to marks in its gradebook, through LTI 1.3.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";

import { house } from "./support/bots.js";
import { accessibilityFindings, launch, openPage, root } from "./support/browser.js";
import { Server, until } from "./support/server.js";

const LTI = "https://purl.imsglobal.org/spec/lti/claim/";
const LIS = "http://purl.imsglobal.org/vocab/lis/v2/";
const student = (login, more) => ({ name: `Pupil ${login}`, email: `${login}@example.edu`, roles: [`${LIS}membership#Learner`], ...more });
const PEOPLE = {
  t: { name: "The Teacher", email: "teacher@example.edu", roles: [`${LIS}membership#Instructor`] },
  a: student("aa"),
  b: student("bb"),
  c: student("cc", { roles: [`${LIS}membership#Learner`, `${LIS}institution/person#Instructor`, `${LIS}system/person#Administrator`] }),
  d: student("dd"),
  gone: student("gone", { status: "Inactive" }),
};

const server = new Server();
let browser, process_, home, admin, teacher;

/** Changes what the platform holds, and gives all of it. */
async function platform(changes = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(changes) };
  return (await fetch(`${home}/state`, request)).json();
}

before(async () => {
  const cache = process.env.XDG_CACHE_HOME ?? path.join(homedir(), ".cache");
  const [python, script] = [path.join(cache, "stallmanite/training/bin/python"), path.join(root, "web/tests/support/lti_platform.py")];
  process_ = spawn(python, [script], { stdio: ["ignore", "pipe", "inherit"], env: { ...process.env, no_proxy: "127.0.0.1" } });
  const started = Promise.race([once(process_.stdout, "data"), once(process_, "exit").then(() => ["nowhere"])]);
  [browser, home] = await Promise.all([launch(), started.then(([line]) => String(line).trim()), server.start()]);
  await platform({ people: PEOPLE });
  await server.contest("ai", { visibility: "members", team_size: 2, deadline: "2099-01-01T00:00:00Z", settings: { duration: 150 } });
  await server.contest("other", { visibility: "members" });
  await server.api("POST", "/contests/ai/milestones", { name: "Beat idle", opponents: ["idle"], seeds: 1, marks: 10, scale: [0, 1] });
  await server.api("PATCH", "/settings", { sign_up_open: false });
  await server.signUp("organiser", { admin: true });
  ({ page: admin } = await openPage(browser));
  await server.signIn(admin, "organiser");
});

after(async () => {
  process_?.kill();
  await Promise.all([browser?.close(), server.remove()]);
});

async function look(page, name) {
  const ours = page.frames().find((frame) => frame.url().startsWith(server.url));
  assert.deepEqual(await accessibilityFindings(ours), [], name);
  assert.doesNotMatch(await ours.content(), /⟦/, name);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true });
}

/** Shows an address in a frame of the platform, where the tool gets no cookies, in a new browser profile. */
async function framed(address, options) {
  const { page } = await openPage(browser, options);
  await page.goto(`${home}/frame?${new URLSearchParams({ src: address })}`);
  return [page, page.frameLocator("iframe")];
}

/** Follows a link in the whole window, in a new browser profile. */
async function click(who, link = "ai/0", options) {
  const { page } = await openPage(browser, options);
  await page.goto(`${home}/open/${who}/${link}`, { waitUntil: "commit" });
  await page.waitForURL(`${server.url}/**`);
  return page;
}

/** The API's token of whoever a page is signed in as. */
async function tokenOf(page) {
  return (await page.context().cookies()).find((cookie) => cookie.name === "stallmanite_session")?.value;
}

async function refused(page, words) {
  assert.match(await page.textContent("#problem"), words);
  assert.equal(await tokenOf(page), undefined);
  await page.context().close();
}

const members = async () => (await server.api("GET", "/contests/ai/members")).items.map((it) => it.login + (it.staff ? "*" : ""));
const course = async () => (await server.api("GET", "/contests/ai/courses")).items[0];
const gradebook = async (column) => Object.fromEntries(Object.entries((await platform()).scores[column] ?? {}).map(([who, it]) => [who, it.scoreGiven]));

test("a platform registers itself with an admin's link, once", async () => {
  await admin.goto(`${server.url}/admin/platforms`);
  await admin.click("[value=invite]");
  const offer = new URLSearchParams({ openid_configuration: `${home}/configuration`, registration_token: "once" });
  const link = `${await admin.textContent("#registration-link")}&${offer}`;
  const [page, frame] = await framed(link);
  const told = page.evaluate(() => new Promise((resolve) => window.addEventListener("message", (event) => resolve(event.data.subject))));
  await frame.locator("#close").click();
  assert.equal(await told, "org.imsglobal.lti.close");
  await page.reload();
  assert.match(await frame.locator("#problem").textContent(), /has been used/);
  await page.context().close();
  await admin.goto(`${server.url}/admin/platforms?id=1`);
  assert.equal(await admin.inputValue("[name=deployments]"), "deployment-1");
  await look(admin, "platforms");
});

test("a teacher adds the contest to a course with its key, and the whole roster comes", async () => {
  await refused(await click("a", "ai/new"), /teacher has not yet chosen/);
  await admin.goto(`${server.url}/admin/contests/ai/courses`);
  const key = await admin.textContent("#course-key");
  const [page, frame] = await framed(`${home}/open/t/ai/new`);
  await frame.locator("[name=key]").fill("a-guess");
  await frame.locator("[value=choose]").click();
  assert.match(await frame.locator("#problem").textContent(), /no contest has this key/i);
  await look(page, "choose");
  await frame.locator("[name=key]").fill(` ${key.toUpperCase()} `);
  await frame.locator("[value=choose]").click();
  await frame.locator("#add-link").click();
  await frame.getByText("Added").waitFor();
  await page.context().close();
  assert.equal((await platform()).columns[0].scoreMaximum, 10);
  await until("the roster", async () => (await members()).length === 5);
  assert.deepEqual(await members(), ["aa", "bb", "cc", "dd", "teacher*"]);

  // Being staff by one course's word adds the contest to no other, and nor does its spent key.
  const elsewhere = await click("t", "elsewhere/0");
  assert.equal(await elsewhere.locator("[name=contest]").count(), 0);
  await elsewhere.fill("[name=key]", key);
  await elsewhere.click("[value=choose]");
  await refused(elsewhere, /has been used/);

  teacher = await click("t");
  teacher.on("dialog", (dialog) => dialog.accept());
  await teacher.waitForURL("**/admin/contests/ai/courses");
  await assert.rejects(server.api("GET", "/contests/other", undefined, await tokenOf(teacher)), /404/);
  await assert.rejects(server.api("GET", "/users", undefined, await tokenOf(teacher)), /403/);
});

test("a launch that is wrong in any way, or sent again, signs no one in and says why", async () => {
  const now = Math.floor(Date.now() / 1000);
  for (const [changes, words] of [
    [{ other_key: true }, /signature/],
    [{ forged: { iss: "https://other.example" } }, /issuer/],
    [{ forged: { aud: "client-8" } }, /another client id/],
    [{ forged: { aud: ["client-7", "client-8"], azp: "client-8" } }, /another client id/],
    [{ forged: { [`${LTI}deployment_id`]: "deployment-2" } }, /deployment, "deployment-2", is unknown/],
    [{ forged: { nonce: "another" } }, /nonce/],
    [{ forged: { iat: now - 900, exp: now - 600 } }, /expired/],
    [{ forged: { iat: now + 600, exp: now + 900 } }, /clock/],
    [{ forged: { [`${LTI}roles`]: [`${LIS}membership#Mentor`] } }, /neither a student nor a teacher/],
  ]) {
    await platform({ forged: {}, other_key: false, ...changes });
    await refused(await click("a"), words);
  }
  await platform({ forged: {} });
  const page = await click("a");
  await page.waitForURL("**/contests/ai/editor*");
  await page.context().close();
  const { last_launch: sent } = await platform();
  const send = async (state) => (await fetch(sent.launch_url, { method: "POST", body: new URLSearchParams({ ...sent, state }) })).text();
  assert.match(await send(sent.state), /used already/);
  assert.match(await send(`${sent.state}x`), /did not begin at this server/);
});

test("a pair, a late hand-in and an adjustment reach the gradebook, through an outage", async () => {
  const [outer, frame] = await framed(`${home}/open/a/ai/0`);
  await frame.getByText("You will be signed in as Pupil aa.").waitFor();
  await look(outer, "framed");
  const [first] = await Promise.all([outer.context().waitForEvent("page"), frame.locator("[value=enter]").click()]);
  await first.waitForURL("**/contests/ai/editor*");
  const [second, late] = [await click("b"), await click("c", "ai/0", { locale: "fr" })];
  const [a, b, c] = await Promise.all([first, second, late].map(tokenOf));
  await Promise.all([first, second].map((page) => page.context().close()));
  await assert.rejects(server.api("GET", "/contests/ai/marks", undefined, c), /403/);
  const { code } = await server.api("POST", "/contests/ai/teams", { name: "Pair" }, a);
  await server.api("POST", "/contests/ai/teams/join", { code }, b);
  await server.upload("ai", "ours", house("save-all"), b);
  await server.upload("ai", "slow", house("idle"), c);

  await server.api("PATCH", "/contests/ai", { deadline: new Date(), late_until: "2099-01-01T00:00:00Z", late_penalty: 25 });
  await late.goto(`${server.url}/contests/ai`);
  assert.match(await late.textContent("#late"), /perd 25\s% de sa note/);
  await look(late, "late");
  await server.upload("ai", "slow", house("big-ones"), c);
  await server.api("PATCH", "/contests/ai", { late_until: new Date() });

  await teacher.goto(`${server.url}/admin/contests/ai/people/aa`);
  await teacher.fill("[name=marks]", "-1,5");
  await teacher.fill("[name=comment]", "Missed the oral");
  await teacher.click("[value=adjust]");
  await teacher.goto(`${server.url}/admin/contests/ai/people/cc`);
  await teacher.fill("[name=text]", "Late, but **good**.");
  await teacher.click("[value=feedback]");
  await teacher.goto(`${server.url}/admin/contests/ai/marks`);
  await teacher.click("[value=mark]");
  await teacher.locator("#marked").waitFor();
  await look(teacher, "marks");
  assert.deepEqual((await platform()).scores, {}, "nothing is sent before the release");

  await platform({ outages: [null, 503] });
  await teacher.getByRole("link", { name: "See Copying, then release" }).click();
  await look(teacher, "release");
  await teacher.click("[value=release]");
  const stalled = await until("the outage", async () => ((await course()).error ? course() : undefined));
  assert.deepEqual([stalled.marks_sent, stalled.marks_waiting], [1, 3]);
  assert.match(stalled.error, /answered 503/);
  await teacher.goto(`${server.url}/admin/contests/ai/courses`);
  await look(teacher, "courses");
  await server.stop();
  await server.start();
  await until("the marks", async () => (await course()).marks_sent === 4);
  assert.deepEqual(await gradebook(0), { a: 8.5, b: 10, c: 7.5, d: 0 });
  const { scoreMaximum, comment, gradingProgress } = (await platform()).scores[0].a;
  assert.deepEqual([scoreMaximum, comment, gradingProgress], [10, "Missed the oral", "FullyGraded"]);

  await late.goto(`${server.url}/contests/ai/milestones`);
  assert.match(await late.textContent("#total"), /7,5 \/ 10[^]*−25\s%[^]*Late, but good/);
  await look(late, "own-marks");
  await late.context().close();
  await teacher.goto(`${server.url}/admin/contests/ai/people/aa`);
  await look(teacher, "person");
});

test("later changes follow: an edited milestone, a deleted column, a refused mark and a teacher who has left", async () => {
  await platform({ columns: [null], outages: [null, 422] });
  await teacher.goto(`${server.url}/admin/contests/ai/marks`);
  await teacher.getByRole("link", { name: "Edit", exact: true }).click();
  await look(teacher, "milestone");
  await teacher.fill("[name=marks]", "20");
  await teacher.press("[name=marks]", "Enter");
  const [refusal] = await until("a refusal", async () => ((await course()).refused.length ? (await course()).refused : undefined));
  assert.match(refusal.error, /answered 422/);
  await until("the others", async () => (await course()).marks_sent === 3);
  await platform({ people: { ...PEOPLE, t: { ...PEOPLE.t, status: "Deleted" }, d: undefined } });
  await teacher.goto(`${server.url}/admin/contests/ai/courses`);
  await teacher.click("[value=sync]");
  await until("the roster", async () => (await members()).length === 4 && (await course()).marks_waiting === 0);
  assert.deepEqual(await members(), ["aa", "bb", "cc", "dd"]);
  assert.deepEqual(await gradebook(1), { a: 18.5, b: 20, c: 15, d: 0 });
});

test("a student who resembles a listed account waits until staff link it", async () => {
  const list = new FormData();
  list.set("file", new Blob(["login,name\ns99,\"Ee, Pupil\"\n"]), "class.csv");
  await server.api("POST", "/users/import?contest=ai", list);
  await platform({ people: { ...PEOPLE, e: student("ee") } });
  await refused(await click("e"), /seem to have an account here already/);
  admin.on("dialog", (dialog) => dialog.accept());
  await admin.goto(`${server.url}/admin/contests/ai/people`);
  await look(admin, "waiting");
  await admin.getByRole("button", { name: "This is s99" }).click();
  const page = await click("e");
  assert.equal((await server.api("GET", "/me", undefined, await tokenOf(page))).login, "s99");
});
