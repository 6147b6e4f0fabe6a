// The map. It looks the same from every harbour, which makes the game fair for two, three or four.
import { random } from "stallmanite";

/** @typedef {{x: number, y: number}} Cell */

export const [WIDTH, HEIGHT] = [18, 12];

/** @type {Record<string, Cell>} */
export const COMPASS = { N: { x: 0, y: -1 }, E: { x: 1, y: 0 }, S: { x: 0, y: 1 }, W: { x: -1, y: 0 } };

/**
 * By the number of seats: the first harbour, and the shift from each to the next, which comes full circle.
 * @type {Record<number, Cell[]>}
 */
const LAYOUTS = {
  2: [{ x: 4, y: 3 }, { x: 9, y: 6 }],
  3: [{ x: 3, y: 2 }, { x: 6, y: 4 }],
  4: [{ x: 4, y: 1 }, { x: 9, y: 3 }],
};

/** @type {(a: Cell, b: Cell) => boolean} */
export const sameCell = (a, b) => a.x === b.x && a.y === b.y;

export class Sea {
  /** @type {Cell[][]} each is a chain of cells, which may run past an edge */
  islands = [];
  /** @type {Set<number>} */
  #land = new Set();
  #seats;

  /**
   * @param {number} seats
   * @param {number} islands about how many
   */
  constructor(seats, islands) {
    this.#seats = seats;
    this.harbours = this.twins(LAYOUTS[seats][0]);
    for (let tries = 0; tries < 100 && this.islands.length < islands; tries++) this.#raiseIslands();
    this.rows = Array.from({ length: HEIGHT }, (_, y) =>
      Array.from({ length: WIDTH }, (_, x) => (this.isLand({ x, y }) ? "#" : ".")).join(""),
    );
  }

  /**
   * The sea that a view shows.
   * @param {number} seats
   * @param {string[]} rows
   */
  static fromMap(seats, rows) {
    const sea = new Sea(seats, 0);
    sea.rows = [...rows];
    [...rows.join("")].forEach((cell, at) => cell === "#" && sea.#land.add(at));
    return sea;
  }

  /** @type {(x: number, y: number) => Cell} */
  wrap(x, y) {
    return { x: (x + WIDTH) % WIDTH, y: (y + HEIGHT) % HEIGHT };
  }

  /** @param {Cell} cell */
  isLand({ x, y }) {
    return this.#land.has(y * WIDTH + x);
  }

  /**
   * A cell, and those that are to the other harbours what it is to the first.
   * @param {Cell} cell
   */
  twins({ x, y }) {
    const [, shift] = LAYOUTS[this.#seats];
    return Array.from({ length: this.#seats }, (_, seat) => this.wrap(x + seat * shift.x, y + seat * shift.y));
  }

  /** A random cell of water that does not touch a harbour. */
  anyOpenCell() {
    for (;;) {
      const cell = { x: random(WIDTH), y: random(HEIGHT) };
      if (!this.isLand(cell) && !this.harbours.some((harbour) => touch(harbour, cell))) return cell;
    }
  }

  /** Adds an island and its twins, unless one would touch anything: so no water is ever cut off. */
  #raiseIslands() {
    const [start, way] = [this.anyOpenCell(), random(2) ? 1 : -1];
    const chain = [{ x: 0, y: 0 }];
    for (let more = random(4); more > 0; more--) {
      const { x, y } = chain[chain.length - 1];
      chain.push(random(2) ? { x: x + way, y } : { x, y: y + 1 });
    }
    const twins = this.twins(start).map((twin) => chain.map(({ x, y }) => ({ x: twin.x + x, y: twin.y + y })));
    const others = [...this.harbours, ...this.islands.flat(), ...twins.slice(1).flat()];
    if (twins[0].some((cell) => others.some((other) => touch(cell, other)))) return;
    this.islands.push(...twins);
    for (const { x, y } of twins.flat().map(({ x, y }) => this.wrap(x, y))) this.#land.add(y * WIDTH + x);
  }
}

/**
 * Whether two cells are the same or neighbours, even by a corner or across an edge.
 * @param {Cell} a
 * @param {Cell} b
 */
function touch(a, b) {
  return (a.x - b.x + 2 * WIDTH + 1) % WIDTH <= 2 && (a.y - b.y + 2 * HEIGHT + 1) % HEIGHT <= 2;
}
