import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { before, test } from "node:test";

import { Fate, Frames, STEPS } from "../viewer/conveyor/frames.js";
import { root } from "./support/browser.js";
import { download, frame, pixels, play, scores, scrub, storedScores, view, watch } from "./viewer/support.js";

const trace = path.join(root, "../shared/conveyor/trace-seed-1.jsonl");
let outcome, address;

before(async () => {
  outcome = play("game.replay", "--seed 1 house:idle house:idle house:idle house:idle");
  address = await view("game.replay");
});

async function framesAt(address) {
  const { header, body } = await download(address);
  return new Frames(body, header.seats.length, header.layout.size ** 2);
}

test("frames show the reference trace", { skip: !existsSync(trace) && "../shared is absent" }, async () => {
  const frames = await framesAt(address);
  for (const line of readFileSync(trace, "utf8").trim().split("\n")) {
    const { turn, scores, red_zone, packets } = JSON.parse(line);
    const shown = frames.get(turn);
    const inFactory = ({ x, y }) => [x, y].every((at) => at === 6 || at === 7);
    const onBelts = shown.packets.filter((packet) => !inFactory(packet));
    const zone = [1, 2, 3, 4, 5].map((y) => [1, 2, 3, 4, 5].map((x) => ">^<v"[shown.belt(y * 14 + x)]).join(""));
    assert.deepEqual(
      onBelts.map(({ x, y, value, heading }) => [x, y, value, heading]),
      packets,
      `turn ${turn}`,
    );
    assert.deepEqual([shown.tallies.map(({ score }) => score), zone], [scores, red_zone], `turn ${turn}`);
  }
});

test("every packet glides to where the next frame has it, and its fate explains the tallies", async () => {
  play("busy.replay", "--seed 2 --set throw_intervals=[1] house:save-all house:idle house:save-all house:idle");
  const frames = await framesAt(await view("busy.replay"));
  const total = (frame, name) => frame.tallies.reduce((sum, tally) => sum + tally[name], 0);
  const seen = new Set();
  for (let index = 0; index < frames.last; index++) {
    const [now, next] = [frames.get(index), frames.get(index + 1)];
    const ends = now.packets
      .filter(({ fate }) => fate !== Fate.Falls)
      .map(
        ({ x, y, heading, fate }) =>
          `${fate === Fate.Bounces ? [x, y] : [x + STEPS[heading][0], y + STEPS[heading][1]]}`,
      );
    const starts = next.packets.map(({ x, y }) => `${[x, y]}`).filter((cell) => !/^[67],[67]$/.test(cell));
    assert.deepEqual(new Set(ends), new Set(starts), `turn ${index}`);
    assert.equal(
      now.packets.filter(({ fate }) => fate === Fate.Falls).length,
      total(next, "dropped") - total(now, "dropped"),
    );
    now.tallies.forEach(({ score }, seat) => {
      const gains = now.packets.filter((packet) => packet.seat === seat).reduce((sum, { value }) => sum + value, 0);
      assert.equal(next.tallies[seat].score, score + gains);
      assert.deepEqual([now.beams[seat].toX, now.beams[seat].toY], [next.beams[seat].x, next.beams[seat].y]);
    });
    for (const { fate } of now.packets) seen.add(fate);
  }
  assert.deepEqual(seen, new Set(Object.values(Fate)));
});

test("scrubbed to the end, the scores and the winner are the stored ones", async (t) => {
  const { page } = await watch(t, address);
  assert.deepEqual(
    await scores(page),
    outcome.seats.map(({ seat }) => [seat, 0]),
  );
  const { x, y, width, height } = await page.locator("input[type=range]").boundingBox();
  await page.mouse.move(x + 5, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width, y + height / 2, { steps: 5 });
  await page.mouse.up();
  assert.equal(await frame(page), 1200);
  assert.deepEqual(await scores(page), storedScores(outcome));
  assert.match(await page.locator(".banner").textContent(), new RegExp(`idle. wins as ${outcome.winner}`, "i"));
  const [{ delivered, dropped }] = outcome.seats;
  assert.equal(
    await page.locator("[data-seat=red] .detail").textContent(),
    `Red · ${delivered} delivered · ${dropped} dropped`,
  );
});

