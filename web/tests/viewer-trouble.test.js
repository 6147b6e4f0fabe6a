import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import path from "node:path";
import { before, test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { patience } from "./support/browser.js";
import { build, folder, play, stallmanite, view, watch } from "./viewer/support.js";

const file = (name) => path.join(folder, name);

before(() => {
  build("chatty");
  play("conveyor.replay", "--seed 1 --set duration=10 house:idle chatty");
  play("diplomacy.replay", "--game diplomacy --seed 1 --set last_year=1901 house:idle");
});

function assertRefused(args, message) {
  assert.throws(
    () => stallmanite("view", ...args),
    (error) => error.status === 1 && message.test(error.stderr),
  );
}

test("view refuses a file that is no sound replay, and says why", () => {
  const whole = readFileSync(file("conveyor.replay"));
  writeFileSync(file("cut.replay"), whole.subarray(0, -9));
  writeFileSync(
    file("flipped.replay"),
    whole.map((byte, at) => (at === whole.length - 2 ? ~byte : byte)),
  );
  assertRefused(["cut.replay"], /cut\.replay: this replay is cut off/);
  assertRefused(["flipped.replay"], /flipped\.replay: this replay is damaged/);
  assertRefused(["chatty.wasm"], /not a Stallmanite replay/);
  assertRefused(["absent.replay"], /cannot read absent\.replay/);
});

test("view gives a bot's logs without its rival's module", async () => {
  writeFileSync(file("mine.py"), 'def play():\n    print("thinking")\n');
  play("rivals.replay", "--seed 1 --set duration=10 mine.py chatty");
  const journals = async (...bots) => (await fetch(`${await view("rivals.replay", ...bots)}journals`)).json();
  const [mine, both] = [await journals("mine.py"), await journals("mine.py", "chatty")];
  assert.match(JSON.stringify(mine), /thinking/);
  assert.ok(mine.length < both.length);
  assert.deepEqual(mine, both.slice(0, mine.length));
});

test("view names a bot that did not play, and a port that is taken", async () => {
  assertRefused(["conveyor.replay", "chatty", "house:save-all"], /save-all did not play in this game/);
  const { port } = new URL(await view("conveyor.replay"));
  assertRefused(["conveyor.replay", "--port", port], new RegExp(`cannot serve on port ${port}`));
});

test("view --open hands its address to the desktop's opener", async () => {
  for (const opener of ["open", "xdg-open"]) {
    writeFileSync(file(opener), '#!/bin/sh\nprintf %s "$1" >opening && mv opening opened\n', { mode: 0o755 });
  }
  const address = await view("conveyor.replay", "--open");
  for (let waited = 0; !existsSync(file("opened")) && waited < patience; waited += 50) await setTimeout(50);
  assert.equal(readFileSync(file("opened"), "utf8"), address);
});

test("view answers only to this machine's own names", async () => {
  const address = `${await view("conveyor.replay")}journals`;
  for (const [host, status] of [
    ["localhost:1", 200],
    ["localhost.example", 403],
  ]) {
    const [response] = await once(get(address, { headers: { host } }), "response");
    assert.equal(response.resume().statusCode, status);
  }
});

test("the viewer's files are revalidated by their tags", async () => {
  const address = `${await view("conveyor.replay")}viewer/`;
  const { headers } = await fetch(`${address}viewer.js`);
  const conditional = { headers: { "If-None-Match": headers.get("ETag") } };
  const answers = await Promise.all(
    ["viewer.js", "viewer.css", "absent.js"].map((name) => fetch(address + name, conditional)),
  );
  assert.deepEqual(
    answers.map(({ status }) => status),
    [304, 200, 404],
  );
});

for (const game of ["conveyor", "diplomacy"]) {
  test(`a damaged ${game} replay gets a message, and a mended one another try`, async (t) => {
    const whole = readFileSync(file(`${game}.replay`));
    writeFileSync(file(`changing-${game}.replay`), whole);
    const address = await view(`changing-${game}.replay`);
    writeFileSync(file(`changing-${game}.replay`), whole.subarray(0, 60));
    const { page, errors } = await watch(t, address);
    assert.match(await page.getByRole("alert").textContent(), /cannot be shown.*cut off/);
    assert.equal(await page.locator("canvas").count(), 0);
    assert.match(errors.pop(), /422/);

    writeFileSync(file(`changing-${game}.replay`), whole);
    await page.getByRole("button", { name: "Try again" }).click();
    await page.locator(".board canvas").waitFor();
  });
}

test("a French page gives the cause in French, and a lost connection in plain words", async (t) => {
  copyFileSync(file("conveyor.replay"), file("french.replay"));
  const address = await view("french.replay");
  writeFileSync(file("french.replay"), readFileSync(file("conveyor.replay")).subarray(0, 60));
  const { page, errors } = await watch(t, address, { locale: "fr" });
  assert.match(await page.getByRole("alert").textContent(), /french\.replay\s: cet enregistrement est tronqué/);
  await page.context().setOffline(true);
  await page.getByRole("button", { name: "Réessayer" }).click();
  await page.getByText("Vérifiez la connexion, et que le serveur tourne toujours.", { exact: true }).waitFor();
  assert.equal(errors.splice(0).length, 2);
});

test("frames cut short on the way get a message", async (t) => {
  const { page } = await watch(t, await view("conveyor.replay"));
  await page.route("**/frames", async (route) => {
    const whole = await (await route.fetch()).body();
    await route.fulfill({ body: whole.subarray(0, -20) });
  });
  await page.reload();
  assert.match(await page.getByRole("alert").textContent(), /damaged or cut short/);
});

test("a bot's name stays text", async (t) => {
  const name = "<img_src=x><b>&amp;";
  copyFileSync(file("chatty.wasm"), file(`${name}.wasm`));
  play("named.replay", `--seed 1 --set duration=1 ${name}.wasm`);
  const { page } = await watch(t, `${await view("named.replay")}#turn=4`);
  assert.equal(await page.locator(".name bdi").textContent(), name);
  assert.ok((await page.locator(".banner").textContent()).includes(name));
});
