// A teacher puts a server online with `--domain`, and gets the term back from its own backup.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { X509Certificate, createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { connect } from "node:tls";

import { Authority, freePort } from "./support/authority.js";
import { accessibilityFindings, binary, caches, launch, openPage } from "./support/browser.js";
import { ran, submit, write } from "./support/editor.js";
import { PASSWORD, until } from "./support/server.js";

const DOMAIN = "contest.example.test";

/** An empty data folder and an authority, and `stallmanite serve --domain` on them. */
async function setUp(t, options) {
  const [authority, port] = [await new Authority().start(options), await freePort()];
  const folder = mkdtempSync(path.join(tmpdir(), "stallmanite-online-"));
  chmodSync(folder, 0o755);
  const data = path.join(folder, "the term's data");
  const env = { ...process.env, ...caches, SSL_CERT_FILE: authority.trust, NO_PROXY: "*", RUST_LOG: "warn" };
  delete env.DATABASE_URL;
  let running;
  const stop = () => running?.kill("SIGINT") && once(running, "close");
  t.after(async () => {
    await Promise.all([stop(), authority.remove()]);
    rmSync(folder, { recursive: true, force: true });
  });

  /** Gives its output, once it is ready or has ended. */
  async function serve(httpPort = authority.challengePort) {
    const places = ["--listen", `127.0.0.1:${port}`, "--listen-http", `127.0.0.1:${httpPort}`, "--acme-directory", authority.directory];
    running = spawn(binary, ["serve", "--domain", DOMAIN, "--data-dir", data, "--no-demo", ...places], { env });
    const output = { text: "", status: undefined };
    for (const stream of [running.stdout, running.stderr]) stream.on("data", (text) => (output.text += text));
    running.on("close", (status) => (output.status = status));
    await until("the server", () => output.status !== undefined || output.text.includes("Its backups"));
    return output;
  }

  /** The certificate that a new connection gets, if this root vouches for it. */
  const certificate = (ca = authority.root) =>
    new Promise((resolve) => {
      const socket = connect({ host: "127.0.0.1", port, servername: DOMAIN, ca }, () => {
        resolve(socket.getPeerX509Certificate().serialNumber);
        socket.destroy();
      }).on("error", () => resolve(undefined));
    });
  const doctor = () => JSON.parse(execFileSync(binary, ["doctor", "--json", "--data-dir", data], { env })).checks;
  return { authority, url: `https://${DOMAIN}:${port}`, data, env, serve, stop, certificate, doctor };
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function download(page, link) {
  const [file] = await Promise.all([page.waitForEvent("download"), link.click()]);
  return readFileSync(await file.path());
}

test("a contest runs over HTTPS from an empty folder, and its automatic backup brings back every hand-in and mark", async (t) => {
  const { authority, url, data, env, serve, stop, certificate } = await setUp(t);
  const first = await serve();
  assert.ok(first.text.includes(`ready at ${url}\n`), first.text);
  const serial = await certificate();
  assert.ok(serial);

  // Chromium trusts this authority's key, and nothing else that is unknown.
  const key = new X509Certificate(authority.intermediate).publicKey.export({ type: "spki", format: "der" });
  const trusted = `--ignore-certificate-errors-spki-list=${createHash("sha256").update(key).digest("base64")}`;
  const browser = await launch(trusted, `--host-resolver-rules=MAP ${DOMAIN} 127.0.0.1`, "--no-proxy-server");
  t.after(() => browser.close());
  const visitor = async () => (await openPage(browser, { reducedMotion: "reduce" })).page.on("dialog", (dialog) => dialog.accept());

  const teacher = await visitor();
  await teacher.goto(`http://${DOMAIN}:${authority.challengePort}/sign-in?next=/admin/new-contest/conveyor`);
  assert.equal(teacher.url(), `${url}/sign-in?next=/admin/new-contest/conveyor`);
  await teacher.fill("[name=login]", "admin");
  await teacher.fill("[name=password]", first.text.match(/password: (\S+)/)[1]);
  await teacher.press("[name=password]", "Enter");
  await teacher.getByLabel("Name", { exact: true }).fill("Introduction to AI");
  await teacher.getByLabel("Short name").fill("ai");
  await teacher.getByLabel("Ladder", { exact: true }).uncheck();
  await press(teacher, "Create the contest");
  const cookies = await teacher.context().cookies();
  assert.ok(cookies.some(({ name }) => name === "stallmanite_session") && cookies.every(({ secure }) => secure));
  await teacher.goto(`${url}/admin/contests/ai/marks`);
  await teacher.getByLabel("Name", { exact: true }).fill("Beat idle");
  await teacher.getByLabel("Opponents").fill("idle");
  await teacher.getByRole("textbox", { name: "Marks" }).fill("7.5");
  await teacher.getByLabel("Seeds", { exact: true }).fill("2");
  await press(teacher, "Add the milestone");

  for (const login of ["ann", "bob"]) {
    const student = await visitor();
    await student.goto(`${url}/contests/ai/editor`);
    await student.fill("[name=login]", login);
    await student.fill("[name=password]", PASSWORD);
    await student.press("[name=password]", "Enter");
    assert.equal(await ran(student), "finished");
    if (login === "bob") await write(student, "def play():\n    pass  # Rien, déjà.\n");
    await submit(student);
    await student.close();
  }

  /** What the teacher can fetch of the students' work. */
  const term = () =>
    teacher.evaluate(async () => {
      const read = async (route) => (await fetch(`/api/v1${route}`)).text();
      const handIns = JSON.parse(await read("/contests/ai/hand-ins")).items;
      const sources = await Promise.all(handIns.map(({ name }) => read(`/contests/ai/bots/${name}/versions/1/files`)));
      return { handIns, sources, marks: await read("/contests/ai/marks.csv") };
    });
  await teacher.goto(`${url}/admin/contests/ai/marks`);
  await press(teacher, "Start marking");
  const before = await until("the marks", async () => {
    const now = await term();
    return /^ann,.*7\.5/m.test(now.marks) && /^bob,.*,0,/m.test(now.marks) && now;
  });
  assert.equal(before.handIns.length, 2);
  assert.match(before.sources.join(), /Rien, déjà/);

  await teacher.goto(`${url}/admin/health`);
  assert.match(await teacher.textContent("[data-subject=certificate][data-verdict=ok]"), /contest\.example\.test is valid until/);
  assert.match(await teacher.textContent("[data-subject=backups][data-verdict=ok]"), /The last backup/);
  const saved = await download(teacher, teacher.getByRole("link", { name: "Download" }).first());
  assert.deepEqual(saved, readFileSync(path.join(data, "backups", readdirSync(path.join(data, "backups"))[0])));
  assert.deepEqual(await accessibilityFindings(teacher), []);
  await teacher.goto("about:blank");

  await stop();
  assert.equal(first.status, 0, first.text);
  rmSync(path.join(data, "postgres"), { recursive: true });
  const refused = await serve();
  assert.equal(refused.status, 1, refused.text);
  execFileSync("sh", ["-c", refused.text.match(/^ +\S+ restore .*$/m)[0]], { env });

  await authority.stop();
  await serve();
  assert.equal(await certificate(), serial, "a restart asks the authority for nothing");
  await teacher.goto(`${url}/admin/health`);
  assert.deepEqual(await term(), before);
  await press(teacher, "Back up now");
  await teacher.getByRole("row", { name: /On request/ }).waitFor();
  if (process.env.PICTURES) await teacher.screenshot({ path: path.join(process.env.PICTURES, "health.png"), fullPage: true });
});

test("a failed renewal keeps the old certificate and warns, and a later one mends it", async (t) => {
  const { authority, data, serve, certificate, doctor } = await setUp(t, { lifetimeSeconds: 36 });
  const output = await serve();
  const [oldRoot, serial] = [authority.root, await certificate()];
  await authority.stop();
  await until("a warning", () => output.text.includes("the certificate is not renewed"));
  assert.equal(await certificate(oldRoot), serial);
  const check = () => doctor().find(({ subject }) => subject === "certificate");
  assert.match(check().detail, /cannot get a certificate for contest\.example\.test.*refused/i);

  // It has forgotten the account, too.
  await authority.start();
  await until("the new certificate", () => certificate());
  await until("a clean bill", () => check().verdict === "ok");
  const [place] = readdirSync(path.join(data, "tls"));
  for (const secret of ["account.key", `${DOMAIN}.pem`]) assert.equal(statSync(path.join(data, "tls", place, secret)).mode & 0o777, 0o600);
});

test("an authority that cannot reach the server, or be reached, is named at the start", async (t) => {
  const { authority, data, serve } = await setUp(t);
  const unreached = await serve(await freePort());
  assert.equal(unreached.status, 1);
  assert.match(unreached.text, /could not reach this server by that name: .*refused[^]*port 80/);
  await authority.stop();
  const away = await serve();
  assert.match(away.text, /cannot get a certificate for contest\.example\.test from 127\.0\.0\.1.*refused/i);
  assert.doesNotMatch(unreached.text + away.text, /password/);
  assert.ok(!existsSync(path.join(data, "backups")));
});
