// A student's hands on the editor, for Playwright.

import { openPage } from "./browser.js";
import { PASSWORD } from "./server.js";

/** The smallest laptop that the editor is made for. */
export const LAPTOP = { viewport: { width: 1366, height: 650 } };

/** Waits until the run that is under way has ended, and gives how: `finished`, `refused` or `failed`. */
export async function ran(page) {
  const game = page.locator("#game:is([data-state=finished], [data-state=refused], [data-state=failed])");
  const state = await game.getAttribute("data-state");
  if (state === "finished") await page.locator("#viewer[data-state=ready]").waitFor();
  return state;
}

export async function run(page) {
  await page.keyboard.press("Control+Enter");
  return ran(page);
}

/** Signs in to an editor, and waits for the run that it opens with. */
export async function openEditor(page, server, login, address) {
  await page.goto(`${server.url}/sign-in?next=${encodeURIComponent(address)}`);
  await page.fill("[name=login]", login);
  await page.fill("[name=password]", PASSWORD);
  await page.press("[name=password]", "Enter");
  return ran(page);
}

/** Opens the editor of a new account, on a draft with these texts by path. `options` are those of `openPage`. */
export async function openDraft(browser, server, login, texts, { contest = "cup", language = "python", ...options } = {}) {
  const token = await server.signUp(login);
  const files = Object.entries(texts).map(([path, text]) => ({ path, text }));
  if (files.length > 0) await server.api("PUT", `/contests/${contest}/drafts/${language}`, { revision: 0, files }, token);
  const { page } = await openPage(browser, { ...LAPTOP, reducedMotion: "reduce", ...options });
  await openEditor(page, server, login, `/contests/${contest}/editor`);
  return { page, token };
}

export function saved(page) {
  return page.locator("#saving[data-state=saved]").waitFor();
}

/** The lines that are drawn, which is all of a short file. */
export async function code(page) {
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

/** The number of the line that the cursor is on. */
export async function cursorLine(page) {
  return Number(await page.locator(".cm-lineNumbers .cm-activeLineGutter").textContent());
}

/** Pastes over the whole file. */
export async function write(page, text) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

/** Types at the top of the file. */
export async function typeAtTop(page, text) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+Home");
  await page.keyboard.insertText(text);
}

export async function addFile(page, name, text = "") {
  await page.click("#add-file");
  await page.fill("#ask-text", name);
  await page.keyboard.press("Enter");
  await page.locator("#ask").waitFor({ state: "hidden" });
  if (text) await write(page, text);
}

/** The files' names, as their tabs have them. */
export function fileNames(page) {
  return page.locator("#files button").evaluateAll((tabs) => tabs.map((tab) => tab.firstChild.textContent));
}

export async function openFile(page, name) {
  await page.locator("#files button").nth((await fileNames(page)).indexOf(name)).click();
}

export async function removeFile(page, name) {
  await openFile(page, name);
  await page.click("#remove-file");
}

/** Each file's text, by its name. */
export async function allCode(page) {
  const texts = {};
  for (const name of await fileNames(page)) {
    await openFile(page, name);
    texts[name] = await code(page);
  }
  return texts;
}

/** Opens the panel of versions, and waits for its lists. */
export async function openVersions(page) {
  await page.click("#tab-versions");
  for (const list of ["version", "draft"]) await page.locator(`#${list}-list[aria-busy=false]`).waitFor();
}

/** Whether all of something is in the window, with nothing over it. */
export function isInView(locator) {
  return locator.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const x = [left + 4, right - 4];
    const corners = [top + 4, bottom - 4].flatMap((y) => x.map((x) => element.getRootNode().elementFromPoint(x, y)));
    return corners.every((found) => element.contains(found));
  });
}

/** Gives the verdict, which comes once the trial has been played. */
export async function submit(page) {
  await page.click("#submit");
  await page.press("#ask-text", "Enter");
  await page.locator("#ask").waitFor({ state: "hidden" });
  return page.locator("#notice-submit:is(.good, .bad) p").textContent();
}
