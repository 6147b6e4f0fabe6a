// A student's hands on the editor, for Playwright.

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

export async function submit(page) {
  await page.click("#submit");
  await page.press("#ask-text", "Enter");
  return page.locator("#notice-submit:is(.good, .bad) p").textContent();
}
