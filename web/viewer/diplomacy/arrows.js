// Orders on the map. A move is an arrow, a support is dashed and a convoy is a wave; a failed order is crossed.
import { cross, ease, strokeCased } from "../canvas.js";
import { paletteOf } from "./map.js";
import { ARRIVE, REACH, SET_OUT, standing } from "./units.js";

/** @import { Order, Phase, Stage } from "./show.js" */

/** Lines bow to one side by this share of their length, so that opposite moves do not hide each other. */
const BOW = 0.14;
const HEAD = 26;

/**
 * A bowed line, as a function from the share of the way along it to a point and its angle there.
 * @param {number[]} from
 * @param {number[]} to
 */
function bowed([x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  /** @param {number} share */
  const at = (share) => {
    const [aside, slope] = [2 * BOW * share * (1 - share), 2 * BOW * (1 - 2 * share)];
    return {
      x: x0 + dx * share - dy * aside,
      y: y0 + dy * share + dx * aside,
      angle: Math.atan2(dy + dx * slope, dx - dy * slope),
    };
  };
  return { at, length: Math.max(1, Math.hypot(dx, dy)) };
}

/**
 * Starts a path along a line, up to the share `end` of it.
 * @param {CanvasRenderingContext2D} context
 * @param {ReturnType<typeof bowed>} line
 * @param {number} end
 * @param {number} swell the height of its waves
 */
function trace(context, { at, length }, end, swell = 0) {
  context.beginPath();
  for (let along = 0; along <= length * end; along += 3) {
    const { x, y, angle } = at(along / length);
    const wave = swell * Math.sin(along / 5);
    context.lineTo(x - wave * Math.sin(angle), y + wave * Math.cos(angle));
  }
}

/**
 * @param {Stage} stage
 * @param {Order} order
 * @param {boolean} retreats whether it is given in a retreat phase, by a unit that stands aside
 * @returns {{x: number, y: number} | undefined} where to cross it out
 */
function drawOrder(stage, { kind, at, from, to, failure }, retreats) {
  if (!at) return undefined;
  const { context, atlas, theme } = stage;
  const palette = paletteOf(theme);
  const colour = failure ? palette.failed : palette.ink;
  const start = standing(stage, at, retreats);

  if (kind === "move" && to) {
    const line = bowed(start, atlas.post(to));
    const end = Math.max(0.6, 1 - (failure ? REACH + 4 : REACH * 0.6) / line.length);
    const { x, y, angle } = line.at(end);
    trace(context, line, end - (HEAD * 0.6) / line.length);
    strokeCased(context, colour, failure ? 6 : 8, palette.casing);
    context.beginPath();
    context.moveTo(x, y);
    for (const side of [-0.45, 0.45])
      context.lineTo(x - HEAD * Math.cos(angle + side), y - HEAD * Math.sin(angle + side));
    context.closePath();
    strokeCased(context, colour, 6, palette.casing);
    context.fillStyle = colour;
    context.fill();
    return line.at((end - HEAD / line.length + REACH / line.length) / 2);
  }

  if ((kind === "support" || kind === "convoy") && from) {
    // Help for a move ends on that move's arrow, and help to hold ends on a buttress against the unit.
    const helped = atlas.post(from);
    const { x, y } = to ? bowed(helped, atlas.post(to)).at(0.55) : { x: helped[0], y: helped[1] };
    const line = bowed(start, [x, y]);
    const radius = to ? 9 : REACH + 10;
    context.setLineDash(kind === "support" ? [9, 13] : []);
    trace(context, line, 1 - radius / line.length, kind === "convoy" ? 6 : 0);
    strokeCased(context, colour, 4.5, palette.casing);
    context.setLineDash([]);
    const [facing, spread] = [line.at(0.9).angle + Math.PI, to ? Math.PI : 0.7];
    context.beginPath();
    context.arc(x, y, radius, facing - spread, facing + spread);
    strokeCased(context, colour, 4.5, palette.casing);
    return line.at(0.55);
  }
  return { x: start[0] + REACH, y: start[1] - REACH * 0.7 };
}

/**
 * Draws the orders, then the units over their tails, then the crosses over both.
 * @param {Stage} stage
 * @param {Phase} phase
 * @param {number} progress through it
 * @param {() => void} drawUnits
 */
export function drawOrders(stage, { orders, kind }, progress, drawUnits) {
  const { context, theme } = stage;
  const { casing, failed } = paletteOf(theme);
  const fading = 1 - ease(progress, (SET_OUT + ARRIVE) / 2, 1);
  Object.assign(context, { globalAlpha: fading, lineCap: "round", lineJoin: "round" });
  const middles = orders.map((order) => drawOrder(stage, order, kind === "retreats"));
  context.globalAlpha = 1;
  drawUnits();
  context.globalAlpha = fading;
  middles.forEach((middle, index) => {
    if (!middle || !orders[index].failure) return;
    cross(context, middle.x, middle.y, 11);
    strokeCased(context, failed, 6.5, casing);
  });
  context.globalAlpha = 1;
}
