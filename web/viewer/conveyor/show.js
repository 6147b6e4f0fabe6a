import { lostReason } from "../lost-turns.js";
import { BLACK, Floor, drawBeam, drawFactory } from "./floor.js";
import { Frames } from "./frames.js";
import { drawBorder, drawLostTurn, drawMarks } from "./labels.js";
import { TRACE_TURNS, drawPackets, drawTraces } from "./packets.js";

/**
 * @typedef {object} Layout
 * @property {number} size the board's width in cells
 * @property {string[]} seats all four
 * @property {string[]} cells row by row: `border`, `factory`, `lane`, or the seat whose zone it is
 * @property {Record<number, [string, number, number]>} locals by cell: the seat whose frame holds it, and its x and y there
 */

/**
 * `turns` leaves out sudden death; `rounds` gives the first frame of each.
 * @typedef {import("../types.js").Summary & {layout: Layout, turns: number, turnsPerSecond: number, rounds: number[]}} Header
 */

/**
 * What every drawing function needs. `cell` is a cell's width in pixels.
 * @typedef {{context: CanvasRenderingContext2D, cell: number, layout: Layout, seats: import("../types.js").Seat[], theme: import("../theme.js").Theme}} Stage
 */

/** Sudden death is announced for this many turns. */
const ANNOUNCEMENT = 6;
/** The reason for a lost turn stays up for this many turns, so that it can be read at full speed. */
const REASON_TURNS = 3;

/**
 * @param {Header} header
 * @param {Uint8Array} body
 * @param {import("../words.js").Words} words
 * @returns {import("../types.js").Show}
 */
export function open({ layout, seats, turns, turnsPerSecond, rounds }, body, words) {
  const frames = new Frames(body, seats.length, layout.size ** 2);
  const { last } = frames;
  const floor = new Floor();
  const inSuddenDeath = (/** @type {number} */ frame) => last > turns && frame >= turns;
  const chapters = rounds.map((frame, index) => ({ frame, label: words.say("round", { round: index + 1 }) }));

  const { scores, drops } = totals(frames, seats.length);

  return {
    scores,
    setbacks: [{ key: "d", label: words.say("next-drop"), frames: drops }],
    last,
    counted: turns,
    pace: turnsPerSecond,
    aspect: 1,
    label: words.say("board-conveyor"),
    chartTitle: words.say("score"),
    chapters: last > turns ? [...chapters, { frame: turns, label: words.say("sudden-death") }] : chapters,
    caption: (frame) =>
      inSuddenDeath(frame)
        ? words.say("sudden-death-turn", { turn: frame - turns })
        : words.say("turn-of", { turn: frame, turns }),
    shortCaption: (frame) => (inSuddenDeath(frame) ? `+${frame - turns}` : `${frame}`),
    banner: (frame) => (inSuddenDeath(frame) && frame < turns + ANNOUNCEMENT ? words.say("sudden-death-rule") : ""),

    tallies(seat, frame) {
      const { delivered, dropped } = frames.tallies(frame)[seat];
      return [words.count("delivered", delivered), words.count("dropped", dropped)];
    },

    describe(across, down) {
      const [x, y] = [across, down].map((share) => Math.floor(share * layout.size));
      const local = layout.locals[y * layout.size + x];
      return local ? words.say("cell", { x, y, seat: words.seat(local[0]), localX: local[1], localY: local[2] }) : "";
    },

    draw(context, { time, drift, marks, audience, theme }) {
      const { width, height } = context.canvas;
      // Whole pixels keep the belts sharp; the black border takes up the rest.
      const cell = Math.max(1, Math.floor(width / layout.size));
      const margin = Math.floor((width - cell * layout.size) / 2);
      context.resetTransform();
      context.fillStyle = BLACK;
      context.fillRect(0, 0, width, height);
      context.translate(margin, margin);

      const stage = { context, cell, layout, seats, theme };
      const index = Math.floor(time);
      const frame = frames.get(index);
      const oldest = inSuddenDeath(index) ? turns : 0;
      floor.draw(stage, frame, drift);
      frame.beams.forEach((beam, seat) => {
        if (beam) drawBeam(stage, seats[seat].seat, beam, time - index, lostReason(seats[seat], index) !== undefined);
      });
      drawPackets(stage, frame, time - index);
      drawFactory(stage, frame, drift);
      for (let past = Math.max(oldest, index - TRACE_TURNS + 1); past <= index; past++) {
        drawTraces(stage, past === index ? frame : frames.get(past), time - past);
      }
      const round = audience ? "" : chapters[frame.round - 1].label;
      drawBorder(stage, frame, inSuddenDeath(index) ? words.say("sudden-death") : round);
      drawMarks(stage, marks);
      frame.beams.forEach((beam, seat) => {
        // Paused, the board says only what is true of this very turn.
        const recent = Array.from({ length: time > index ? REASON_TURNS : 1 }, (_, ago) =>
          lostReason(seats[seat], index - ago),
        );
        const reason = recent.find(Boolean);
        if (beam && reason) drawLostTurn(stage, beam, words.reason(reason));
      });
    },
  };
}

/**
 * Each seat's score by frame, and the frames in which it drops a packet.
 * @param {Frames} frames
 * @param {number} seats
 */
function totals(frames, seats) {
  const scores = Array.from({ length: seats }, () => new Uint32Array(frames.last + 1));
  const drops = scores.map(() => /** @type {number[]} */ ([]));
  let before = frames.tallies(0);
  for (let frame = 1; frame <= frames.last; frame++) {
    const after = frames.tallies(frame);
    after.forEach(({ score, dropped }, seat) => {
      scores[seat][frame] = score;
      if (dropped > before[seat].dropped) drops[seat].push(frame - 1);
    });
    before = after;
  }
  return { scores, drops };
}
