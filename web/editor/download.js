// Download: the draft as a folder for the command line.

import { unzipSync } from "../vendor/codemirror.js";
import { zipped } from "./api.js";
import { element, notify, part, say, setup } from "./page.js";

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

/** @param {import("./workspace.js").Workspace} workspace */
export function offerDownload(workspace) {
  part("download").addEventListener("click", async () => {
    const { language, files } = workspace.draft;
    const others = await scaffolding(language);
    notify("download", others ? "" : say("download-bare"));
    const own = files.map(({ path, text }) => [`my-bot/${path}`, new TextEncoder().encode(text)]);
    const href = URL.createObjectURL(zipped({ ...others, ...Object.fromEntries(own) }));
    element("a", { href, download: "my-bot.zip" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}
