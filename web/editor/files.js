// The draft's files: their tabs, and adding, renaming and removing one.

import { ask } from "./ask.js";
import { clashes, freePath } from "./changes.js";
import { button, element, part, say } from "./page.js";

/** @type {Record<string, string[]>} the extensions that a new file may have; the first is the default */
const EXTENSIONS = { python: ["py"], javascript: ["js", "json"], cpp: ["h", "hpp", "cpp", "cc"], c: ["h", "c"], rust: ["rs"] };

/** @param {import("./workspace.js").Workspace} workspace */
export function showFiles(workspace) {
  const { code } = workspace;

  function showTabs() {
    const own = code.files.map(({ path }) => path);
    const paths = new Set([...own, ...(code.others ?? []).map(({ path }) => path), code.path]);
    const { diagnostics, list } = code;
    const tabs = [...paths].map((path) => {
      const tab = button(path, () => (code.show(path), code.focus()), { "aria-pressed": `${path === code.path && !list}` });
      const marks = diagnostics.filter(({ file }) => file === path);
      const kind = marks.every(({ isWarning }) => isWarning) ? "warnings" : "problems";
      if (marks.length > 0) tab.append(element("span", { class: `count ${kind}`, title: say(kind) }, `${marks.length}`));
      if (path === code.path && code.isInLibrary) tab.append(element("span", { class: "tag" }, say("read-only")));
      else if (code.differs(path)) tab.append(element("span", { title: say("differs") }, "≠"));
      return tab;
    });
    part("files").replaceChildren(...tabs);
    part("code").hidden = list !== "";
    for (const id of ["data", "library"]) {
      part(id).hidden = list !== id;
      part(`show-${id}`).ariaPressed = `${list === id}`;
    }
    // The bot starts in the first file, so that one stays.
    for (const id of ["rename-file", "remove-file"]) part(id).hidden = list !== "" || own.indexOf(code.path) < 1;
    part("add-file").hidden = code.isInLibrary && !list;
    part("restore-file").hidden = list !== "" || own.includes(code.path) || code.isInLibrary;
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
      const taken = workspace.draft.files.some((file) => file.path !== old && clashes(file.path, path));
      if (taken) return say("file-name-taken", { name: path });
      if (old) code.rename(old, path);
      else code.add({ path, text: "" });
    });
    code.focus();
  }

  part("add-file").addEventListener("click", () => name(say("add-file")));
  part("rename-file").addEventListener("click", () => name(say("rename-file"), code.path));
  part("remove-file").addEventListener("click", () => {
    const others = workspace.draft.files.filter(({ path }) => path !== code.path);
    workspace.replace(others, "removal", say("removed", { name: code.path }));
  });
  part("restore-file").addEventListener("click", () => {
    const file = code.others?.find(({ path }) => path === code.path);
    if (file) code.add({ ...file, path: freePath(file.path, workspace.draft.files) });
    code.focus();
  });
  new ResizeObserver(showOpenTab).observe(part("files"));
  code.addEventListener("files", showTabs);
  showTabs();
}
