// The list under the code: why a draft was refused, or lost turns. A click goes to the line.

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
 *   stopped_after?: number | null}} Findings
 */

export class Problems {
  /** @type {Map<HTMLButtonElement, Diagnostic>} */
  #links = new Map();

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
   * @param {import("./page.js").SourceFile[]} files in which they were found
   * @returns {Diagnostic | undefined} the first that has a place
   */
  show({ refusal, diagnostics = [], output = "", losses = [], stopped_after: tried }, files) {
    this.#links.clear();
    const rows = diagnostics.map((it) => element("li", {}, this.#link(it), element("pre", {}, translate(it.message))));
    if (refusal && rows.length === 0) rows.push(element("li", {}, element("p", {}, refusal)));
    rows.push(...losses.map((loss) => this.#loss(loss)));
    if (tried) rows.push(element("li", {}, element("p", {}, say("stopped-early", { count: tried }))));
    if (output.trim()) {
      const printed = element("details", {}, element("summary", {}, say("output")), element("pre", {}, translate(output)));
      printed.open = diagnostics.length === 0;
      rows.push(element("li", {}, printed));
    }
    part("problem-list").replaceChildren(...rows);
    part("problems").hidden = rows.length === 0;
    const marks = [...this.#links.values()];
    this.code.mark(marks.map((it) => Object.assign(it, { message: translate(it.message) })), files);
    this.#label();
    return marks[0];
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
  }

  /** @param {Loss} loss */
  #loss({ reason, turns, first_turn: turn, seat, message, place }) {
    const summary = `${say(`reason-${reason}`)} · ${say(turns === 1 ? "lost-once" : "lost", { count: turns })}`;
    const first = button(say("watch-turn"), () => watch(turn, seat), { class: "link" });
    const heading = element("p", { class: "row" }, place ? this.#link(place) : "", summary, first);
    return element("li", {}, heading, element("pre", {}, translate(message)));
  }
}
