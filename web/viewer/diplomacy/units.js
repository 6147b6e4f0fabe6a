import { circle, cross, ease, strokeCased, write } from "../canvas.js";
import { isRoomy, paletteOf } from "./map.js";

/** @import { Phase, Stage, Unit } from "./show.js" */

/** About how far a unit reaches from its centre, in the map's coordinates. */
export const REACH = 32;
/** Units set out, and arrive, this far through a phase. */
export const [SET_OUT, ARRIVE] = [0.55, 0.95];
/** A dislodged unit waits this far from the one that took its place. */
const ASIDE = [58, -42];

const SHIELD = new Path2D("M-24-27H24V4Q24 21 0 31Q-24 21-24 4Z");
const SHIP = new Path2D("M-38-5H-13L-2-34L17-5H38L25 24H-25Z");

/**
 * @param {Stage} stage
 * @param {string} place
 * @param {boolean} dislodged
 */
export function standing({ atlas }, place, dislodged) {
  return atlas.post(place).map((at, axis) => at + (dislodged ? ASIDE[axis] : 0));
}

/**
 * An army is a shield and a fleet is a ship. Both bear their power's initial.
 * @param {Stage} stage
 * @param {{seat: string, fleet: boolean}} unit
 * @param {number[]} centre
 * @param {number} scale
 */
function drawUnit({ context, theme, words }, { seat, fleet }, [x, y], scale) {
  const shape = fleet ? SHIP : SHIELD;
  const ink = theme.token("on-seat");
  context.save();
  context.translate(x, y);
  const zoom = isRoomy(context) ? scale : scale * 1.35;
  context.scale(zoom, zoom);
  Object.assign(context, { strokeStyle: "#ffffff", lineWidth: 11, lineJoin: "round" });
  context.stroke(shape);
  Object.assign(context, { fillStyle: theme.seat(seat), strokeStyle: ink, lineWidth: 4.5 });
  context.fill(shape);
  context.stroke(shape);
  write(context, words.initial(seat), fleet ? 1 : 0, fleet ? 6 : -1, {
    size: fleet ? 31 : 36,
    font: theme.font,
    colour: ink,
  });
  context.restore();
}

/**
 * @param {Stage} stage
 * @param {Phase} phase
 * @param {number} progress through it
 */
export function drawUnits(stage, phase, progress) {
  const { context, theme } = stage;
  const { casing, failed, ink } = paletteOf(theme);
  const moved = ease(progress, SET_OUT, ARRIVE);
  for (const unit of phase.units) {
    const from = standing(stage, unit.at, unit.dislodged);
    const to = unit.next ? standing(stage, unit.next.at, unit.next.dislodged) : from;
    const [x, y] = from.map((at, axis) => at + (to[axis] - at) * moved);
    const size = unit.next ? 1 : 1 - moved;
    drawUnit(stage, unit, [x, y], size * (unit.dislodged ? 0.85 : 1));
    if (unit.dislodged || unit.next?.dislodged) {
      circle(context, x, y, (REACH + 9) * size);
      strokeCased(context, failed, 5, casing);
    }
    if (!unit.next && size > 0) {
      cross(context, x, y, REACH * 0.9 * size);
      strokeCased(context, failed, 7, casing);
    }
  }
  for (const build of phase.builds) {
    const [x, y] = standing(stage, build.at, false);
    drawUnit(stage, build, [x, y], 0.7 + 0.3 * moved);
    context.globalAlpha = 1 - moved;
    circle(context, x, y, REACH + 8);
    strokeCased(context, ink, 4, casing);
    write(context, "+", x + REACH, y - REACH, { size: 60, font: theme.font, colour: ink, halo: casing });
    context.globalAlpha = 1;
  }
}
