// The files of a drop or of a chosen folder, each named by its path.

/**
 * Whether a file or folder is one that tools make, which can be far larger than the bot.
 * @param {string} name
 * @param {boolean} inCrate whether a `Cargo.toml` is beside it
 * @param {string[]} products the folders that the server would leave out too
 */
function isProduct(name, inCrate, products) {
  return name.startsWith(".") || products.includes(name) || (name === "target" && inCrate);
}

/** @type {(file: File, path: string) => File} */
const renamed = (file, path) => new File([file], path, { type: file.type, lastModified: file.lastModified });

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
 * @param {string[]} products
 * @returns {Promise<File[]>}
 */
async function filesOf(entry, products) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [renamed(file, entry.fullPath.slice(1))];
  }
  const entries = await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry));
  const inCrate = entries.some(({ name }) => name === "Cargo.toml");
  const wanted = entries.filter(({ name }) => !isProduct(name, inCrate, products));
  return (await Promise.all(wanted.map((inside) => filesOf(inside, products)))).flat();
}

/**
 * Call it during the event, after which the browser empties `transfer`.
 * @param {DataTransfer} transfer
 * @param {string[]} products
 */
export async function droppedFiles(transfer, products) {
  const reading = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesOf(entry, products) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(reading)).flat();
}

/**
 * @param {File[]} files all of a folder's, as a `webkitdirectory` field gives them
 * @param {string[]} products
 */
export function folderFiles(files, products) {
  const paths = new Set(files.map((file) => file.webkitRelativePath));
  /** @type {(name: string, depth: number, parts: string[]) => boolean} */
  const unwanted = (name, depth, parts) => {
    const inCrate = paths.has([...parts.slice(0, depth), "Cargo.toml"].join("/"));
    return depth > 0 && isProduct(name, inCrate, products);
  };
  const wanted = files.filter((file) => !file.webkitRelativePath.split("/").some(unwanted));
  return wanted.map((file) => renamed(file, file.webkitRelativePath));
}