test("a packet is painted on its cell, and a fall on the edge that it went over", async (t) => {
  const { page } = await watch(t, address);
  const [crate, cross] = [
    [0xf4, 0xf6, 0xfa],
    [0xff, 0x51, 0x47],
  ];
  const redHead = [5 / 14, 6 / 14, 1 / 14];
  assert.equal(await pixels(page, crate, redHead), 0);
  await scrub(page, 1);
  assert.ok((await pixels(page, crate, redHead)) > 200);
  assert.equal(await pixels(page, cross), 0);
  await page.getByRole("button", { name: "Next dropped packet" }).click();
  assert.match(await page.locator("[data-seat=red] .detail").textContent(), / 0 dropped/);
  await page.keyboard.press("ArrowRight");
  assert.match(await page.locator("[data-seat=red] .detail").textContent(), / 1 dropped/);
  assert.ok((await pixels(page, cross)) > 20);
});

test("sudden death follows a tied game, and leaves its scores alone", async (t) => {
  const tied = play("tied.replay", "--seed 2 --set duration=6 house:idle house:idle house:idle");
  assert.deepEqual([tied.tiebreak, tied.winner], [true, "blue"]);
  const { page } = await watch(t, `${await view("tied.replay")}#turn=23`);
  assert.equal(await page.locator(".banner").textContent(), "");
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.locator(".caption").textContent(), "Sudden death, turn 0");
  assert.match(await page.locator(".banner").textContent(), /^Sudden death/);
  await page.keyboard.press("End");
  assert.deepEqual(await scores(page), storedScores(tied));
  assert.match(await page.locator(".banner").textContent(), /wins in sudden death as Blue/);
  const ranks = tied.seats.map(({ rank }) => ["1st", "2nd", "3rd"][rank - 1]);
  assert.deepEqual(await page.locator(".flag").allTextContents(), ranks);
});

test("a sudden death that nobody wins is a draw", async (t) => {
  const drawn = play("drawn.replay", "--seed 3 --set duration=2 house:idle - house:idle");
  assert.deepEqual([drawn.tiebreak, drawn.winner], [true, null]);
  const { page } = await watch(t, `${await view("drawn.replay")}#turn=999`);
  assert.equal(await frame(page), 16);
  assert.equal(await page.locator(".banner").textContent(), "A draw");
});

test("an hour on the largest board opens, and a jump costs no more than it does early on", async (t) => {
  const settings = "--set duration=3600 --set local_size=9 --set throw_intervals=[1]";
  const hour = play("hour.replay", `--seed 1 ${settings} house:idle house:idle house:idle house:idle`);
  const { page } = await watch(t, await view("hour.replay"));
  // Counted and not timed: the frames that one jump unpacks.
  const unpacked = await page.evaluate(async () => {
    const { Frames } = await import("/viewer/conveyor/frames.js");
    const scrubber = document.querySelector("stallmanite-viewer").shadowRoot.querySelector("input[type=range]");
    const { get } = Frames.prototype;
    let count;
    Frames.prototype.get = function (index) {
      count++;
      return get.call(this, index);
    };
    return [50, 14000, 7000, 14399].map((turn) => {
      count = 0;
      scrubber.value = turn;
      scrubber.dispatchEvent(new Event("input"));
      return count;
    });
  });
  assert.deepEqual(unpacked, [5, 5, 5, 5]);
  await page.keyboard.press("End");
  assert.equal(await page.locator(".caption").textContent(), "Turn 14400 / 14400");
  assert.deepEqual(await scores(page), storedScores(hour));
});
