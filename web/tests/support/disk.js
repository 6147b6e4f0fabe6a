// Files on the disk, and ways to give them to a page.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";

const disk = mkdtempSync(path.join(tmpdir(), "stallmanite-files-"));
after(() => rmSync(disk, { recursive: true }));

/** Writes files under a new folder, and gives the paths of what lies at its top. */
export function save(files) {
  const folder = mkdtempSync(path.join(disk, "files-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return [...new Set(Object.keys(files).map((name) => path.join(folder, name.split("/")[0])))];
}

/** Drags files and folders from the disk onto a part of a page, as a file manager does. */
export async function dragOnto(target, files) {
  const page = target.page();
  const [browserSide, { x, y }] = [await page.context().newCDPSession(page), await target.boundingBox()];
  const data = { items: [], files: save(files), dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await browserSide.send("Input.dispatchDragEvent", { type, x: x + 5, y: y + 5, data });
}

/** Presses a button that asks for files or a folder, and chooses these. */
export async function chooseWith(button, files) {
  const [chooser] = await Promise.all([button.page().waitForEvent("filechooser"), button.click()]);
  await chooser.setFiles(save(files));
}
