// Stock Firefox, which Playwright cannot drive: Puppeteer does, over WebDriver BiDi. Its pages have Puppeteer's methods.

import puppeteer from "puppeteer-core";

import { findProgram, patience } from "./browser.js";
import { PASSWORD } from "./server.js";
import { noteUncaught } from "./uncaught.js";

const executablePath = findProgram("firefox-esr");

/** A test's `skip` option. scripts/setup installs Firefox in Debian; Ubuntu has it only as a snap. */
export const withoutFirefox = !executablePath && "firefox-esr is not on PATH";

/** Starts a headless Firefox. Close it when done. */
export function launchFirefox() {
  return puppeteer.launch({ browser: "firefox", executablePath, timeout: patience, protocolTimeout: patience });
}

/** Opens a page with cookies of its own. `errors` collects its console errors and uncaught exceptions. */
export async function openFirefoxPage(browser, viewport = { width: 1366, height: 650 }) {
  const page = await (await browser.createBrowserContext()).newPage();
  page.setDefaultTimeout(patience);
  await page.setViewport(viewport);
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("pageerror", noteUncaught);
  return { page, errors };
}

/** Signs a page in, through the form. */
export async function signInFirefox(page, server, login, password = PASSWORD) {
  await page.goto(`${server.url}/sign-in?next=/account`);
  await page.type("[name=login]", login);
  await page.type("[name=password]", password);
  await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
}
