// Turns the painted grid into borders, each stored once, and the rings that they form.
import { HEIGHT, WIDTH } from "./projection.js";

const OUTSIDE = -1;
/** Right, down, left, up: the step, then the cell on the step's right hand. */
const STEPS = [
  [1, 0, 0, 0],
  [0, 1, -1, 0],
  [-1, 0, -1, -1],
  [0, -1, 0, -1],
];
/** How far, in cells, a simplified border may stray. */
const TOLERANCE = 1.3;

/** @typedef {{left: number, right: number, points: number[][]}} Border */

/**
 * Every stretch of border between two junctions, and every closed one.
 * @param {Uint8Array} grid
 * @returns {Border[]}
 */
export function traceBorders(grid) {
  /** @type {(x: number, y: number, way: number) => number} */
  const rightOf = (x, y, way) => {
    const [column, row] = [x + STEPS[way][2], y + STEPS[way][3]];
    return column < 0 || row < 0 || column >= WIDTH || row >= HEIGHT ? OUTSIDE : grid[row * WIDTH + column];
  };
  /** @type {(x: number, y: number) => number[]} */
  const exits = (x, y) => [0, 1, 2, 3].filter((way) => rightOf(x, y, way) !== rightOf(x, y, (way + 3) % 4));
  const walked = new Uint8Array((WIDTH + 1) * (HEIGHT + 1));

  /** @type {(x: number, y: number, way: number) => Border} */
  const walk = (x, y, way) => {
    const border = { left: rightOf(x, y, (way + 3) % 4), right: rightOf(x, y, way), points: [[x, y]] };
    for (;;) {
      walked[y * (WIDTH + 1) + x] |= 1 << way;
      x += STEPS[way][0];
      y += STEPS[way][1];
      const back = (way + 2) % 4;
      walked[y * (WIDTH + 1) + x] |= 1 << back;
      border.points.push([x, y]);
      const onward = exits(x, y).filter((exit) => exit !== back);
      if (onward.length > 1 || walked[y * (WIDTH + 1) + x] & (1 << onward[0])) break;
      way = onward[0];
    }
    return { ...border, points: simplify(border.points) };
  };

  const borders = [];
  // Junctions first, so that only closed borders are left to start in mid-course.
  for (const least of [3, 2]) {
    for (let y = 0; y <= HEIGHT; y++) {
      for (let x = 0; x <= WIDTH; x++) {
        const ways = exits(x, y);
        if (ways.length < least) continue;
        for (const way of ways) {
          if (!(walked[y * (WIDTH + 1) + x] & (1 << way))) borders.push(walk(x, y, way));
        }
      }
    }
  }
  return borders;
}

/**
 * Douglas and Peucker's simplification.
 * @param {number[][]} points
 * @returns {number[][]}
 */
function simplify(points) {
  const [[x0, y0], [x1, y1]] = [points[0], points[points.length - 1]];
  const length = Math.hypot(x1 - x0, y1 - y0);
  const strays = points.map(([x, y]) =>
    length ? Math.abs((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) / length : Math.hypot(x - x0, y - y0),
  );
  const farthest = strays.indexOf(strays.reduce((a, b) => Math.max(a, b)));
  if (strays[farthest] <= TOLERANCE)
    return [
      [x0, y0],
      [x1, y1],
    ];
  return [...simplify(points.slice(0, farthest + 1)), ...simplify(points.slice(farthest)).slice(1)];
}

/**
 * A region's rings, as numbers of borders; `~n` is border n backwards.
 * @param {Border[]} borders
 * @param {number} region
 */
export function ringsOf(borders, region) {
  const loose = borders.flatMap(({ left, right, points }, index) => {
    const [first, last] = [String(points[0]), String(points[points.length - 1])];
    if (right === region) return [{ border: index, from: first, to: last }];
    return left === region ? [{ border: ~index, from: last, to: first }] : [];
  });
  const rings = [];
  while (loose.length > 0) {
    const ring = loose.splice(0, 1);
    while (ring[ring.length - 1].to !== ring[0].from) {
      ring.push(
        ...loose.splice(
          loose.findIndex(({ from }) => from === ring[ring.length - 1].to),
          1,
        ),
      );
    }
    rings.push(ring.map(({ border }) => border));
  }
  return rings;
}
