// The game's library: what every bot may import or read. The editor shows it, and never changes it.

import { declaredIn } from "./declared.js";
import { dataRow, fill, row } from "./listing.js";
import { setLibraryNames } from "./names.js";
import { button, contestPath, part } from "./page.js";

/** @typedef {{sha256: string, files: import("./page.js").SourceFile[], data: {path: string, size: number}[]}} Library */

/** Where a bot finds it, and how tracebacks name its files. */
const ROOT = "/game/";

/**
 * @param {import("./workspace.js").Workspace} workspace
 * @returns {() => Promise<void>} takes up a new version of the game, if the contest has one
 */
export function showLibrary(workspace) {
  const { code } = workspace;
  /** @type {Map<string, Library>} by language */
  const known = new Map();

  function show() {
    const { files = [], data = [] } = known.get(workspace.draft.language) ?? {};
    part("show-library").hidden = files.length + data.length === 0;
    code.setLibrary(new Map(files.map(({ path, text }) => [ROOT + path, text])));
    const open = (/** @type {string} */ path) => button(path, () => (code.show(ROOT + path), code.focus()), { class: "link name" });
    const address = (/** @type {string} */ path) => `${contestPath}/library/${path.split("/").map(encodeURIComponent).join("/")}`;
    fill(part("library-list"), [
      ...files.map(({ path, text }) => () => row(open(path), new Blob([text]).size)),
      ...data.map((file) => () => dataRow(file, address(file.path))),
    ]);
  }

  async function refresh() {
    const { language } = workspace.draft;
    const query = new URLSearchParams({ language, known: known.get(language)?.sha256 ?? "" });
    /** @type {Library | null} */
    const library = await fetch(`${contestPath}/library?${query}`)
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    if (!library) return;
    known.set(language, library);
    setLibraryNames(language, library.files.flatMap(declaredIn));
    show();
  }

  part("show-library").addEventListener("click", () => code.showList("library"));
  workspace.addEventListener("language", () => (show(), refresh()));
  refresh();
  return refresh;
}
