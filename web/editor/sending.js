// Bringing files from the computer into the draft. The server sorts them, and keeps the data.

import { droppedFiles, folderFiles, largestPast } from "../scripts/chosen-files.js";
import { Failure, call } from "./api.js";
import { clashes, joined } from "./changes.js";
import { sizeOf } from "./listing.js";
import { contestPath, notify, part, say, setup, some } from "./page.js";

/** @typedef {import("./workspace.js").Workspace} Workspace */
/** @typedef {import("./page.js").BotFile} BotFile */
/** @typedef {import("../scripts/chosen-files.js").Chosen} Chosen */

/**
 * Asks for files, or for a folder. If none is chosen, it never calls `take`.
 * @param {{multiple?: boolean, webkitdirectory?: boolean}} kind
 * @param {(files: File[]) => void} take
 */
function pick(kind, take) {
  const picker = Object.assign(document.createElement("input"), { type: "file", ...kind });
  picker.addEventListener("change", () => picker.files?.length && take([...picker.files]));
  picker.click();
}

/**
 * @param {File[]} files
 * @param {boolean} unzip
 * @returns {Promise<{files: BotFile[], left_out: {path: string, why: string}[]}>}
 */
async function send(files, unzip) {
  const largest = largestPast(files, setup.mostSent, say("mib"));
  if (largest) throw new Failure(413, { message: say("too-large", { total: sizeOf(setup.mostSent), name: largest }) });
  if (files.length === 0) return { files: [], left_out: [] };
  const form = new FormData();
  for (const file of files) form.append("file", file, file.name);
  notify("sending", say("sending", { count: sizeOf(files.reduce((sum, { size }) => sum + size, 0)) }), { stays: true });
  return joined(await call("POST", `${contestPath}/files?unzip=${unzip}`, form));
}

/**
 * Does one sending after another. Runs and hand-ins wait for them.
 * @param {Workspace} workspace
 * @param {() => Promise<void>} work
 */
function queue(workspace, work) {
  const attempt = async () => {
    notify("sending");
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      notify("sending", say("not-added"), { tone: "bad", detail: error.message, reveal: true });
    } finally {
      if (workspace.sending === own) workspace.sending = undefined;
    }
  };
  const own = (workspace.sending = Promise.resolve(workspace.sending).then(attempt, attempt));
}

/**
 * A copy of the bot's whole folder loses that folder's name. Any other folder keeps it.
 * @param {BotFile[]} added
 * @param {BotFile[]} files the draft's
 */
function placed(added, files) {
  const top = added[0].path.match(/^[^/]+\//)?.[0];
  if (!top || !added.every(({ path }) => path.startsWith(top))) return added;
  const inside = added.map((file) => ({ ...file, path: file.path.slice(top.length) }));
  const isBot = (/** @type {BotFile} */ file) => file.path === files[0].path || ("text" in file && /^def play\b|\bfunction play\b|\bIaMain\s*\(|bot!/m.test(file.text));
  return inside.some(isBot) && !files.some(({ path }) => path.startsWith(top)) ? inside : added;
}

/**
 * Adds files, each in place of any that has its path.
 * @param {Workspace} workspace
 * @param {BotFile[]} added
 * @param {string} [detail]
 */
function put(workspace, added, detail) {
  const { files } = workspace.draft;
  const paths = new Set(files.map(({ path }) => path));
  const [fresh, byPath] = [added.filter(({ path }) => !paths.has(path)), new Map(added.map((file) => [file.path, file]))];
  const inTheWay = files.find((own) => fresh.some(({ path }) => clashes(own.path, path)));
  if (inTheWay) throw new Failure(422, { message: say("file-name-taken", { name: inTheWay.path }) });
  const all = [...files.map((own) => byPath.get(own.path) ?? own), ...fresh];
  const replaced = added.filter(({ path }) => paths.has(path)).map(({ path }) => path);
  if (replaced.length > 0) workspace.replace(all, "removal", say("replaced", { name: some(replaced) }));
  else workspace.edit(all);
  const news = fresh.length > 0 ? say("added", { name: some(fresh.map(({ path }) => path)) }) : detail;
  notify("sending", news, { detail: news === detail ? undefined : detail, reveal: true });
  if (added.some((file) => "sha256" in file)) workspace.code.showList("data");
  else workspace.code.show(added[0].path);
}

/**
 * @param {Workspace} workspace
 * @param {Promise<Chosen>} choosing
 */
function add(workspace, choosing) {
  const { language } = workspace.draft;
  const chosen = choosing.catch(() => ({ files: [], leftOut: [] }));
  queue(workspace, async () => {
    const { files, leftOut } = await chosen;
    const sent = await send(files, files.length === 1 && /^[^/]*\.zip$/i.test(files[0].name));
    const left = [...leftOut, ...sent.left_out].map(({ path, why }) => `${path} (${why})`);
    const detail = left.length > 0 ? say("left-out-list", { name: left.join(", ") }) : undefined;
    if (sent.files.length === 0) throw new Failure(422, { message: detail ?? say("no-files") });
    workspace.choose(language);
    put(workspace, placed(sent.files, workspace.draft.files), detail);
  });
}

/**
 * Asks for a file, whose content takes the place of a data file's.
 * @param {Workspace} workspace
 * @param {string} path
 */
export function replaceData(workspace, path) {
  const { language } = workspace.draft;
  pick({}, ([file]) => {
    queue(workspace, async () => {
      // Under this name, it is neither source nor junk.
      const { files } = await send([new File([file], "data.bin")], false);
      workspace.choose(language);
      put(workspace, [{ ...files[0], path }]);
    });
  });
}

/** @param {Workspace} workspace */
export function acceptFiles(workspace) {
  part("add-data").addEventListener("click", () => pick({ multiple: true }, (files) => add(workspace, Promise.resolve({ files, leftOut: [] }))));
  part("add-folder").addEventListener("click", () => pick({ webkitdirectory: true }, (files) => add(workspace, folderFiles(files))));

  /** @param {DragEvent} event */
  function drag(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    // CodeMirror would paste the file's text.
    event.stopPropagation();
    part("code-pane").classList.toggle("dragging", event.type === "dragover");
    if (event.type === "drop") add(workspace, droppedFiles(event.dataTransfer));
  }
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(type, drag, { capture: true });
  addEventListener("beforeunload", (event) => workspace.sending && event.preventDefault());
}
