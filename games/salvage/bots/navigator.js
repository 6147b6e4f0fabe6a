// Uses the wind, and picks the trip that brings the most gold for its turns. It ignores its rivals.

/** @typedef {{x: number, y: number, gold: number}} Thing */
/** @typedef {{you: number, turns_left: number, wind: string, map: string[], harbours: Thing[], boats: Thing[][], wrecks: (Thing & {turns: number})[]}} View */

const [COLUMNS, ROWS] = [18, 12];
const WAYS = Object.entries({ N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0] });

const cellOf = (/** @type {{x: number, y: number}} */ { x, y }) => y * COLUMNS + x;

/** @type {Record<string, [string, number][][]>} by wind and cell: each order, and where it leads */
const moves = {};
/** @type {Record<string, number[]>} by wind and goal: the turns from each cell */
const distances = {};

/** @param {View} view */
function movesIn({ map, wind }) {
  return (moves[wind] ??= Array.from({ length: COLUMNS * ROWS }, (_, cell) => {
    /** @type {[string, number][]} */
    const found = [];
    for (const [way, [dx, dy]] of WAYS) {
      let [x, y] = [cell % COLUMNS, Math.floor(cell / COLUMNS)];
      for (const order of way === wind ? [way, way + way] : [way]) {
        x = (x + dx + COLUMNS) % COLUMNS;
        y = (y + dy + ROWS) % ROWS;
        if (map[y][x] === "#") break;
        found.push([order, y * COLUMNS + x]);
      }
    }
    return found;
  }));
}

/**
 * A search from the goal, which runs against the wind. Goals last, so it is seldom needed.
 * @param {View} view
 * @param {Thing} goal
 */
function turnsTo(view, goal) {
  const key = view.wind + cellOf(goal);
  if (distances[key]) return distances[key];
  const backwards = movesIn({ ...view, wind: "SWNE"["NESW".indexOf(view.wind)] });
  const [turns, queue] = [Array(COLUMNS * ROWS).fill(-1), [cellOf(goal)]];
  turns[queue[0]] = 0;
  for (const cell of queue) {
    for (const move of backwards[cell]) {
      if (turns[move[1]] >= 0) continue;
      turns[move[1]] = turns[cell] + 1;
      queue.push(move[1]);
    }
  }
  return (distances[key] = turns);
}

/** @param {View} view */
export function play(view) {
  const harbour = view.harbours[view.you];
  const home = turnsTo(view, harbour);
  return view.boats[view.you].map((boat) => {
    const here = cellOf(boat);
    let [goal, best] = [harbour, boat.gold > 0 ? 0.9 : 0];
    for (const wreck of view.wrecks) {
      const gold = Math.min(wreck.gold, 12 - boat.gold);
      const there = turnsTo(view, wreck)[here] + Math.ceil(gold / 3);
      const trip = there + home[cellOf(wreck)];
      if (there > wreck.turns || trip + 1 >= view.turns_left) continue;
      // A boat with gold has to go home anyway, so only the detour counts.
      const rate = gold / Math.max(1, trip - (boat.gold > 0 ? home[here] : 0));
      if (rate > best) [goal, best] = [wreck, rate];
    }
    if (goal !== harbour) goal.gold -= Math.min(goal.gold, 12 - boat.gold);
    const turns = turnsTo(view, goal);
    return movesIn(view)[here].find((move) => turns[move[1]] < turns[here])?.[0] ?? "dive";
  });
}
