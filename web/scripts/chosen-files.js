// The files of a drop or of a chosen folder, each named by its path, without what tools left among them.

/** @typedef {{path: string, why: string}} LeftOut */
/** @typedef {{files: File[], leftOut: LeftOut[]}} Chosen */

/**
 * A file, or a folder that has not been opened. A folder's path ends in `/`.
 * @typedef {{path: string, read?: () => Promise<File>, open?: () => Promise<Item[]>}} Item
 */

/** How many of the largest files a refusal names. */
const LARGEST = 3;

/**
 * The server knows what is clutter. If it cannot be asked, all is sent, and it sorts that out later.
 * @param {string[]} paths
 * @returns {Promise<LeftOut[]>}
 */
function findClutter(paths) {
  return fetch("/clutter", { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(paths) })
    .then((response) => (response.ok ? response.json() : []))
    .catch(() => []);
}

/**
 * Opens one level of folders at a time, so that a virtual environment is never read.
 * @param {Item[]} chosen
 * @returns {Promise<Chosen>}
 */
async function gather(chosen) {
  // A folder that is chosen alone is wanted, whatever it is called.
  const top = chosen.length === 1 && chosen[0].open ? chosen[0].path : "";
  /** @type {Map<string, string>} */
  const clutter = new Map();
  const isWanted = (/** @type {Item} */ { path }) => {
    return ![...path.matchAll(/\/|$/g)].some(({ index }) => clutter.has(path.slice(0, index + 1)));
  };
  const found = [];
  let level = top ? ((await chosen[0].open?.()) ?? []) : chosen;
  while (level.length > 0) {
    const inFolders = level.some(({ path }) => path.includes("/"));
    const named = inFolders ? await findClutter(level.map(({ path }) => path.slice(top.length))) : [];
    for (const { path, why } of named) clutter.set(top + path, why);
    found.push(level);
    level = (await Promise.all(level.filter(isWanted).map((item) => item.open?.() ?? []))).flat();
  }
  const read = async (/** @type {Item} */ { path, read }) => {
    const file = await read?.();
    return file ? new File([file], path, { type: file.type, lastModified: file.lastModified }) : [];
  };
  const files = (await Promise.all(found.flat().filter(isWanted).map(read))).flat();
  return { files, leftOut: [...clutter].map(([path, why]) => ({ path, why })) };
}

/** @param {FileSystemDirectoryEntry} folder */
async function entriesOf(folder) {
  const reader = folder.createReader();
  /** @type {FileSystemEntry[]} */
  const entries = [];
  // They come a batch at a time, and an empty batch is the last.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Item}
 */
function itemOf(entry) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) return { path, read: () => new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject)) };
  return { path: `${path}/`, open: async () => (await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry))).map(itemOf) };
}

/**
 * Call it during the event, after which the browser empties `transfer`.
 * @param {DataTransfer} transfer
 */
export function droppedFiles(transfer) {
  const items = [...transfer.items].flatMap((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return itemOf(entry);
    return file ? { path: file.name, read: async () => file } : [];
  });
  return gather(items);
}

/**
 * What lies directly in a folder.
 * @param {File[]} files all that are under it
 * @param {string} folder
 * @returns {Item[]}
 */
function itemsIn(files, folder) {
  /** @type {Map<string, File[]>} */
  const under = new Map();
  for (const file of files) {
    const path = folder + file.webkitRelativePath.slice(folder.length).replace(/\/.*/s, "/");
    if (!under.get(path)?.push(file)) under.set(path, [file]);
  }
  return [...under].map(([path, own]) => (path.endsWith("/") ? { path, open: async () => itemsIn(own, path) } : { path, read: async () => own[0] }));
}

/** @param {File[]} files all of a folder's, as a `webkitdirectory` field gives them */
export function folderFiles(files) {
  return gather(itemsIn(files, ""));
}

/**
 * If the files are too large to send together, the largest of them with their sizes.
 * @param {File[]} files
 * @param {number} most in bytes
 * @param {string} unit the word for a mebibyte
 */
export function largestPast(files, most, unit) {
  if (files.reduce((sum, { size }) => sum + size, 0) <= most) return undefined;
  const written = (/** @type {number} */ size) => (size / 2 ** 20).toLocaleString(document.documentElement.lang, { maximumFractionDigits: 1 });
  const largest = files.toSorted((a, b) => b.size - a.size).slice(0, LARGEST);
  return largest.map(({ name, size }) => `${name} (${written(size)}\u00a0${unit})`).join(", ");
}
