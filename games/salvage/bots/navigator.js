// Uses the wind, and picks the trip that brings the most gold for its turns. It ignores its rivals.

/** @typedef {{x: number, y: number, gold: number}} Thing */
/** @typedef {{you: number, turns_left: number, wind: string, map: string[], harbours: Thing[], boats: Thing[][], wrecks: (Thing & {turns: number})[]}} View */

/** @type {Record<string, number[]>} */
const WAYS = { N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0] };

/**
 * For each cell, the turns that it takes to reach from `start` in today's wind, and the first order.
 * @param {View} view
 * @param {Thing} start
 */
function routes({ map, wind }, start) {
  const found = map.map((row) => Array(row.length));
  const frontier = [(found[start.y][start.x] = { x: start.x, y: start.y, turns: 0, first: "dive" })];
  for (const from of frontier) {
    for (const way in WAYS) {
      let { x, y } = from;
      for (let order = way; order.length <= (way === wind ? 2 : 1); order += way) {
        x = (x + WAYS[way][0] + 18) % 18;
        y = (y + WAYS[way][1] + 12) % 12;
        if (map[y][x] === "#") break;
        if (!found[y][x]) frontier.push((found[y][x] = { x, y, turns: from.turns + 1, first: from.turns ? from.first : order }));
      }
    }
  }
  return (/** @type {Thing} */ { x, y }) => /** @type {{turns: number, first: string}} */ (found[y][x]);
}

/** @param {View} view */
export function play(view) {
  const harbour = view.harbours[view.you];
  const fromHome = routes(view, harbour);
  return view.boats[view.you].map((boat) => {
    const to = routes(view, boat);
    let best = { rate: 0.9, order: to(harbour).first, take: () => 0 };
    if (boat.gold === 0) best.rate = 0;
    for (const wreck of view.wrecks) {
      const gold = Math.min(wreck.gold, 12 - boat.gold);
      const there = to(wreck).turns + Math.ceil(gold / 3);
      const trip = there + fromHome(wreck).turns;
      if (there > wreck.turns || trip + 1 >= view.turns_left) continue;
      // A boat with gold has to go home anyway, so only the detour counts.
      const rate = gold / Math.max(1, trip - (boat.gold > 0 ? to(harbour).turns : 0));
      if (rate > best.rate) best = { rate, order: to(wreck).first, take: () => (wreck.gold -= gold) };
    }
    best.take();
    return best.order;
  });
}
