import { chip, element, visible } from "../dom.js";
import { lostReason } from "../lost-turns.js";

/**
 * What a seat did in a turn. `action` is JSON, or null if the turn was lost.
 * @typedef {{seat: number, action: ?string, remark: ?string}} Move
 */

/**
 * The turn's actions as the bots gave them, each with what the rules said of it.
 * @param {Move[][]} turns
 * @param {import("../types.js").Seat[]} seats
 * @param {import("../words.js").Words} words
 */
export function actionList(turns, seats, words) {
  const list = element("div", { class: "scrolls", tabindex: "0", role: "group", "aria-label": words.say("actions") });

  /**
   * @param {Move} move
   * @param {number} frame
   */
  function row({ seat, action, remark }, frame) {
    const reason = words.reason(lostReason(seats[seat], frame) ?? "");
    const items = [
      action === null
        ? element("li", { class: "failed" }, words.say("turn-lost", { reason }))
        : element("li", {}, element("code", {}, visible(action))),
      remark ? element("li", { class: "remark" }, visible(remark)) : "",
    ];
    const name = seats[seat].seat;
    return element("div", { class: "by-seat" }, chip(name, words), element("ul", { "aria-label": words.seat(name) }, ...items));
  }

  const panel = element("figure", { class: "actions" }, element("figcaption", {}, words.say("actions")), list);
  panel.style.setProperty("--rows", `${turns.reduce((most, moves) => Math.max(most, moves.length), 2)}`);
  return {
    element: panel,
    /** @param {number} frame */
    show(frame) {
      const rows = turns[frame]?.map((move) => row(move, frame)) ?? [element("p", {}, words.say("game-over"))];
      list.replaceChildren(...rows);
    },
  };
}
