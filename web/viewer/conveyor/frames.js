// Reads the body that server/viewer/src/conveyor.rs writes, which documents the layout.

/** What a packet does in a turn. */
export const Fate = { Moves: 0, Bounces: 1, Falls: 2, Scores: 3, Merges: 4 };

/** A step in each direction. */
export const STEPS = [
  [1, 0],
  [0, -1],
  [-1, 0],
  [0, 1],
];

/** @typedef {{x: number, y: number, heading: number, fate: number, seat: number, value: number}} Packet */
/** @typedef {{x: number, y: number, toX: number, toY: number, reverses: boolean}} Beam */
/** @typedef {{score: number, delivered: number, dropped: number}} Tally */

/**
 * @typedef {object} Frame
 * @property {Tally[]} tallies by occupied seat
 * @property {number} round
 * @property {number} secondsLeft
 * @property {number} nextThrow
 * @property {(Beam | undefined)[]} beams by occupied seat; a seat that is out of sudden death has none
 * @property {(cell: number) => number} belt its direction; cells are counted row by row
 * @property {Packet[]} packets
 */

class Reader {
  /**
   * @param {Uint8Array} bytes
   * @param {number} at
   */
  constructor(bytes, at) {
    this.bytes = bytes;
    this.at = at;
  }

  byte() {
    return this.bytes[this.at++];
  }

  number() {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.byte();
      value += (byte & 127) * weight;
      if (!(byte & 128)) return value;
    }
  }
}

/** Frames stay packed until they are asked for, so the longest game opens as fast as it downloads. */
export class Frames {
  /** @type {number[]} */
  #starts = [];
  #bytes;
  #seats;
  #cells;

  /**
   * @param {Uint8Array} bytes
   * @param {number} seats how many are occupied
   * @param {number} cells on the board
   */
  constructor(bytes, seats, cells) {
    this.#bytes = bytes;
    this.#seats = seats;
    this.#cells = cells;
    for (const reader = new Reader(bytes, 0); reader.at < bytes.length;) {
      const length = reader.number();
      this.#starts.push(reader.at);
      reader.at += length;
    }
    this.last = this.#starts.length - 1;
  }

  /** @param {Reader} reader */
  #readTallies(reader) {
    return Array.from({ length: this.#seats }, () => ({
      score: reader.number(),
      delivered: reader.number(),
      dropped: reader.number(),
    }));
  }

  /** @param {number} index */
  tallies(index) {
    return this.#readTallies(new Reader(this.#bytes, this.#starts[index]));
  }

  /**
   * @param {number} index
   * @returns {Frame}
   */
  get(index) {
    const reader = new Reader(this.#bytes, this.#starts[index]);
    const tallies = this.#readTallies(reader);
    const [round, secondsLeft, nextThrow] = [reader.number(), reader.number(), reader.number()];
    const beams = tallies.map(() => {
      const [x, y, toX, toY, reverses] = Array.from({ length: 5 }, () => reader.byte());
      return x === 0 ? undefined : { x, y, toX, toY, reverses: reverses === 1 };
    });
    const belts = reader.at;
    reader.at += this.#cells / 4;
    const packets = Array.from({ length: reader.number() }, () => {
      const [first, second] = [reader.byte(), reader.byte()];
      const [x, fate, y, heading] = [first & 31, first >> 5, second & 31, second >> 5];
      const seat = fate === Fate.Scores ? reader.byte() : -1;
      return { x, y, heading, fate, seat, value: reader.number() };
    });
    const belt = (/** @type {number} */ cell) => (this.#bytes[belts + (cell >> 2)] >> ((cell & 3) * 2)) & 3;
    return { tallies, round, secondsLeft, nextThrow, beams, belt, packets };
  }
}
