// The list under the code: why a draft was refused, or lost turns. A click goes to the line.

import { wordsFor } from "/viewer/words.js";
import { button, element, part, say } from "./page.js";

const { translate } = wordsFor(document.documentElement.lang);

/** @typedef {import("./code.js").Diagnostic} Diagnostic */

/**
 * Turns that were lost in the same way.
 * @typedef {{reason: string, turns: number, first_turn: number, message: string, place: Diagnostic | null}} Loss
 */

/**
 * @typedef {{refusal?: string | null, diagnostics?: Diagnostic[], output?: string, losses?: Loss[],
 *   stopped_after?: number | null}} Findings
 */

export class Problems {
  /**
   * @param {import("./code.js").Code} code
   * @param {(turn: number) => void} watch shows a turn of the game
   */
  constructor(code, watch) {
    this.code = code;
    this.watch = watch;
    part("hide-problems").addEventListener("click", () => {
      part("problems").hidden = true;
      code.focus();
    });
  }

  /**
   * Lists and marks them, in place of the last.
   * @param {Findings} findings
   * @returns {Diagnostic | undefined} the first that has a place
   */
  show({ refusal, diagnostics = [], output = "", losses = [], stopped_after: tried }) {
    const rows = diagnostics.map((it) => element("li", {}, this.#link(it), element("pre", {}, it.message)));
    if (refusal && rows.length === 0) rows.push(element("li", {}, element("p", {}, refusal)));
    rows.push(...losses.map((loss) => this.#loss(loss)));
    if (tried) rows.push(element("li", {}, element("p", {}, say("stopped-early", { count: tried }))));
    if (output.trim()) {
      const printed = element("details", {}, element("summary", {}, say("output")), element("pre", {}, output));
      printed.open = diagnostics.length === 0;
      rows.push(element("li", {}, printed));
    }
    part("problem-list").replaceChildren(...rows);
    part("problems").hidden = rows.length === 0;
    const marks = [...diagnostics, ...losses.flatMap(({ place }) => place ?? [])];
    this.code.mark(marks);
    return marks[0];
  }

  /** @param {Diagnostic} place */
  #link(place) {
    const label = say("place", { name: place.file, line: `${place.line}` });
    return button(label, () => this.code.goTo(place), { class: "link place" });
  }

  /** @param {Loss} loss */
  #loss({ reason, turns, first_turn: turn, message, place }) {
    const summary = `${say(`reason-${reason}`)} · ${say(turns === 1 ? "lost-once" : "lost", { count: turns })}`;
    const watch = button(say("watch-turn", { count: turn }), () => this.watch(turn), { class: "link" });
    const heading = element("p", { class: "row" }, place ? this.#link(place) : "", summary, watch);
    return element("li", {}, heading, element("pre", {}, translate(message)));
  }
}
