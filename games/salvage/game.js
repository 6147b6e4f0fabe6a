// Boats raise gold from wrecks on a sea whose edges join. rules.md has the rules.
import { random } from "stallmanite";

import { draw } from "./draw.js";
import { COMPASS, Sea, sameCell } from "./sea.js";

/** @import { Cell } from "./sea.js" */

/**
 * `course` is every move added up, and `launch` how often it was sunk: both are for the drawing.
 * @typedef {Cell & {seat: number, gold: number, heading: string, course: Cell, launch: number}} Boat
 */
/** @typedef {Cell & {gold: number, until: number}} Wreck */
/** @typedef {Cell & {kind: "banked" | "raid" | "dive", seat: number, gold: number}} Event */
/** @typedef {{turns: number, boats: number, islands: "none" | "some" | "many", raids: boolean}} Settings */

/** The gold that a boat holds, and that it raises in a turn. */
const [HOLD, LIFT] = [12, 3];
/** The turns between two changes of weather, and that a wreck lasts. */
const [WEATHER, WRECK_LIFE] = [8, 40];

const anyWind = () => "NESW"[random(4)];

export class Game {
  turn = 0;
  hold = HOLD;
  wind = anyWind();
  nextWind = anyWind();
  /** @type {Wreck[]} */
  wrecks = [];
  /** @type {Event[]} what happened in the last turn */
  events = [];

  /**
   * @param {number} seats
   * @param {Settings} settings
   */
  constructor(seats, settings) {
    this.settings = settings;
    this.sea = new Sea(seats, { none: 0, some: 8, many: 16 }[settings.islands]);
    this.banked = this.sea.harbours.map(() => 0);
    /** @type {Boat[][]} */
    this.fleets = this.sea.harbours.map((harbour, seat) =>
      Array.from({ length: settings.boats }, () => ({ ...harbour, seat, gold: 0, heading: "N", course: harbour, launch: 0 })),
    );
    for (let count = 0; count < 3; count++) this.findWrecks();
  }

  /**
   * The position that a bot sees. Its later winds and wrecks are drawn by chance, as the real ones are.
   * @param {ReturnType<Game["view"]>} view
   * @returns {Game}
   */
  static fromView(view) {
    const turn = WEATHER - view.wind_turns;
    return Object.assign(Object.create(Game.prototype), {
      turn,
      hold: HOLD,
      wind: view.wind,
      nextWind: view.next_wind,
      wrecks: view.wrecks.map(({ x, y, gold, turns }) => ({ x, y, gold, until: turn + turns })),
      events: [],
      settings: { turns: turn + view.turns_left, boats: view.boats[0].length, raids: view.raids },
      sea: Sea.fromMap(view.harbours.length, view.map),
      banked: [...view.scores],
      fleets: view.boats.map((fleet, seat) =>
        fleet.map(({ x, y, gold }) => ({ x, y, gold, seat, heading: "N", course: { x, y }, launch: 0 })),
      ),
    });
  }

  /**
   * The sea and the settings never change, so copies share them.
   * @returns {Game}
   */
  copy() {
    return Object.assign(Object.create(Game.prototype), this, {
      wrecks: this.wrecks.map((wreck) => ({ ...wreck })),
      banked: [...this.banked],
      fleets: this.fleets.map((fleet) => fleet.map((boat) => ({ ...boat }))),
    });
  }

  /** How many turns, this one included, the wind still blows this way. */
  get windTurns() {
    return WEATHER - (this.turn % WEATHER);
  }

  toMove() {
    return this.turn < this.settings.turns ? [...this.fleets.keys()] : [];
  }

  /** @param {number} seat */
  view(seat) {
    return {
      you: seat,
      turns_left: this.settings.turns - this.turn,
      raids: this.settings.raids,
      map: this.sea.rows,
      wind: this.wind,
      wind_turns: this.windTurns,
      next_wind: this.nextWind,
      harbours: this.sea.harbours,
      boats: this.fleets.map((fleet) => fleet.map(({ x, y, gold }) => ({ x, y, gold }))),
      wrecks: this.wrecks.map(({ x, y, gold, until }) => ({ x, y, gold, turns: until - this.turn })),
      scores: this.banked,
    };
  }

  /** @param {Record<number, unknown>} actions */
  step(actions) {
    /** @type {Record<number, string | {refused: string}>} */
    const remarks = {};
    /** @type {Set<Boat>} */
    const still = new Set();
    this.events = [];
    this.fleets.forEach((fleet, seat) => {
      const orders = /** @type {string[]} */ (actions[seat]);
      const refused = this.objection(orders, fleet.length);
      if (refused) {
        remarks[seat] = { refused: `${refused}, so no boat sailed or dived` };
        return;
      }
      /** @type {string[]} */
      const aground = [];
      fleet.forEach((boat, index) => {
        const order = orders[index];
        if (order !== "dive" && this.sail(boat, order)) return;
        still.add(boat);
        if (order !== "dive") aground.push(`boat ${index} stayed: "${order}" runs into land`);
      });
      if (aground.length > 0) remarks[seat] = aground.join("; ");
    });
    if (this.settings.raids) for (const sunk of this.raid()) still.delete(sunk);
    this.dive([...still]);
    this.bank();
    this.turn++;
    this.wrecks = this.wrecks.filter(({ gold, until }) => gold > 0 && until > this.turn);
    if (this.turn % WEATHER === 0) {
      [this.wind, this.nextWind] = [this.nextWind, anyWind()];
      this.findWrecks();
    }
    return remarks;
  }

