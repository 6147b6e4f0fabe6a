// Who may see and do what, cookies, forged forms and bad input, over plain HTTP.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { house } from "./support/bots.js";
import { patience } from "./support/browser.js";
import { PASSWORD, Server, until } from "./support/server.js";

const server = new Server();

/** A browser's cookies and forms, without the browser. */
class Client {
  cookies = new Map();

  async send(address, options = {}) {
    const Cookie = [...this.cookies].map((pair) => pair.join("=")).join("; ");
    const response = await fetch(server.url + address, { ...options, redirect: "manual", headers: { Cookie, ...options.headers } });
    for (const line of response.headers.getSetCookie()) this.cookies.set(...line.split(";")[0].split("="));
    return { status: response.status, headers: response.headers, text: await response.text() };
  }

  async token() {
    return (await this.send("/sign-in")).text.match(/name="csrf" value="(\w+)"/)[1];
  }

  async post(address, fields, headers) {
    const body = new URLSearchParams({ csrf: await this.token(), ...fields });
    return this.send(address, { method: "POST", body, headers });
  }

  async signIn(login) {
    assert.equal((await this.post("/sign-in", { login, password: PASSWORD })).status, 303);
    return this;
  }
}

const BOT = "/contests/cup/bots/mine";
let clients, hidden, hiddenGame, trial;
before(async () => {
  await server.start();
  await server.contest("cup");
  await server.upload("cup", "mine", house("idle"), await server.signUp("owner"));
  await server.upload("cup", "theirs", house("save-all"), await server.signUp("other"));
  await server.signUp("organiser", { admin: true });
  hidden = await server.tournament("cup", { format: "single_elimination", hidden: true });
  [hiddenGame] = (await server.api("GET", `/tournaments/${hidden.id}/games`)).items;
  await until("the trial", async () => {
    ({ trial } = (await server.api("GET", BOT)).versions[0]);
    return trial.game_id;
  });
  clients = { stranger: new Client() };
  for (const login of ["other", "owner", "organiser"]) clients[login] = await new Client().signIn(login);
});
after(() => server.remove());

/** What a stranger, another contestant, the owner and an admin get; 303 sends a stranger to sign in. */
async function statuses(ask, who = Object.keys(clients)) {
  const answers = [];
  for (const name of who) answers.push((await ask(clients[name])).status);
  return answers;
}

