// The map is first painted on a grid, one region number a cell, so that borders fit exactly.
import { HEIGHT, WIDTH } from "./projection.js";

/**
 * Visits the cells inside some rings, by the even-odd rule.
 * @param {number[][][]} rings
 * @param {(cell: number, x: number, y: number) => void} visit
 */
export function fill(rings, visit) {
  /** @type {number[][]} */
  const crossings = Array.from({ length: HEIGHT }, () => []);
  for (const ring of rings) {
    ring.forEach(([x0, y0], index) => {
      const [x1, y1] = ring[(index + 1) % ring.length];
      const last = Math.min(HEIGHT, Math.ceil(Math.max(y0, y1)));
      for (let y = Math.max(0, Math.ceil(Math.min(y0, y1))); y < last; y++) {
        crossings[y].push(x0 + ((y - y0) * (x1 - x0)) / (y1 - y0));
      }
    });
  }
  crossings.forEach((row, y) => {
    row.sort((a, b) => a - b);
    for (let index = 0; index < row.length; index += 2) {
      const last = Math.min(WIDTH, Math.ceil(row[index + 1]));
      for (let x = Math.max(0, Math.ceil(row[index])); x < last; x++) visit(y * WIDTH + x, x, y);
    }
  });
}

/** @param {number} cell */
export function neighbours(cell) {
  const x = cell % WIDTH;
  const around = [cell - WIDTH, cell + WIDTH, x > 0 ? cell - 1 : -1, x < WIDTH - 1 ? cell + 1 : -1];
  return around.filter((next) => next >= 0 && next < WIDTH * HEIGHT);
}

/**
 * The connected pieces of equal value, largest first.
 * @param {Uint8Array} grid
 */
export function pieces(grid) {
  const seen = new Uint8Array(grid.length);
  const found = [];
  for (let start = 0; start < grid.length; start++) {
    if (seen[start]) continue;
    seen[start] = 1;
    const cells = [start];
    for (const cell of cells) {
      for (const next of neighbours(cell)) {
        if (seen[next] || grid[next] !== grid[start]) continue;
        seen[next] = 1;
        cells.push(next);
      }
    }
    found.push(cells);
  }
  return found.sort((a, b) => b.length - a.length);
}

/**
 * For each region, the cell that is farthest from its border.
 * @param {Uint8Array} grid
 * @returns {Map<number, number[]>}
 */
export function roomiestSpots(grid) {
  const room = new Float32Array(grid.length);
  const inner = (/** @type {number} */ cell) =>
    neighbours(cell).filter((next) => grid[next] === grid[cell]).length === 4;
  for (let cell = 0; cell < grid.length; cell++) room[cell] = inner(cell) ? Infinity : 0;
  for (const way of [1, -1]) {
    for (let cell = way > 0 ? 0 : grid.length - 1; cell >= 0 && cell < grid.length; cell += way) {
      if (room[cell] === 0) continue;
      const behind = cell - way * WIDTH;
      const diagonal = Math.min(room[behind - 1], room[behind + 1]) + Math.SQRT2;
      room[cell] = Math.min(room[cell], room[cell - way] + 1, room[behind] + 1, diagonal);
    }
  }
  const best = new Map();
  grid.forEach((region, cell) => {
    if (!best.has(region) || room[cell] > room[best.get(region)]) best.set(region, cell);
  });
  return new Map([...best].map(([region, cell]) => [region, [cell % WIDTH, Math.floor(cell / WIDTH)]]));
}

/**
 * Smooth noise from about -1 to 1, the same on every run, to make straight borders wander.
 * @param {number} x
 * @param {number} y
 */
export function noise(x, y) {
  const corner = (/** @type {number} */ i, /** @type {number} */ j) => {
    const mixed = Math.imul(i, 374761393) + Math.imul(j, 668265263);
    return Math.imul(mixed ^ (mixed >>> 13), 1274126177) / 2 ** 31;
  };
  const [i, j] = [Math.floor(x), Math.floor(y)];
  const [u, v] = [x - i, y - j].map((part) => part * part * (3 - 2 * part));
  const top = corner(i, j) * (1 - u) + corner(i + 1, j) * u;
  return top * (1 - v) + (corner(i, j + 1) * (1 - u) + corner(i + 1, j + 1) * u) * v;
}