  /**
   * Why an action is not an order for each of so many boats, or "".
   * @param {unknown} action
   * @param {number} boats
   */
  objection(action, boats) {
    if (!Array.isArray(action) || action.length !== boats) return `that is not a list of ${boats} orders, one for each boat`;
    const orders = ["N", "E", "S", "W", this.wind.repeat(2), "dive"];
    const index = action.findIndex((order) => !orders.includes(order));
    return index < 0 ? "" : `the order of boat ${index} is not one of ${orders.join(", ")}`;
  }

  /**
   * Moves a boat, unless there is land in its way.
   * @param {Boat} boat
   * @param {string} order
   */
  sail(boat, order) {
    const [heading] = order;
    const { x, y } = COMPASS[heading];
    const path = [...order].map((_, done) => this.sea.wrap(boat.x + x * (done + 1), boat.y + y * (done + 1)));
    if (path.some((cell) => this.sea.isLand(cell))) return false;
    const course = { x: boat.course.x + x * order.length, y: boat.course.y + y * order.length };
    Object.assign(boat, path.at(-1), { heading, course });
    return true;
  }

  /** On each cell but a harbour, the one seat with the lightest boat sinks the others' boats, which it returns. */
  raid() {
    const boats = this.fleets.flat();
    const raids = boats.flatMap((raider) => {
      const here = boats.filter((boat) => sameCell(boat, raider));
      const rivals = here.filter(({ seat }) => seat !== raider.seat);
      if (rivals.length === 0 || this.sea.harbours.some((harbour) => sameCell(harbour, raider))) return [];
      const lightest = here.reduce((best, boat) => (boat.gold < best.gold ? boat : best));
      return raider === lightest && rivals.every(({ gold }) => gold > raider.gold) ? [{ raider, rivals }] : [];
    });
    for (const { raider, rivals } of raids) {
      const loot = rivals.reduce((sum, { gold }) => sum + gold, 0);
      const taken = Math.min(loot, HOLD - raider.gold);
      raider.gold += taken;
      if (loot > taken) this.sink(raider, loot - taken);
      this.events.push({ kind: "raid", x: raider.x, y: raider.y, seat: raider.seat, gold: taken });
      for (const boat of rivals) {
        const harbour = this.sea.harbours[boat.seat];
        Object.assign(boat, harbour, { gold: 0, course: harbour, launch: boat.launch + 1 });
      }
    }
    return raids.flatMap(({ rivals }) => rivals);
  }

  /** @param {Boat[]} divers */
  dive(divers) {
    for (const wreck of this.wrecks) {
      // All dive at once, so none is served first.
      const lift = Math.min(LIFT, wreck.gold);
      for (const boat of divers.filter((diver) => sameCell(diver, wreck))) {
        const gold = Math.min(lift, HOLD - boat.gold);
        boat.gold += gold;
        wreck.gold -= gold;
        if (gold > 0) this.events.push({ kind: "dive", x: boat.x, y: boat.y, seat: boat.seat, gold });
      }
    }
  }

  bank() {
    this.sea.harbours.forEach((harbour, seat) => {
      const home = this.fleets[seat].filter((boat) => sameCell(boat, harbour));
      const gold = home.reduce((sum, boat) => sum + boat.gold, 0);
      for (const boat of home) boat.gold = 0;
      this.banked[seat] += gold;
      if (gold > 0) this.events.push({ kind: "banked", ...harbour, seat, gold });
    });
  }

  /** One for each seat, each as far from its harbour. No draw depends on what the bots did. */
  findWrecks() {
    const [cell, gold] = [this.sea.anyOpenCell(), 3 * (2 + random(7))];
    for (const twin of this.sea.twins(cell)) this.sink(twin, gold);
  }

  /**
   * Leaves gold on the sea floor.
   * @param {Cell} cell
   * @param {number} gold
   */
  sink({ x, y }, gold) {
    const until = this.turn + WRECK_LIFE;
    const old = this.wrecks.find((wreck) => sameCell(wreck, { x, y }));
    if (old) Object.assign(old, { gold: old.gold + gold, until });
    else this.wrecks.push({ x, y, gold, until });
  }

  scores() {
    return this.banked;
  }

  draw() {
    return draw(this);
  }
}
