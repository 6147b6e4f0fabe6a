// Photographs every page on each screen, in Chromium's light theme and Firefox's dark one, and prints
// what overflows: `npm run screenshots -- FOLDER [BOTS]`.

import path from "node:path";

import { launch, openPage } from "./support/browser.js";
import { launchFirefox, openFirefoxPage, signInFirefox } from "./support/firefox.js";
import { SCREENS, findBrokenWords, settled } from "./support/measure.js";
import { setScene, visit } from "./support/scene.js";
import { Server } from "./support/server.js";

const [folder, bots = "12"] = process.argv.slice(2);
if (!folder) throw new Error("Usage: npm run screenshots -- FOLDER [BOTS]");

const server = new Server();
const [chromium, firefox] = [await launch(), await launchFirefox()];
try {
  await server.start();
  await server.signUp("organiser", { admin: true });
  const scene = await setScene(server, "spring", Number(bots), await server.signUp("player"));
  for (const name of ["editor", "milestones", "team"]) scene.player[name] = `/contests/spring/${name}`;
  for (const name of ["people", "marks", "copies", "announcements", "rulings", "removed", "afterwards"]) {
    scene.organiser[`admin-${name}`] = `/admin/contests/spring/${name}`;
  }
  const [{ page: light }, { page: dark }] = [await openPage(chromium, { reducedMotion: "reduce" }), await openFirefoxPage(firefox)];
  await dark.goto(server.url);
  await dark.evaluate(() => (document.cookie = "stallmanite_theme=dark"));
  const browsers = [
    ["chromium", light, (size) => light.setViewportSize(size), (who) => server.signIn(light, who)],
    ["firefox", dark, (size) => dark.setViewport(size), (who) => signInFirefox(dark, server, who)],
  ];
  for (const [browser, page, resize, signIn] of browsers) {
    for (const [who, pages] of Object.entries(scene)) {
      if (who !== "stranger") await signIn(who);
      for (const [name, address] of Object.entries(pages)) {
        await visit(page, server.url + address);
        for (const size of [...SCREENS, { width: 380, height: 720 }]) {
          const title = `${browser}-${name}-${size.width}x${size.height}`;
          await resize(size);
          await settled(page);
          await page.screenshot({ path: path.join(folder, `${title}.png`) });
          const excess = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
          const broken = await page.evaluate(findBrokenWords);
          if (excess > 0 || broken.length > 0) console.log(title, `${Math.max(excess, 0)} px too wide;`, "broken words:", broken);
        }
      }
    }
  }
} finally {
  await Promise.all([chromium.close(), firefox.close(), server.remove()]);
}
