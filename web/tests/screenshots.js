// Photographs every page in both themes, on a phone and on a laptop: `npm run screenshots -- FOLDER [BOTS]`.

import path from "node:path";

import { launch, openPage } from "./support/browser.js";
import { setScene, visit } from "./support/scene.js";
import { Server } from "./support/server.js";

const [folder, bots = "12"] = process.argv.slice(2);
if (!folder) throw new Error("Usage: npm run screenshots -- FOLDER [BOTS]");

const server = new Server();
const browser = await launch();
try {
  await server.start();
  await server.signUp("organiser", { admin: true });
  const scene = await setScene(server, "spring", Number(bots), await server.signUp("player"));
  const { page } = await openPage(browser, { reducedMotion: "reduce" });
  for (const [who, pages] of Object.entries(scene)) {
    if (who !== "stranger") await server.signIn(page, who);
    for (const [name, address] of Object.entries(pages)) {
      await visit(page, server.url + address);
      for (const [width, colorScheme] of [[380, "light"], [380, "dark"], [1400, "dark"], [1400, "light"]]) {
        await page.setViewportSize({ width, height: 900 });
        await page.emulateMedia({ colorScheme });
        const file = path.join(folder, `${name}-${width}-${colorScheme}.png`);
        await page.screenshot({ path: file, fullPage: true, clip: { x: 0, y: 0, width, height: 2400 } });
      }
    }
  }
} finally {
  await Promise.all([browser.close(), server.remove()]);
}
