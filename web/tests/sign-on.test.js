// Signing in through a real OpenID provider.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { generateKeyPairSync, sign } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";

import { accessibilityFindings, binary, launch, openPage } from "./support/browser.js";
import { CLIENT, OpenIdProvider } from "./support/provider.js";
import { PASSWORD, Server } from "./support/server.js";

const [provider, server] = [new OpenIdProvider(), new Server()];
let browser;

before(async () => {
  await provider.listen();
  Object.assign(server.environment, {
    STALLMANITE_OIDC_ISSUER: provider.url,
    STALLMANITE_OIDC_CLIENT_ID: CLIENT.id,
    STALLMANITE_OIDC_CLIENT_SECRET: CLIENT.secret,
    STALLMANITE_OIDC_NAME: "Campus",
    STALLMANITE_NO_PASSWORDS: "true",
  });
  [browser] = await Promise.all([launch(), server.start()]);
  provider.register(server.url);
  const list = new FormData();
  list.set("file", new Blob(["Email address\none@example.edu\ntwo@example.edu\n"]), "class.csv");
  assert.deepEqual((await server.api("POST", "/users/import", list)).items.map((it) => it.password), [null, null]);
  provider.people.set("1", { email: "One@example.edu", email_verified: true });
  provider.people.set("2", { email: "two@example.edu", email_verified: false });
  provider.people.set("3", { email: "new@example.edu", email_verified: true, preferred_username: "one", name: "Third Person" });
});

after(async () => {
  provider.stop();
  await Promise.all([browser?.close(), server.remove()]);
});

/** Goes from the account's page through the provider, in a new browser profile. */
async function signOn(subject, atProvider = async () => {}) {
  await Promise.all(browser.contexts().map((context) => context.close()));
  const { page } = await openPage(browser);
  await page.goto(`${server.url}/account`);
  await page.getByRole("link", { name: "Sign in with Campus" }).click();
  await page.waitForURL(`${provider.url}/**`);
  await atProvider(page);
  await page.fill("[name=who]", subject);
  await page.press("[name=who]", "Enter");
  await page.waitForURL(`${server.url}/**`);
  return page;
}

async function assertRefused(page, words) {
  assert.match(await page.textContent("#problem"), words);
  await page.goto(`${server.url}/account`);
  assert.match(page.url(), /sign-in/);
}

test("a verified address leads to the imported account, and the subject does from then on", async () => {
  const page = await signOn("1");
  assert.equal(page.url(), `${server.url}/account`);
  assert.equal(await page.textContent("h1"), "one");
  assert.equal(await page.locator("[type=password]").count(), 0);
  assert.equal(provider.asked.code_challenge_method, "S256");
  provider.people.set("1", { email: "two@example.edu", email_verified: true });
  assert.equal(await (await signOn("1")).textContent("h1"), "one");
});

test("an unverified address waits, until an admin trusts its domain", async () => {
  await assertRefused(await signOn("2"), /seem to have an account here already/);
  assert.deepEqual((await server.api("GET", "/sign-ons")).items.map((it) => it.resembles), [["two"]]);
  await server.api("PATCH", "/settings", { trusted_domains: ["example.edu"] });
  assert.equal(await (await signOn("2")).textContent("h1"), "two");
  assert.deepEqual((await server.api("GET", "/sign-ons")).items, []);
});

test("a newcomer gets an account of their own, unless sign-up is closed", async () => {
  await server.api("PATCH", "/settings", { sign_up_open: false });
  await assertRefused(await signOn("3"), /Sign-up is closed/);
  await server.api("PATCH", "/settings", { sign_up_open: true });
  assert.equal(await (await signOn("3")).textContent("h1"), "one2");
  assert.equal((await server.api("GET", "/users/one2")).real_name, "Third Person");
});

const resigned = (changes, key = provider.key) => (token) => {
  const [head, claims] = token.split(".");
  const changed = JSON.stringify({ ...JSON.parse(Buffer.from(claims, "base64url")), ...changes });
  const signed = `${head}.${Buffer.from(changed).toString("base64url")}`;
  return `${signed}.${sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
};

test("UserInfo adds to the ID token's claims, and a time may come as text", async () => {
  provider.people.set("4", { email: "fourth@example.org" });
  provider.forge = resigned({ preferred_username: "chosen", name: "Fourth Person", updated_at: "2026-01-02T03:04:05.678Z" });
  assert.equal(await (await signOn("4")).textContent("h1"), "chosen");
  assert.equal((await server.api("GET", "/users/chosen")).real_name, "Fourth Person");
  provider.forge = undefined;
});

test("an ID token with a wrong nonce, issuer, audience, date or signature signs no one in", async () => {
  provider.forge = resigned({});
  assert.equal(await (await signOn("1")).textContent("h1"), "one", "signing it again is no fault by itself");
  const stolen = resigned({}, generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey);
  for (const forge of [{ nonce: "old" }, { iss: `${provider.url}/other` }, { aud: "other" }, { exp: 1 }].map((it) => resigned(it)).concat(stolen)) {
    provider.forge = forge;
    await assertRefused(await signOn("1"), /could not be trusted/);
  }
  provider.forge = undefined;
});

test("an answer with a wrong state signs no one in", async () => {
  const askAgain = (page) => page.goto(`${provider.url}/auth?${new URLSearchParams({ ...provider.asked, state: "other" })}`);
  await assertRefused(await signOn("1", askAgain), /could not be trusted/);
});

test("the command line signs in with a token from the browser", async () => {
  const page = await signOn("1");
  await page.click("[value=token]");
  const [input, folder] = [await page.textContent("#new-token"), mkdtempSync(path.join(tmpdir(), "stallmanite-login-"))];
  const printed = execFileSync(binary, ["login", server.url], { input, env: { XDG_CONFIG_HOME: folder }, stdio: "pipe" });
  rmSync(folder, { recursive: true });
  assert.match(String(printed), /as one\./);
});

test("only admins have passwords, and a provider that is down gives a clear page", async () => {
  await server.signUp("rescuer", { admin: true });
  await server.signUp("pupil");
  await assert.rejects(server.api("POST", "/tokens", { login: "pupil", password: PASSWORD }), /passwords_off/);
  provider.stop();
  const { page } = await openPage(browser);
  assert.equal((await page.goto(`${server.url}/sign-on?next=/account`)).status(), 502);
  assert.match(await page.textContent("#problem"), /provider does not answer/);
  assert.deepEqual(await accessibilityFindings(page), []);
  await page.click("summary");
  await page.fill("[name=login]", "rescuer");
  await page.fill("[name=password]", PASSWORD);
  await page.press("[name=password]", "Enter");
  await page.waitForURL(`${server.url}/account`);
});
