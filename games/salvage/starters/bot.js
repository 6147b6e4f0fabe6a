// Every boat heads for the nearest wreck, and home when it is full.
// Start improving here: it gets stuck behind islands, wastes the wind, and sails into raiders.

/** @typedef {{x: number, y: number}} Cell */

/**
 * What this bot uses of the view. The rules list the rest.
 * @typedef {{you: number, map: string[], harbours: Cell[], boats: (Cell & {gold: number})[][], wrecks: Cell[]}} View
 */

const [WIDTH, HEIGHT, HOLD] = [18, 12, 12];
const MOVES = { N: { x: 0, y: -1 }, E: { x: 1, y: 0 }, S: { x: 0, y: 1 }, W: { x: -1, y: 0 } };

/**
 * The moves between two cells if there were no land. The sea's edges join.
 * @param {Cell} a
 * @param {Cell} b
 */
function distance(a, b) {
  const [across, down] = [Math.abs(a.x - b.x), Math.abs(a.y - b.y)];
  return Math.min(across, WIDTH - across) + Math.min(down, HEIGHT - down);
}

/**
 * @param {View} view
 * @param {Cell} boat
 * @param {Cell} goal
 */
function towards(view, boat, goal) {
  if (distance(boat, goal) === 0) return "dive";
  const options = Object.entries(MOVES)
    .map(([order, move]) => ({ order, x: (boat.x + move.x + WIDTH) % WIDTH, y: (boat.y + move.y + HEIGHT) % HEIGHT }))
    .filter(({ x, y }) => view.map[y][x] === ".");
  return options.sort((a, b) => distance(a, goal) - distance(b, goal))[0].order;
}

/** @param {View} view */
export function play(view) {
  return view.boats[view.you].map((boat) => {
    const [wreck] = view.wrecks.toSorted((a, b) => distance(boat, a) - distance(boat, b));
    return towards(view, boat, wreck && boat.gold < HOLD ? wreck : view.harbours[view.you]);
  });
}
