// The draft's files: their tabs, and adding, renaming and removing one.

import { ask } from "./ask.js";
import { freePath } from "./changes.js";
import { button, element, part, say } from "./page.js";

/** @type {Record<string, string[]>} the extensions that a new file may have; the first is the default */
const EXTENSIONS = { python: ["py"], javascript: ["js", "json"], cpp: ["h", "hpp", "cpp", "cc"], c: ["h", "c"], rust: ["rs"] };

/** @param {import("./workspace.js").Workspace} workspace */
export function showFiles(workspace) {
  const { code } = workspace;

  function showTabs() {
    const own = code.files.map(({ path }) => path);
    const paths = new Set([...own, ...(code.others ?? []).map(({ path }) => path)]);
    const tabs = [...paths].map((path) => {
      const tab = button(path, () => (code.show(path), code.focus()), { "aria-pressed": `${path === code.path}` });
      const errors = code.diagnostics.filter(({ file }) => file === path).length;
      if (errors) tab.append(element("span", { class: "count", title: say("problems") }, `${errors}`));
      if (code.differs(path)) tab.append(element("span", { title: say("differs") }, "≠"));
      return tab;
    });
    part("files").replaceChildren(...tabs);
    // The bot starts in the first file, so that one stays.
    for (const id of ["rename-file", "remove-file"]) part(id).hidden = own.indexOf(code.path) < 1;
    part("restore-file").hidden = own.includes(code.path);
    showOpenTab();
  }

  /** Scrolls the tabs alone: `scrollIntoView` would move the page too. */
  function showOpenTab() {
    const strip = part("files");
    const [room, tab] = [strip, strip.querySelector("[aria-pressed=true]")].map((it) => it?.getBoundingClientRect());
    if (!room || !tab) return;
    strip.scrollLeft += Math.min(Math.floor(tab.left - room.left), Math.max(0, Math.ceil(tab.right - room.right)));
  }

  /**
   * Asks for a file's name, and puts it beside the first.
   * @param {string} title
   * @param {string} [old] the path of the file that is being renamed
   */
  async function name(title, old) {
    const allowed = EXTENSIONS[workspace.draft.language];
    const folder = code.files[0].path.replace(/[^/]*$/, "");
    const value = old?.slice(old.startsWith(folder) ? folder.length : 0) ?? "";
    await ask({ title, label: say("file-name"), value, confirm: title }, (typed) => {
      const path = folder + (typed.includes(".") ? typed : `${typed}.${allowed[0]}`);
      const extension = path.match(/^(?:[\p{L}\p{N}_-]{1,40}\/){0,3}[\p{L}\p{N}_-]{1,40}\.(\w+)$/u)?.[1] ?? "";
      if (!allowed.includes(extension)) return say("file-name-rule", { name: `.${allowed.join(", .")}` });
      const files = code.files;
      const taken = files.some((file) => file.path !== old && file.path.toLowerCase() === path.toLowerCase());
      if (taken) return say("file-name-taken", { name: path });
      if (old) code.rename(old, path);
      else code.add({ path, text: "" });
    });
    code.focus();
  }

  part("add-file").addEventListener("click", () => name(say("add-file")));
  part("rename-file").addEventListener("click", () => name(say("rename-file"), code.path));
  part("remove-file").addEventListener("click", () => {
    const others = code.files.filter(({ path }) => path !== code.path);
    workspace.replace(others, "removal", say("removed", { name: code.path }));
  });
  part("restore-file").addEventListener("click", () => {
    const file = code.others?.find(({ path }) => path === code.path);
    if (file) code.add({ ...file, path: freePath(file.path, code.files) });
    code.focus();
  });
  new ResizeObserver(showOpenTab).observe(part("files"));
  code.addEventListener("files", showTabs);
  showTabs();
}
