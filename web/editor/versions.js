// The panel of earlier versions. Each opens in the code pane, as a diff against the draft.

import { Failure, call } from "./api.js";
import { button, clock, contestPath, element, notify, part, say, setup } from "./page.js";

/** @typedef {{version: number, uploaded_at: string, active: boolean, rating: {rating: number} | null}} Version */

/**
 * @param {import("./workspace.js").Workspace} workspace
 * @returns {() => Promise<void>} reads the list again
 */
export function showVersions(workspace) {
  const route = (/** @type {string} */ name) => `${contestPath}/bots/${encodeURIComponent(name)}`;

  /**
   * @param {string} name
   * @param {number} version
   */
  async function open(name, version) {
    try {
      const { language, files } = await call("GET", `${route(name)}/versions/${version}/files`);
      if (!workspace.drafts.has(language)) return notify("version", say("no-source"));
      notify("version");
      workspace.choose(language);
      workspace.compare({ title: say("version-of", { name, count: version }), files, restore: true });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      notify("version", error.status === 404 ? say("no-source") : error.message);
    }
  }

  /**
   * @param {string} name
   * @param {Version} version
   */
  function row(name, { version, uploaded_at: time, active, rating }) {
    const title = say("version-of", { name, count: version });
    const facts = [clock(time), rating ? say("rating", { count: `${Math.round(rating.rating)}` }) : ""].filter(Boolean);
    return element(
      "li",
      { class: "spread" },
      element(
        "p",
        {},
        element("strong", {}, title),
        active ? element("span", { class: "tag good" }, say("active")) : "",
        element("small", { class: "muted" }, facts.join(" · ")),
      ),
      button(say("open"), () => open(name, version), { class: "small", "aria-label": `${say("open")} ${title}` }),
    );
  }

  async function list() {
    try {
      const bots = await Promise.all(setup.own.map((name) => call("GET", route(name))));
      const rows = bots.flatMap(({ name, versions }) => versions.reverse().map((/** @type {Version} */ it) => row(name, it)));
      part("version-list").replaceChildren(...(rows.length > 0 ? rows : [element("li", {}, say("no-versions"))]));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      part("version-list").replaceChildren(element("li", {}, error.message));
    }
  }

  part("tab-versions").addEventListener("click", list);
  part("open-starter").addEventListener("click", () => {
    workspace.compare({ title: say("starter"), files: setup.starters[workspace.draft.language], restore: true });
  });
  return list;
}
