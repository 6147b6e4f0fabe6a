// Download: the draft as a folder for the command line.

import { unzipSync, zipSync } from "../vendor/codemirror.js";
import { fetchBytes, tolerate } from "./api.js";
import { parted } from "./changes.js";
import { contestPath, notify, part, save, say, setup } from "./page.js";

/** How long the server has to send the starter's folder, in milliseconds. */
const PATIENCE = 4000;

/**
 * The files of the starter's folder that only tools read, unless the server is away.
 * @param {string} language
 */
async function scaffolding(language) {
  try {
    const address = `/api/v1/starters/${setup.game}/${language}${setup.version}`;
    const starter = await fetch(address, { signal: AbortSignal.timeout(PATIENCE) });
    const entries = unzipSync(new Uint8Array(await starter.arrayBuffer()));
    for (const { path } of setup.starters[language]) delete entries[`my-bot/${path}`];
    return entries;
  } catch {
    return undefined;
  }
}

/**
 * The data files as entries of the zip. Compressing them would freeze the page.
 * @param {import("./page.js").DataFile[]} data
 */
async function contentsOf(data) {
  /** @type {Record<string, [Uint8Array, {level: 0}]>} */
  const entries = {};
  for (const { path, sha256 } of data) entries[`my-bot/${path}`] = [await fetchBytes(`/api/v1${contestPath}/files/${sha256}`), { level: 0 }];
  return entries;
}

/** @param {import("./workspace.js").Workspace} workspace */
export function offerDownload(workspace) {
  part("download").addEventListener("click", async () => {
    const { language } = workspace.draft;
    const { files, data } = parted(workspace.draft.files);
    const [others, contents] = await Promise.all([scaffolding(language), contentsOf(data).catch(tolerate)]);
    notify("download", contents ? (others ? "" : say("download-bare")) : say("download-no-data"), { tone: contents ? "" : "bad" });
    const own = files.map(({ path, text }) => [`my-bot/${path}`, new TextEncoder().encode(text)]);
    const zip = zipSync({ ...others, ...Object.fromEntries(own), ...contents });
    save(new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (zip)], { type: "application/zip" }), "my-bot.zip");
  });
}
