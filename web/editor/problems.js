// The list under the code: why a draft was refused, lost turns, and warnings. A click goes to the line.

import { textsIn } from "./changes.js";
import { button, element, part, say, translate } from "./page.js";
import { watch } from "./result.js";

/** @typedef {import("./code.js").Diagnostic} Diagnostic */

/**
 * Turns that were lost in the same way.
 * @typedef {object} Loss
 * @property {string} reason
 * @property {number} turns
 * @property {number} first_turn
 * @property {string} seat that lost the first
 * @property {string} message
 * @property {Diagnostic | null} place
 */

/**
 * @typedef {{refusal?: string | null, diagnostics?: Diagnostic[], output?: string, losses?: Loss[],
 *   stopped_after?: number | null, warnings?: Diagnostic[], left_out?: {path: string, why: string, named: boolean}[]}} Findings
 */

/** A place in the game's library, as tracebacks and compilers write it. */
const LIBRARY_PLACE = /(\/game\/[^\s:"']+(?::|", line )\d+)/;

export class Problems {
  /** @type {Map<HTMLButtonElement, Diagnostic>} */
  #links = new Map();
  /** @type {Map<HTMLButtonElement, Diagnostic>} those within a message */
  #frames = new Map();
  /** Whether the list holds more than warnings. */
  hasErrors = false;

  /** @param {import("./code.js").Code} code */
  constructor(code) {
    this.code = code;
    code.addEventListener("change", () => this.#label());
    part("hide-problems").addEventListener("click", () => {
      part("problems").hidden = true;
      code.focus();
    });
  }

  /**
   * Lists and marks them, in place of the last.
   * @param {Findings} findings
   * @param {import("./page.js").BotFile[]} files in which they were found
   * @returns {Diagnostic | undefined} the first error that has a place
   */
  show({ refusal, diagnostics = [], output = "", losses = [], stopped_after: tried, warnings = [], left_out: leftOut = [] }, files) {
    this.#links.clear();
    this.#frames.clear();
    const rows = diagnostics.map((it) => element("li", {}, this.#link(it), this.#text(it.message)));
    if (refusal && rows.length === 0) rows.push(element("li", {}, element("p", {}, refusal)));
    rows.push(...losses.map((loss) => this.#loss(loss)));
    if (tried) rows.push(element("li", {}, element("p", {}, say("stopped-early", { count: tried }))));
    if (output.trim()) {
      const printed = element("details", {}, element("summary", {}, say("output")), this.#text(output));
      printed.open = diagnostics.length === 0;
      rows.push(element("li", {}, printed));
    }
    this.hasErrors = rows.length > 0;
    rows.push(...warnings.map((it) => this.#warning(it)));
    for (const { path: name, why, named } of leftOut) {
      rows.push(element("li", { class: "left-out" }, element("p", {}, say(named ? "left-out-named" : "left-out", { name, why }))));
    }
    part("problems").classList.toggle("mild", !this.hasErrors);
    part("problems-title").textContent = say(this.hasErrors ? "problems" : "warnings");
    part("problem-list").replaceChildren(...rows);
    part("problems").hidden = rows.length === 0;
    const marks = [...this.#links.values()];
    this.code.mark(marks.map((it) => Object.assign(it, { message: translate(it.message) })), textsIn(files));
    this.#label();
    return marks.find(({ isWarning }) => !isWarning);
  }

  /**
   * A message, in which each place in the library is a link.
   * @param {string} message
   */
  #text(message) {
    const pieces = translate(message).split(LIBRARY_PLACE).map((piece, at) => {
      if (at % 2 === 0) return piece;
      const [file, line] = piece.split(/:|", line /);
      const place = { file, line: Number(line), column: 1, message: "" };
      const link = button(piece, () => this.code.goTo(place), { class: "link" });
      this.#frames.set(link, place);
      return link;
    });
    return element("pre", {}, ...pieces);
  }

  /** @param {Diagnostic} warning */
  #warning(warning) {
    const heading = element("p", { class: "row" }, this.#link({ ...warning, isWarning: true }), element("span", { class: "tag" }, say("warning")));
    return element("li", { class: "warning" }, heading, this.#text(warning.message));
  }

  /** @param {Diagnostic} place */
  #link(place) {
    const link = button("", () => this.code.goTo(place), { class: "link place" });
    this.#links.set(link, place);
    return link;
  }

  /** Each link names the place where its line is now. */
  #label() {
    for (const [link, place] of this.#links) {
      const now = this.code.locate(place);
      const { file, line } = now ?? place;
      link.textContent = say("place", { name: file, line: `${line}` });
      link.disabled = !now;
    }
    for (const [link, place] of this.#frames) link.disabled = !this.code.locate(place);
  }

  /** @param {Loss} loss */
  #loss({ reason, turns, first_turn: turn, seat, message, place }) {
    const summary = `${say(`reason-${reason}`)} · ${say(turns === 1 ? "lost-once" : "lost", { count: turns })}`;
    const first = button(say("watch-turn"), () => watch(turn, seat), { class: "link" });
    const heading = element("p", { class: "row" }, place ? this.#link(place) : "", summary, first);
    return element("li", {}, heading, this.#text(message));
  }
}
