// Weighs every order of every boat: the way to its goal, the boats that could rob it, and those that it could rob.
import { random } from "stallmanite";

/** @typedef {{x: number, y: number, gold: number, turns: number}} Piece */
/** @typedef {{you: number, turns_left: number, raids: boolean, wind: string, map: string[], harbours: Piece[], boats: Piece[][], wrecks: Piece[]}} View */

const [COLUMNS, CELLS, HOLD] = [18, 18 * 12, 12];

const cellOf = (/** @type {Piece} */ { x, y }) => y * COLUMNS + x;

/** The moves in one wind, and the distances that they give, worked out once. */
class Chart {
  /** @type {[string, number][][]} by cell: each order, and where it leads */
  moves = [];
  /** @type {number[][]} by cell: those that lead to it */
  #sources = Array.from({ length: CELLS }, () => []);
  /** @type {number[][]} */
  #distances = [];

  /** @param {View} view */
  constructor({ map, wind }) {
    const water = map.join("");
    /** @type {Record<string, (cell: number) => number>} */
    const next = {
      N: (cell) => (cell + CELLS - COLUMNS) % CELLS,
      E: (cell) => cell + ((cell + 1) % COLUMNS ? 1 : 1 - COLUMNS),
      S: (cell) => (cell + COLUMNS) % CELLS,
      W: (cell) => cell - (cell % COLUMNS ? 1 : 1 - COLUMNS),
    };
    for (let cell = 0; cell < CELLS; cell++) {
      if (water[cell] === "#") continue;
      /** @type {[string, number][]} */
      const moves = [["dive", cell]];
      for (const way in next) moves.push([way, next[way](cell)]);
      if (water[next[wind](cell)] !== "#") moves.push([wind + wind, next[wind](next[wind](cell))]);
      this.moves[cell] = moves.filter((move) => water[move[1]] !== "#");
      for (const move of this.moves[cell]) this.#sources[move[1]].push(cell);
    }
  }

  /**
   * The turns from each cell to this one.
   * @param {number} goal
   */
  to(goal) {
    if (this.#distances[goal]) return this.#distances[goal];
    const [turns, queue] = [Array(CELLS).fill(-1), [goal]];
    turns[goal] = 0;
    for (const cell of queue) {
      for (const source of this.#sources[cell]) {
        if (turns[source] >= 0) continue;
        turns[source] = turns[cell] + 1;
        queue.push(source);
      }
    }
    return (this.#distances[goal] = turns);
  }
}

/** @type {Record<string, Chart>} */
const charts = {};

/**
 * The wreck that pays best for the detour, whose gold is then spoken for; or else the harbour.
 * @param {View} view
 * @param {Chart} chart
 * @param {Piece} boat
 */
function goalOf(view, chart, boat) {
  const [here, harbour] = [cellOf(boat), view.harbours[view.you]];
  const home = chart.to(cellOf(harbour));
  let [goal, best] = [harbour, boat.gold / 8];
  for (const wreck of view.wrecks) {
    const gold = Math.min(wreck.gold, HOLD - boat.gold);
    const busy = chart.to(cellOf(wreck))[here] + Math.ceil(gold / 3);
    const back = home[cellOf(wreck)];
    const rate = gold / Math.max(1, busy + back - (boat.gold > 0 ? home[here] : 0));
    if (rate > best && busy <= wreck.turns && busy + back + 1 < view.turns_left) [goal, best] = [wreck, rate];
  }
  if (goal !== harbour) goal.gold -= Math.min(goal.gold, HOLD - boat.gold);
  return cellOf(goal);
}

/**
 * Where a rival may be after this turn, each cell with a guess at its odds.
 * @param {View} view
 * @param {Chart} chart
 * @param {Piece} rival
 * @param {number} seat
 */
function forecast(view, chart, rival, seat) {
  const here = cellOf(rival);
  const home = chart.to(cellOf(view.harbours[seat]));
  const diving = rival.gold < HOLD && view.wrecks.some((wreck) => cellOf(wreck) === here);
  const cells = chart.moves[here].map((move) => move[1]);
  const likely = (/** @type {number} */ cell) => (diving ? cell === here : rival.gold > 0 && home[cell] < home[here]);
  const weights = cells.map((cell) => (likely(cell) ? 10 : 1));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return { gold: rival.gold, odds: new Map(cells.map((cell, index) => [cell, weights[index] / total])) };
}

/** @param {View} view */
export function play(view) {
  const chart = (charts[view.wind] ??= new Chart(view));
  const safe = view.harbours.map(cellOf);
  const rivals = view.boats.flatMap((fleet, seat) =>
    seat === view.you || !view.raids ? [] : fleet.map((rival) => forecast(view, chart, rival, seat)),
  );
  return view.boats[view.you].map((boat) => {
    const turns = chart.to(goalOf(view, chart, boat));
    let [choice, best] = ["dive", -Infinity];
    for (const [order, cell] of chart.moves[cellOf(boat)]) {
      // In gold, of which a turn is worth about one.
      let worth = random(20) / 100 - turns[cell];
      for (const { gold, odds } of safe.includes(cell) ? [] : rivals) {
        const chance = odds.get(cell);
        if (chance && gold < boat.gold) worth -= Math.max(chance, 0.3) * 1.5 * boat.gold;
        if (chance && gold > boat.gold) worth += chance * (gold + Math.min(gold, HOLD - boat.gold));
      }
      if (worth > best) [choice, best] = [order, worth];
    }
    return choice;
  });
}
