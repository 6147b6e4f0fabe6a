// The picture between two frames.
import { ease } from "../canvas.js";
import { mix } from "../theme.js";

/** @import { Shape } from "./shape.js" */

/** How far into a turn the next frame's shapes take over, and by when those that glide have arrived. */
const [SWITCH, ARRIVAL] = [0.65, 0.85];

/** The numbers that glide, each with its value where a shape leaves it out. */
const NUMBERS = /** @type {const} */ ([
  ["x", 0],
  ["y", 0],
  ["width", 0],
  ["height", 0],
  ["radius", 0],
  ["size", 0],
  ["stroke_width", 1],
  ["opacity", 1],
]);

/** @param {Shape[]} shapes */
function byId(shapes) {
  return new Map(shapes.flatMap((shape) => (shape.id === undefined ? [] : [[shape.id, shape]])));
}

/**
 * @param {Shape} shown whichever of the two gives what cannot glide, such as its text
 * @param {Shape} from
 * @param {Shape} to
 * @param {number} share
 * @returns {Shape}
 */
function blend(shown, from, to, share) {
  const between = (/** @type {number} */ start, /** @type {number} */ end) => start + (end - start) * share;
  const shape = { ...shown };
  for (const [name, usual] of NUMBERS) shape[name] = between(from[name] ?? usual, to[name] ?? usual);
  const [start, end] = [from.angle ?? 0, to.angle ?? 0];
  // The short way round.
  shape.angle = between(start, end - 360 * Math.round((end - start) / 360));
  for (const name of /** @type {const} */ (["fill", "stroke"])) {
    const [before, after] = [from[name], to[name]];
    if (before && after && before !== after) shape[name] = mix(before, after, share);
  }
  if (from.points && from.points.length === to.points?.length) {
    shape.points = from.points.map((point, index) => point.map((at, axis) => between(at, to.points[index][axis])));
  }
  return shape;
}

/**
 * A shape whose `id` is in both frames glides, one whose `id` is in one fades, and the rest are replaced.
 * @param {Shape[]} from
 * @param {Shape[]} to
 * @param {number} part how far the turn has got, from 0 to 1
 * @returns {Shape[]}
 */
export function glide(from, to, part) {
  const early = part < SWITCH;
  const others = byId(early ? to : from);
  const share = ease(part, 0, ARRIVAL);
  const presence = early ? 1 - ease(part, SWITCH / 2, SWITCH) : ease(part, SWITCH, 1);
  return (early ? from : to).map((shape) => {
    if (shape.id === undefined) return shape;
    const other = others.get(shape.id);
    if (other?.shape !== shape.shape) return { ...shape, opacity: (shape.opacity ?? 1) * presence };
    return early ? blend(shape, shape, other, share) : blend(shape, other, shape, share);
  });
}
