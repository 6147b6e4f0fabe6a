// The panel of submitted versions and earlier drafts. Each opens in the code pane, as a diff against the draft.

import { Failure, call } from "./api.js";
import { botRoute, own } from "./bots.js";
import { joined, same } from "./changes.js";
import { draftHistory } from "./history.js";
import { button, clock, element, notify, part, say, setup, some } from "./page.js";

/** @typedef {import("./workspace.js").Workspace} Workspace */
/** @typedef {import("./history.js").Item} Item */
/** @typedef {{version: number, uploaded_at: string, active: boolean, benched: boolean, rating: {rating: number} | null}} Version */

/**
 * @param {Workspace} workspace
 * @returns {() => void} reads the lists again, if they are on show
 */
export function showVersions(workspace) {
  const [versions, drafts] = [listVersions(workspace), listDrafts(workspace)];
  const onShow = () => !part("versions").inert;
  const refresh = () => void (onShow() && Promise.all([versions(), drafts()]));
  part("tab-versions").addEventListener("click", refresh);
  addEventListener("online", refresh);
  workspace.addEventListener("language", () => onShow() && drafts());
  draftHistory.addEventListener("change", () => onShow() && drafts());
  part("open-starter").addEventListener("click", () => {
    workspace.compare({ title: say("starter"), files: setup.starters[workspace.draft.language], restore: true });
  });
  return refresh;
}

/**
 * @param {string} title
 * @param {HTMLElement[]} tags
 * @param {string[]} facts
 * @param {() => unknown} open
 */
function row(title, tags, facts, open) {
  const about = element("p", {}, element("strong", {}, title), ...tags, element("small", { class: "muted" }, facts.filter(Boolean).join(" · ")));
  return element("li", { class: "spread unbroken" }, about, button(say("open"), open, { class: "small", "aria-label": `${say("open")} ${title}` }));
}

/**
 * Gives a way to fill a list, in which a slow answer never replaces a later one.
 * @param {string} id
 * @param {() => Promise<HTMLElement[]>} read
 */
function filler(id, read) {
  let latest = 0;
  return async () => {
    const turn = ++latest;
    part(id).ariaBusy = "true";
    const rows = await read();
    if (turn !== latest) return;
    part(id).replaceChildren(...rows);
    part(id).ariaBusy = "false";
  };
}

/** @param {unknown} error */
function apology(error) {
  if (!(error instanceof Failure)) throw error;
  return element("li", {}, error.message);
}

/** @param {Workspace} workspace */
function listVersions(workspace) {
  /**
   * @param {number} id
   * @param {number} version
   */
  async function open(id, version) {
    try {
      const { language, files } = joined(await own.call(id, "GET", `/versions/${version}/files`));
      if (!workspace.drafts.has(language)) return notify("version", say("no-source"), { reveal: true });
      notify("version");
      workspace.choose(language);
      const name = own.bots.find((bot) => bot.id === id)?.name ?? "";
      workspace.compare({ title: say("version-of", { name, count: version }), files, restore: true });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      notify("version", error.code === "not_found" ? say("no-source") : error.message, { reveal: true });
    }
  }

  /** @param {{id: number, name: string, versions: Version[]}} bot */
  function rows({ id, name, versions }) {
    return versions.reverse().map(({ version, uploaded_at: time, active, benched, rating }) => {
      const tags = [];
      if (active) tags.push(element("span", { class: "tag good" }, say("active")));
      if (benched) tags.push(element("span", { class: "tag bad" }, say("benched-tag")));
      const facts = [clock(time), rating ? say("rating", { count: `${Math.round(rating.rating)}` }) : ""];
      return row(say("version-of", { name, count: version }), tags, facts, () => open(id, version));
    });
  }

  return filler("version-list", async () => {
    try {
      await own.refresh();
      const bots = await Promise.all(own.bots.map(({ name }) => call("GET", botRoute(name))));
      return bots.length > 0 ? bots.flatMap(rows) : [element("li", {}, say("no-versions"))];
    } catch (error) {
      return [apology(error)];
    }
  });
}

/** @param {Workspace} workspace */
function listDrafts(workspace) {
  /**
   * @param {Item} item
   * @param {boolean} [isLocal]
   */
  function draftRow({ language, reason, files, saved_by: name, saved_at: time }, isLocal) {
    const title = say("draft-of", { time: clock(time) });
    const tags = isLocal ? [element("span", { class: "tag" }, say("only-here"))] : [];
    const facts = [say(`kept-${reason}`), name === setup.login ? "" : name, some(files.map(({ path }) => path))];
    return row(title, tags, facts, () => {
      workspace.choose(language);
      workspace.compare({ title: say("earlier-draft", { time: clock(time) }), files, restore: true });
    });
  }

  /**
   * @param {string} language
   * @param {string} [from] where the page starts
   * @returns {Promise<HTMLElement[]>}
   */
  async function page(language, from) {
    const waiting = from ? [] : draftHistory.waiting(language);
    try {
      const { items, next } = await draftHistory.read(language, from);
      const local = waiting.filter(({ files }) => !items.some((item) => same(item.files, files)));
      const rows = [...local.map((item) => draftRow(item, true)), ...items.map((item) => draftRow(item))];
      if (next) rows.push(older(language, next));
      return rows.length > 0 || from ? rows : [element("li", {}, say("no-drafts"))];
    } catch (error) {
      return [...waiting.map((item) => draftRow(item, true)), apology(error)];
    }
  }

  /**
   * @param {string} language
   * @param {string} next
   */
  function older(language, next) {
    const show = async () => {
      const rows = await page(language, next);
      place.replaceWith(...rows);
      rows[0]?.querySelector("button")?.focus();
    };
    const place = element("li", {}, button(say("older"), show));
    return place;
  }

  return filler("draft-list", () => page(workspace.draft.language));
}
