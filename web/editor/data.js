// The list of the draft's data files, in which one is renamed, replaced or removed.

import { ask } from "./ask.js";
import { clashes, contentOf, dataIn, freePath } from "./changes.js";
import { actionOn, dataRow, fill, sizeOf } from "./listing.js";
import { contestPath, element, part, say, setup } from "./page.js";
import { replaceData } from "./sending.js";

/** @typedef {import("./page.js").DataFile} DataFile */

/** The most bytes in a path. */
const LONGEST_PATH = 200;
const SOURCE = /\.(py|m?js|rs|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx)$/i;

/** @type {Record<string, (path: string) => string>} how a bot reads a file, in each language */
const READING = {
  python: (path) => `open("${path}", "rb")`,
  javascript: (path) => `import { readBytes } from "stallmanite"; readBytes("${path}")`,
  cpp: (path) => `std::ifstream file("${path}", std::ios::binary)`,
  c: (path) => `fopen("${path}", "rb")`,
  rust: (path) => `include_bytes!("../${path}")`,
};

/** @param {import("./workspace.js").Workspace} workspace */
export function showData(workspace) {
  const { code } = workspace;
  /** What the list was last drawn from. Drawing it again would close its previews. */
  let drawn = "";

  /** @param {string} old */
  async function rename(old) {
    const title = say("rename-file");
    await ask({ title, label: say("file-name"), value: old, confirm: title }, (path) => {
      const { files } = workspace.draft;
      const isOdd = path.split("/").some((name) => /^$|^\.|[\\\p{Cc}]/u.test(name));
      if (isOdd || SOURCE.test(path) || new TextEncoder().encode(path).length > LONGEST_PATH) return say("data-name-rule");
      const other = files.find((file) => file.path !== old && clashes(file.path, path));
      if (other) return say("file-name-taken", { name: other.path });
      workspace.edit(files.map((file) => (file.path === old ? { ...file, path } : file)));
    });
    part("add-data").focus();
  }

  /** @param {string} path */
  function remove(path) {
    workspace.replace(workspace.draft.files.filter((file) => file.path !== path), "removal", say("removed", { name: path }));
    part("add-data").focus();
  }

  /** @param {DataFile} file of the other side of a comparison */
  function bringBack(file) {
    const { files } = workspace.draft;
    const isThere = dataIn(files).some(({ path }) => path === file.path);
    if (isThere) workspace.draft.keep("restore");
    workspace.edit(isThere ? files.map((own) => (own.path === file.path ? file : own)) : [...files, { ...file, path: freePath(file.path, files) }]);
  }

  /** @type {(file: DataFile, ...more: HTMLElement[]) => HTMLElement} */
  const row = (file, ...more) => dataRow(file, `/api/v1${contestPath}/files/${file.sha256}`, ...more);
  const tag = (/** @type {string} */ key) => element("span", { class: "tag" }, say(key));

  /**
   * @param {DataFile} file
   * @param {DataFile[] | undefined} others
   */
  function ownRow(file, others) {
    const { path } = file;
    const theirs = others?.find((other) => other.path === path);
    if (theirs && theirs.sha256 !== file.sha256) return row(file, tag("differs"), actionOn("chunk-reject", path, () => bringBack(theirs)));
    const replace = actionOn("replace-file", path, () => replaceData(workspace, path));
    const actions = [replace, actionOn("rename-file", path, () => rename(path)), actionOn("remove-file", path, () => remove(path))];
    return row(file, ...(others && !theirs ? [tag("only-draft")] : []), ...actions);
  }

  function show() {
    const { language, files } = workspace.draft;
    const [own, others] = [dataIn(files), workspace.others && dataIn(workspace.others)];
    const state = JSON.stringify([language, own, others, code.list]);
    if (state === drawn) return;
    drawn = state;
    const differs = others && (others.length !== own.length || others.some(({ path, sha256 }) => contentOf(own, path) !== sha256));
    part("data-count").textContent = (own.length > 0 ? say("number", { count: own.length }) : "") + (differs ? " ≠" : "");
    if (code.list !== "data") return;

    const [total, most] = [own.reduce((sum, { size }) => sum + size, 0), setup.mostData];
    part("data-total").textContent = say("data-total", { count: sizeOf(total), total: sizeOf(most) });
    part("data-total").className = total > most ? "bad" : "muted";
    part("data-hint").textContent = READING[language](own[0]?.path ?? "weights.bin");
    const missing = others?.filter(({ path }) => contentOf(own, path) === undefined) ?? [];
    fill(part("data-list"), [
      ...missing.map((file) => () => row(file, tag("only-there"), actionOn("restore-file", file.path, () => bringBack(file)))),
      ...own.toSorted((a, b) => a.path.localeCompare(b.path, undefined, { numeric: true })).map((file) => () => ownRow(file, others)),
    ]);
  }

  part("show-data").addEventListener("click", () => code.showList("data"));
  code.addEventListener("files", show);
  show();
}
