// Sends each boat round the islands to the nearest wreck that no other has taken, and home when it is full.
// It ignores the wind and its rivals.

/** @typedef {{x: number, y: number}} Cell */
/** @typedef {{you: number, turns_left: number, map: string[], harbours: Cell[], boats: (Cell & {gold: number})[][], wrecks: Cell[]}} View */

const STEPS = Object.entries({ N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0] });

/**
 * The nearest goal, and the first order on the way there, by breadth-first search.
 * @param {string[]} map
 * @param {Cell} start
 * @param {Cell[]} goals
 */
function nearest(map, start, goals) {
  const [width, height] = [map[0].length, map.length];
  const byCell = new Map(goals.map((goal) => [goal.y * width + goal.x, goal]));
  const queue = [{ x: start.x, y: start.y, order: "dive" }];
  const seen = new Set();
  for (const { x, y, order } of queue) {
    const goal = byCell.get(y * width + x);
    if (goal) return { goal, order };
    for (const [letter, [dx, dy]] of STEPS) {
      const [u, v] = [(x + dx + width) % width, (y + dy + height) % height];
      if (map[v][u] === "#" || seen.has(v * width + u)) continue;
      seen.add(v * width + u);
      queue.push({ x: u, y: v, order: order === "dive" ? letter : order });
    }
  }
  return { goal: start, order: "dive" };
}

/** @param {View} view */
export function play(view) {
  let free = view.wrecks;
  return view.boats[view.you].map((boat) => {
    const homeward = boat.gold === 12 || free.length === 0 || (boat.gold > 0 && view.turns_left < 12);
    const { goal, order } = nearest(view.map, boat, homeward ? [view.harbours[view.you]] : free);
    free = free.filter((wreck) => wreck !== goal);
    return order;
  });
}
