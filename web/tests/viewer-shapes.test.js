// A packaged game in the viewer. Its package, viewer/gallery, has every shape, and markup in every text.

import assert from "node:assert/strict";
import path from "node:path";
import { after, before, test } from "node:test";

import { strToU8, zipSync } from "fflate";

import { accessibilityFindings, root } from "./support/browser.js";
import { SCREENS, outOfView, settled } from "./support/measure.js";
import { Server, until } from "./support/server.js";
import { frame, pixels, play, scores, scrub, storedScores, view, watch } from "./viewer/support.js";

const gallery = path.join(root, "web/tests/viewer/gallery");
const [NAVY, YELLOW] = [[0x10, 0x20, 0x60], [0xf0, 0xe0, 0]];
const server = new Server();
let outcome, address;
after(() => server.remove());

before(async () => {
  outcome = play("gallery.replay", "house:spender house:erratic", "--game", gallery);
  address = await view("--game", gallery, "gallery.replay", "house:erratic");
});

/** The colour at a point of the picture, which is 400 by 200. */
function colourAt(page, x, y) {
  const read = (canvas, [x, y]) => [...canvas.getContext("2d").getImageData((x * canvas.width) / 400, (y * canvas.height) / 200, 1, 1).data.slice(0, 3)];
  return page.locator(".board canvas").evaluate(read, [x, y]);
}

async function tipAt(page, x, y) {
  const box = await page.locator(".board canvas").boundingBox();
  await page.mouse.move(box.x + (x * box.width) / 400, box.y + (y * box.height) / 200);
  return page.locator(".hint").textContent();
}

test("every kind of shape is painted in its place, and has its tip", async (t) => {
  const { page } = await watch(t, address);
  await settled(page);
  for (const [x, y, colour, tip] of [
    [20, 20, NAVY, "<b>slider</b>"],
    [20, 70, YELLOW, ""],
    [40, 115, [255, 0, 0], "turned"],
    [10, 145, [255, 255, 255], ""],
    [100, 150, [255, 0, 255], "line"],
    [130, 120, [0, 255, 255], "triangle"],
    [175, 185, [255, 255, 255], ""],
    [230, 150, [0, 255, 0], ""],
  ]) {
    assert.deepEqual([await colourAt(page, x, y), await tipAt(page, x, y)], [colour, tip], `${x}, ${y}`);
  }
  assert.ok((await pixels(page, [0, 0, 255], [0.67, 0.65, 0.3])) > 100, "the text");

  await page.mouse.move(0, 0);
  for (const [key, tip] of [["t", "<b>slider</b>"], ["t", "turned"], ["Shift+T", "<b>slider</b>"], ["Shift+T", ""], ["Shift+T", "triangle"], ["ArrowRight", ""]]) {
    await page.keyboard.press(key);
    assert.deepEqual([await page.locator(".hint").textContent(), await page.locator(".ring").isVisible()], [tip, tip !== ""]);
  }
});

test("a shape with an id glides and one without jumps, unless motion is reduced", async (t) => {
  for (const [reducedMotion, glides] of [["no-preference", true], ["reduce", false]]) {
    const { page } = await watch(t, `${address}#turn=0`, { reducedMotion });
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 3_600_000);
    await page.keyboard.press("ArrowRight");
    await page.clock.runFor(250);
    // Each point lies between its shape's two places.
    assert.deepEqual(await colourAt(page, 50, 20), glides ? NAVY : [255, 255, 255]);
    assert.deepEqual(await colourAt(page, 50, 70), [255, 255, 255]);
    await page.clock.runFor(1000);
    assert.deepEqual([await frame(page), await colourAt(page, 95, 20), await colourAt(page, 80, 70)], [1, NAVY, YELLOW]);
  }
});

test("actions, remarks, logs and lost turns follow the turn, and stay text", async (t) => {
  const { page } = await watch(t, address);
  await page.locator(".log").waitFor();
  assert.deepEqual(await page.locator(".actions li").allTextContents(), ["-3"]);
  await page.getByLabel("Seat to follow").selectOption("lower");
  await scrub(page, 1);
  assert.deepEqual(await page.locator(".actions li").allTextContents(), ['"<img src=x onerror=alert(8)>"', "<img src=x onerror=alert(6)> is all that the rules say"]);
  await page.keyboard.press("l");
  assert.equal(await frame(page), 3);
  assert.equal(await page.locator(".actions .failed").textContent(), "Turn lost: Crash");
  assert.match(await page.locator(".log").textContent(), /at 1.*at 3.*<b>oops<\/b>/s);
  assert.equal(await page.locator(".screen :is(img, b:not([data-score]), script)").count(), 0);
  assert.equal(await page.locator(".board canvas").getAttribute("aria-label"), "The board of <img src=x onerror=alert(1)>");

  await page.keyboard.press("End");
  assert.deepEqual(storedScores(outcome), [["left", -9], ["lower", 5]]);
  assert.deepEqual(await scores(page), storedScores(outcome));
  assert.match(await page.locator(".banner").textContent(), /erratic.* wins as Lower/);
  assert.deepEqual(await page.locator(".scoreboard .chip").allTextContents(), ["1", "2"]);
});

