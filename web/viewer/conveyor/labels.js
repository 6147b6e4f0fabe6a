// The writing on the board: the round, the countdown, the seats' names, and a bot's own marks.
import { strokeCased, write } from "../canvas.js";
import { shortName } from "../names.js";
import { BLACK, WHITE } from "./floor.js";

/** @import { Stage } from "./show.js" */

/**
 * @param {Stage} stage
 * @param {import("./frames.js").Frame} frame
 * @param {string} round
 */
export function drawBorder({ context, cell, layout, theme, seats }, frame, round) {
  const width = layout.size * cell;
  const [top, bottom] = [cell * 0.5, width - cell * 0.5];
  const lettering = { size: cell * 0.6, font: theme.font, colour: WHITE, halo: BLACK };
  const clock = `${Math.floor(frame.secondsLeft / 60)}:${`${frame.secondsLeft % 60}`.padStart(2, "0")}`;
  write(context, round, width / 2, top, { ...lettering, size: cell * 0.5, room: cell * 2.7 });
  write(context, clock, width / 2, bottom, lettering);

  const bots = seats.map(({ bot }) => bot);
  seats.forEach(({ seat, bot }, index) => {
    const corner = layout.cells.indexOf(seat);
    const [onLeft, y] = [corner % layout.size < layout.size / 2, corner < layout.size ** 2 / 2 ? top : bottom];
    const [edge, inward] = onLeft ? [cell * 1.05, 1] : [width - cell * 1.05, -1];
    const align = onLeft ? "left" : "right";
    const taken =
      cell * 0.25 + write(context, `${frame.tallies[index].score}`, edge, y, { ...lettering, align, room: cell * 1.6 });
    const room = width / 2 - cell * 2.6 - taken;
    // A letter is about a fifth of a cell wide.
    const letters = Math.floor((5 * room) / cell);
    const name = shortName(bot, bots, letters);
    write(context, name, edge + inward * taken, y, {
      ...lettering,
      size: cell * 0.42,
      weight: 700,
      colour: theme.seat(seat),
      align,
      room,
      whole: name !== bot || name.length <= letters,
    });
  });
}

/**
 * Says why a seat lost its turn, beside its beam.
 * @param {Stage} stage
 * @param {import("./frames.js").Beam} beam
 * @param {string} reason
 */
export function drawLostTurn({ context, cell, layout, theme }, beam, reason) {
  const [size, room] = [cell * 0.32, cell * 2.7];
  const x = Math.min(layout.size - 1.5, Math.max(1.5, beam.x + 0.5)) * cell;
  const y = (beam.y - 0.26) * cell;
  const lettering = { size, font: theme.font, room, colour: WHITE };
  const width = write(context, reason, x, y, lettering) + size;
  context.beginPath();
  context.roundRect(x - width / 2, y - size * 0.75, width, size * 1.5, size * 0.3);
  Object.assign(context, { fillStyle: "#b3161c", strokeStyle: WHITE, lineWidth: size * 0.1 });
  context.fill();
  context.stroke();
  write(context, reason, x, y, lettering);
}

/**
 * @param {Stage} stage
 * @param {import("../types.js").Mark[]} marks
 */
export function drawMarks({ context, cell, theme }, marks) {
  for (const { x, y, colour, text } of marks) {
    // Bots choose any colour, so each gets a casing that it stands out from.
    const brightness = [0.3, 0.59, 0.11].reduce(
      (sum, share, at) => sum + share * parseInt(colour.slice(1 + 2 * at, 3 + 2 * at), 16),
      0,
    );
    const halo = brightness < 70 ? WHITE : BLACK;
    if (text) {
      write(context, text, (x + 0.5) * cell, (y + 0.8) * cell, {
        size: cell * 0.32,
        font: theme.font,
        colour,
        halo,
        room: cell * 1.9,
      });
    } else {
      context.beginPath();
      context.roundRect((x + 0.09) * cell, (y + 0.09) * cell, cell * 0.82, cell * 0.82, cell * 0.08);
      strokeCased(context, colour, cell * 0.06, halo);
    }
  }
}
