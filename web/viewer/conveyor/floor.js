// The factory floor: belts, the factory and the beams. It is dark in both themes, as the 2005 screen was.
import { Layer, circle, ease, write } from "../canvas.js";
import { mix } from "../theme.js";
import { STEPS } from "./frames.js";

/** @import { Beam, Frame } from "./frames.js" */
/** @import { Stage } from "./show.js" */

export const BLACK = "#07080a";
export const WHITE = "#ffffff";
const GREY = "#969daa";
/** The first rows of the sprite sheet; each seat's zone follows. An entrance is a lane's belt that points into a zone. */
const NEUTRALS = [GREY, "#e4e9f2", "#454a53"];
const [LANE, ENTRANCE, EMPTY_ZONE] = NEUTRALS.keys();
/** Cells that a belt's surface travels in a second. */
const BELT_SPEED = 0.6;
/** Positions of the surface between one chevron and the next. */
const PHASES = 24;

export class Floor {
  #sprites = new Layer();

  /**
   * @param {Stage} stage
   * @param {Frame} frame
   * @param {number} drift
   */
  draw(stage, frame, drift) {
    const { context, cell, layout, theme } = stage;
    const phase = Math.floor(drift * BELT_SPEED * 2 * PHASES) % PHASES;
    const tints = [...NEUTRALS, ...layout.seats.map((seat) => theme.seat(seat))];
    const sprites = this.#sprites.get(4 * cell, tints.length * cell, [phase, theme], (layer) =>
      tints.forEach((tint, row) => STEPS.forEach((_, way) => paintBelt(layer, cell, row, way, tint, phase))),
    );
    const playing = stage.seats.filter((_, index) => frame.beams[index]).map(({ seat }) => seat);
    layout.cells.forEach((kind, index) => {
      if (kind === "border" || kind === "factory") return;
      const [across, down] = STEPS[frame.belt(index)];
      const entrance = playing.includes(layout.cells[index + across + down * layout.size]);
      const zone = playing.includes(kind) ? NEUTRALS.length + layout.seats.indexOf(kind) : EMPTY_ZONE;
      const row = kind === "lane" ? (entrance ? ENTRANCE : LANE) : zone;
      const [x, y] = [(index % layout.size) * cell, Math.floor(index / layout.size) * cell];
      context.drawImage(sprites, frame.belt(index) * cell, row * cell, cell, cell, x, y, cell, cell);
    });
  }
}

/**
 * One belt of the sprite sheet.
 * @param {CanvasRenderingContext2D} context
 * @param {number} cell
 * @param {number} row
 * @param {number} direction
 * @param {string} tint
 * @param {number} phase
 */
function paintBelt(context, cell, row, direction, tint, phase) {
  const shade = (/** @type {number} */ share) => mix(BLACK, tint, share);
  context.save();
  context.setTransform(cell, 0, 0, cell, (direction + 0.5) * cell, (row + 0.5) * cell);
  context.rotate((-direction * Math.PI) / 2);
  context.beginPath();
  context.roundRect(-0.475, -0.475, 0.95, 0.95, 0.09);
  context.fillStyle = shade(0.34);
  context.fill();
  context.clip();
  context.fillStyle = shade(0.47);
  for (const y of [-0.475, 0.395]) context.fillRect(-0.5, y, 1, 0.08);
  context.beginPath();
  for (let x = -0.75 + phase / PHASES / 2; x < 0.7; x += 0.5) {
    context.moveTo(x - 0.08, -0.19);
    context.lineTo(x + 0.08, 0);
    context.lineTo(x - 0.08, 0.19);
  }
  const fading = context.createLinearGradient(-0.5, 0, 0.5, 0);
  [0.36, 0.85, 0.85, 0.85, 0.36].forEach((share, stop) => fading.addColorStop(stop / 4, shade(share)));
  Object.assign(context, { strokeStyle: fading, lineWidth: 0.085, lineCap: "round", lineJoin: "round" });
  context.stroke();
  context.restore();
}

/**
 * The factory, whose cog turns and whose dial counts the turns to the next throw.
 * @param {Stage} stage
 * @param {Frame} frame
 * @param {number} drift
 */
export function drawFactory({ context, cell, layout, theme }, frame, drift) {
  const middle = (layout.size * cell) / 2;
  context.save();
  context.setTransform(context.getTransform().translate(middle, middle).scale(cell));
  context.beginPath();
  context.roundRect(-0.975, -0.975, 1.95, 1.95, 0.14);
  context.fillStyle = theme.token("accent");
  context.fill();
  context.clip();
  context.beginPath();
  for (let x = -3; x < 1; x += 0.4) {
    context.moveTo(x, 1.1);
    context.lineTo(x + 2.2, -1.1);
  }
  Object.assign(context, { strokeStyle: BLACK, lineWidth: 0.14, lineCap: "butt" });
  context.stroke();
  context.beginPath();
  context.roundRect(-0.82, -0.82, 1.64, 1.64, 0.08);
  context.fillStyle = "#191c22";
  context.fill();
  context.rotate(drift * 0.8);
  context.fillStyle = "#5b626e";
  for (let tooth = 0; tooth < 5; tooth++) {
    context.rotate(Math.PI / 5);
    context.fillRect(-0.68, -0.1, 1.36, 0.2);
  }
  circle(context, 0, 0, 0.54);
  context.fill();
  circle(context, 0, 0, 0.39);
  context.fillStyle = BLACK;
  context.fill();
  context.restore();
  write(context, `${frame.nextThrow}`, middle, middle, {
    size: cell * 0.42,
    font: theme.font,
    colour: theme.token("accent"),
    room: cell * 0.64,
  });
}

/**
 * Two bands of light across a zone, which cross where the seat acts.
 * @param {Stage} stage
 * @param {string} seat
 * @param {Beam} beam
 * @param {number} progress through the turn
 * @param {boolean} lost whether the turn is lost, which puts the light out
 */
export function drawBeam({ context, cell, layout, theme }, seat, beam, progress, lost) {
  const moved = ease(progress, 0, 0.8);
  const [x, y] = [beam.x + (beam.toX - beam.x) * moved, beam.y + (beam.toY - beam.y) * moved].map((at) => at * cell);
  const [first, last] = [layout.cells.indexOf(seat), layout.cells.lastIndexOf(seat)];
  const [left, top] = [(first % layout.size) * cell, Math.floor(first / layout.size) * cell];
  const span = ((last - first) % layout.size) * cell + cell;
  const light = mix(theme.seat(seat), WHITE, 0.2);
  context.save();
  Object.assign(context, { fillStyle: light, globalCompositeOperation: "lighter", globalAlpha: lost ? 0.04 : 0.2 });
  context.fillRect(left, y, span, cell);
  context.fillRect(x, top, cell, span);
  context.restore();

  context.beginPath();
  context.roundRect(x, y, cell, cell, cell * 0.14);
  Object.assign(context, { strokeStyle: lost ? GREY : WHITE, lineWidth: cell * 0.06 });
  context.setLineDash(lost ? [cell * 0.14] : []);
  context.stroke();
  context.setLineDash([]);
}