test("each page and file is shown only to those who may see it", async () => {
  const admins = [303, 403, 403, 200];
  const secret = [404, 404, 404, 200];
  for (const [address, expected] of [
    ...["", "/tournaments", "/users", "/queue", "/health", "/contests/cup", "/new-contest/conveyor", "/new-tournament/cup"].map(
      (page) => [`/admin${page}`, admins],
    ),
    ["/contests/cup/sources.zip", admins],
    ["/account", [303, 200, 200, 200]],
    [`${BOT}/versions/1/module`, [403, 403, 200, 200]],
    ...["", "/frames", "/replay"].map((part) => [`/games/${hiddenGame.id}${part}`, secret]),
    [`/matches/${hiddenGame.match_id}`, secret],
  ]) {
    assert.deepEqual(await statuses((client) => client.send(address)), expected, address);
  }
  const journals = (client, game) => client.send(`/games/${game}/journals`);
  assert.equal((await journals(clients.owner, hiddenGame.id)).status, 404);
  const seen = async (name) => (await journals(clients[name], trial.game_id)).text.includes(`"${trial.seat}"`);
  assert.deepEqual([await seen("stranger"), await seen("other"), await seen("owner")], [false, false, true]);
  assert.doesNotMatch((await clients.organiser.send(`/tournaments/${hidden.id}/stage`)).text, /champions|\/matches\//);
});

test("each form is refused to those who may not send it", async () => {
  for (const [address, fields] of [
    [BOT, { do: "disqualify" }],
    ...["reveal-all", "cancel", "retry"].map((action) => [`/tournaments/${hidden.id}`, { do: action }]),
    [`/tournaments/${hidden.id}/stage`, { do: "reveal", round: 1 }],
    ["/admin/users", { do: "promote", login: "owner" }],
    ["/admin/contests/cup", { do: "publish" }],
    ["/admin/new-contest/conveyor", { slug: "new", name: "New" }],
    ["/admin/new-tournament/cup", { do: "start", format: "swiss" }],
    ["/admin/queue", { match: 1 }],
    ["/admin/health", {}],
  ]) {
    const answers = await statuses((client) => client.post(address, fields), ["other", "owner"]);
    assert.deepEqual(answers, [403, 403], `${address} ${fields.do}`);
    assert.match((await clients.stranger.post(address, fields)).headers.get("location"), /^\/sign-in/);
  }
  for (const fields of [{ do: "withdraw" }, { do: "activate", version: 1 }]) {
    assert.equal((await clients.other.post(BOT, fields)).status, 403);
  }
});

test("a form without this browser's token, or from another site, does nothing", async () => {
  const { owner, other, stranger } = clients;
  for (const [fields, headers] of [
    [{ csrf: "" }],
    [{ csrf: await other.token() }],
    [{}, { "Sec-Fetch-Site": "cross-site" }],
    [{}, { "Sec-Fetch-Site": "same-site" }],
  ]) {
    assert.equal((await owner.post(BOT, { do: "withdraw", ...fields }, headers)).status, 403);
    assert.equal((await stranger.post("/sign-in", { login: "owner", password: PASSWORD, ...fields }, headers)).status, 403);
  }
  const body = new FormData();
  body.set("file", new Blob([house("save-all")]), "mine.wasm");
  assert.equal((await owner.send("/contests/cup/upload", { method: "POST", body })).status, 403);
  assert.equal((await server.api("GET", BOT)).versions.length, 1);
});

test("sessions are hidden from scripts, secure behind TLS, and dead after signing out", async () => {
  const credentials = { login: "owner", password: PASSWORD };
  const client = new Client();
  const plain = await client.post("/sign-in?next=//elsewhere.test", credentials);
  assert.equal(plain.headers.get("location"), "/");
  assert.match(plain.headers.get("set-cookie"), /^stallmanite_session=.*; HttpOnly; SameSite=Lax; Path=\/; Max-Age=\d+$/);
  assert.match(plain.headers.get("content-security-policy"), /^default-src 'none'; (?!.*unsafe)/);
  const proxied = await new Client().post("/sign-in", credentials, { "X-Forwarded-Proto": "https" });
  assert.match(proxied.headers.get("set-cookie"), /; Secure;/);

  const kept = new Map(client.cookies);
  await client.post("/sign-out");
  client.cookies = kept;
  assert.equal((await client.send("/account")).status, 303);
});

test("a mistyped address or field gets a page that says so, never a fault", async () => {
  const { organiser } = clients;
  for (const address of [
    ...["/nowhere", "/games/x", "/games/99999999999999999999", "/contests/%00", "/contests/%ff", "/contests/cup/bots/%00"],
    ...["/rules/chess", "/starters/conveyor/cobol", "/sign-out", `${BOT}/versions/9/source`, "/contests/cup?after=x"],
    ...["/contests/cup/games?bot=%00", `/tournaments/${hidden.id}?rows=-1`],
  ]) {
    const { status, text } = await organiser.send(address);
    assert.ok([404, 422].includes(status) && text.includes('id="problem"'), `${address}: ${status}`);
  }
  assert.match((await organiser.send("/admin/users?search=%00")).text, /No account matches/);
  for (const [address, fields] of [
    ["/sign-up", { login: "\0", password: PASSWORD }],
    [BOT, { do: "activate", version: "1e99" }],
    [BOT, { do: "challenge", "opponent.1": "nobody" }],
    ["/admin/contests/cup", { do: "save", name: "Cup", deadline: "tomorrow" }],
    ["/admin/new-tournament/cup", { do: "start", format: "swiss", table_size: "99" }],
    ["/contests/cup/upload", {}],
  ]) {
    const { status, text } = await organiser.post(address, fields);
    assert.ok(status === 422 && text.includes('id="problem"'), `${address}: ${status}`);
  }
});

test("a classroom's streams from one address all hear of a change", { timeout: patience }, async () => {
  const open = async () => (await fetch(`${server.url}/events?about=contest:quiet`)).body.getReader();
  const hear = async (reader) => {
    for (let text = ""; !text.includes("event: changed"); ) text += Buffer.from((await reader.read()).value);
  };
  await server.contest("quiet");
  const readers = await Promise.all(Array.from({ length: 300 }, open));
  await Promise.all(readers.map(hear));
  await server.api("PATCH", "/contests/quiet", { name: "Renamed" });
  await Promise.all(readers.map(hear));
  await Promise.all(readers.map((reader) => reader.cancel()));
});
