// Chromium for the browser tests, and the checks that every page must pass.

import { accessSync, constants, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

import { noteUncaught } from "./uncaught.js";

/** The top of the repository. */
export const root = fileURLToPath(new URL("../../..", import.meta.url));

/** The `stallmanite` executable under test. */
export const binary = path.resolve(root, process.env.STALLMANITE_BIN ?? "target/debug/stallmanite");

/** Compiled bots, builds and scripts' runtimes are made on first use, and shared with the Rust tests and later runs. */
export const caches = {
  STALLMANITE_CACHE_DIR: path.join(binary, "../test-data/cache"),
  STALLMANITE_LAZY_RUNTIMES: "1",
  STALLMANITE_RUNTIME_DIR: process.env.STALLMANITE_RUNTIME_DIR ?? path.join(binary, "../../tmp/runtimes"),
};

/** How long to wait for anything, in milliseconds: generous, since CI machines are often busy. */
export const patience = 120_000;

/** The first of these programs that is on PATH, if any is. */
export function findProgram(...names) {
  for (const name of names) {
    for (const folder of (process.env.PATH ?? "").split(path.delimiter)) {
      try {
        accessSync(path.join(folder, name), constants.X_OK);
        return path.join(folder, name);
      } catch {
        // Not in this folder.
      }
    }
  }
  return undefined;
}

/** Starts a headless Chromium, with any more arguments. Close it when done. */
export function launch(...more) {
  const executablePath = findProgram("chromium", "chromium-browser", "google-chrome");
  if (!executablePath) throw new Error("The browser tests need chromium on PATH.");
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", ...more],
    timeout: patience,
  });
}

/**
 * Opens a page with cookies of its own; `options` are those of Playwright's `newContext`.
 * `errors` collects its console errors (content security policy violations too) and uncaught exceptions.
 */
export async function openPage(browser, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, locale: "en", ...options });
  context.setDefaultTimeout(patience);
  context.on("weberror", (thrown) => noteUncaught(thrown.error()));
  const page = await context.newPage();
  awaitScriptsAfterActions(Object.getPrototypeOf(page.mainFrame()));
  const errors = [];
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(`${message.text()} (${message.location().url})`);
  });
  page.on("pageerror", (error) => errors.push(String(error)));
  return { page, errors };
}

const amended = new WeakSet();

/** Playwright goes on as soon as a click has led to a new page, whose text its scripts have yet to change. */
function awaitScriptsAfterActions(framePrototype) {
  if (amended.has(framePrototype)) return;
  amended.add(framePrototype);
  for (const name of ["click", "press"]) {
    const act = framePrototype[name];
    framePrototype[name] = async function (...given) {
      await act.apply(this, given);
      await this.waitForLoadState("domcontentloaded");
    };
  }
}

const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** axe-core's serious and critical findings on the page, a line each. */
export async function accessibilityFindings(page) {
  await page.evaluate(axe);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
}
