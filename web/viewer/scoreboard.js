import { chip, element, setText } from "./dom.js";
import { countBefore, lostFrames, lostReason } from "./lost-turns.js";
import { distinctName } from "./names.js";

/**
 * The seats, which slide into the order of their scores.
 * @param {import("./types.js").Summary} summary
 * @param {import("./types.js").Show} show
 * @param {import("./words.js").Words} words
 */
export function scoreboard({ seats }, show, words) {
  const bots = seats.map(({ bot }) => bot);
  const rows = seats.map((seat) => {
    const [score, tallies, flag] = [
      element("b", { "data-score": "" }),
      element("span"),
      element("span", { class: "flag" }),
    ];
    const name = element("span", { class: "name" }, distinctName(seat.bot, bots), flag);
    const detail = element("span", { class: "detail" }, words.seat(seat.seat), tallies);
    const row = element("li", { "data-seat": seat.seat }, chip(seat.seat, words), name, detail, score);
    row.style.setProperty("--seat", words.colour(seat.seat));
    return { row, score, tallies, flag, lost: lostFrames(seat) };
  });
  const list = element("ul", { class: "scoreboard", "aria-label": words.say("scores") }, ...rows.map(({ row }) => row));

  return {
    element: list,
    /** @param {number} frame */
    show(frame) {
      const over = frame === show.last;
      const scores = show.scores.map((series) => series[frame]);
      const order = [...seats.keys()].sort((a, b) => (over ? seats[a].rank - seats[b].rank : scores[b] - scores[a]));
      rows.forEach(({ row, score, tallies, flag, lost }, index) => {
        const lostSoFar = countBefore(lost, Math.min(frame, show.counted));
        const parts = [...show.tallies(index, frame), ...(lostSoFar ? [words.count("lost-turns", lostSoFar)] : [])];
        setText(score, `${scores[index]}`);
        setText(tallies, parts.map((part) => ` · ${part}`).join(""));
        const reason = lostReason(seats[index], frame);
        setText(flag, over ? words.ordinal(seats[index].rank) : reason ? words.reason(reason) : "");
        flag.classList.toggle("lost", reason !== undefined);
        row.style.setProperty("--slide", `${order.indexOf(index) - index}`);
        row.style.setProperty("--share", `${Math.max(0, scores[index]) / Math.max(1, ...scores)}`);
      });
    },
  };
}