test("the verdict leaves the last position in view, and can be dismissed", async (t) => {
  const { page } = await watch(t, address);
  const [banner, canvas] = [page.locator(".banner"), page.locator(".board canvas")];
  for (const screen of [...SCREENS, { width: 390, height: 720 }]) {
    await page.setViewportSize(screen);
    await page.keyboard.press("Home");
    await settled(page);
    const whole = await canvas.boundingBox();
    await page.keyboard.press("End");
    await settled(page);
    const [above, picture] = [await banner.boundingBox(), await canvas.boundingBox()];
    assert.ok(above.height > 10 && above.y + above.height <= picture.y + 0.5, `${screen.width}`);
    assert.ok(Math.abs(picture.width / picture.height - 2) < 0.02 && picture.width > 0.7 * whole.width, `${screen.width}`);
    assert.deepEqual(await outOfView(canvas), []);
    await page.getByRole("button", { name: "Hide this message" }).click();
    assert.deepEqual([await banner.textContent(), await canvas.boundingBox()], ["", whole]);
  }
});

test("the help has the seats and the package's own legend, as text", async (t) => {
  for (const [locale, rows] of [["en", ["<b>Navy</b> square", "It slides.", "Disc", "It jumps."]], ["fr", ["Carré", "Il glisse."]]]) {
    const { page } = await watch(t, address, { locale });
    await page.keyboard.press("?");
    const legend = await page.locator(".help dl").first().locator("dt, dd").allTextContents();
    assert.deepEqual([legend[1], legend[3], ...legend.slice(4, -2)], [...outcome.seats.map(({ bot }) => bot), ...rows]);
  }
});

test("it fits every screen and passes axe-core, in French", async (t) => {
  const { page } = await watch(t, address, { locale: "fr", colorScheme: "dark" });
  await page.locator(".log").waitFor();
  await scrub(page, 3);
  assert.equal(await page.locator(".actions .failed").textContent(), "Tour perdu\u00a0: Plantage");
  assert.deepEqual(await accessibilityFindings(page), []);
  for (const screen of SCREENS) {
    await page.setViewportSize(screen);
    await settled(page);
    assert.deepEqual(await outOfView(page.locator(".screen .board, .controls > *, [data-seat], .actions .scrolls, .log")), [], `${screen.width} by ${screen.height}`);
  }
});

const FLICKER = `class Game:
    def __init__(self, seats, settings): self.turn = 0
    def to_move(self): return [0] if self.turn < 120 else []
    def view(self, seat): return self.turn
    def step(self, actions): self.turn += 1
    def scores(self): return [self.turn]
    def draw(self):
        cell = lambda at, fill: {"shape": "rect", "x": at % 40 * 10, "y": at // 40 * 10, "width": 10, "height": 10, "fill": fill}
        return [cell(at, "#102060" if at < 400 else f"#{self.turn:02x}0000") for at in range(800)]
`;

test("a long game's frames come in parts, and only those that are looked at", async (t) => {
  const files = {
    "game.toml": 'name = "flicker"\ntitle = "Flicker"\nseats = ["red"]\nmost_turns = 120\npicture = [400, 200]\n',
    "game.py": FLICKER,
    "rules.md": "Watch.",
    "bots/idle.py": "def play(view): return 0",
  };
  await server.start();
  const form = new FormData();
  form.set("file", new Blob([zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])))]), "flicker.zip");
  await server.api("POST", "/game-packages", form);
  await server.contest("cup", { game: "flicker", settings: {}, house_bots: true });
  const { id } = await server.api("POST", "/contests/cup/challenges", { bots: ["idle"] });
  const game = await until("a game", async () => (await server.api("GET", `/matches/${id}`)).games[0]);
  const { page } = await watch(t, `${server.url}/games/${game.id}`);
  const parts = () => page.evaluate(() => performance.getEntriesByType("resource").filter(({ name }) => name.includes("/frames")).length);
  await settled(page);
  const atFirst = await parts();
  for (const turn of [120, 3, 75, 76]) {
    await scrub(page, turn);
    await until(`turn ${turn}`, async () => (await colourAt(page, 205, 155))[0] === turn);
    assert.deepEqual(await colourAt(page, 205, 55), NAVY, "what has not changed is still there");
  }
  assert.ok((await parts()) > atFirst);
});
