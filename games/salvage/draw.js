// The picture: a strip for the weather, and the sea below it.
import { COMPASS, HEIGHT, WIDTH, sameCell } from "./sea.js";

/** @import { Boat, Event, Game, Wreck } from "./game.js" */
/** @import { Cell } from "./sea.js" */

const [CELL, STRIP] = [50, 40];
const [WATER, NIGHT, GOLD, WOOD] = ["#14587a", "#0a2233", "#ffd45e", "#7a5230"];

/** @type {Record<string, number>} */
const ANGLES = { N: 0, E: 90, S: 180, W: 270 };
/** @type {Record<string, string>} */
const WAYS = { N: "north", E: "east", S: "south", W: "west" };

// Outlines, as x and y in turn, pointing north.
const HULL = [0, -23, 8, -14, 12, -3, 12, 10, 8, 22, -8, 22, -12, 10, -12, -3, -8, -14];
const ARROW = [0, -12, 10, 0, 4, 0, 4, 12, -4, 12, -4, 0, -10, 0];
const GUST = [-7, 3, 0, -3, 7, 3];
const RIBS = [-19, -4, -8, -1, -4, -7, 1, 0, 20, -6, 13, 11, -12, 11];
const star = (/** @type {number[]} */ ...radii) =>
  Array.from({ length: 14 }, (_, n) => [Math.sin, Math.cos].map((f) => radii[n % 2] * f((n * Math.PI) / 7))).flat();
const [PALM, BLAST] = [star(12, 4), star(34, 17)];

/** @param {Cell} cell */
const middle = ({ x, y }) => ({ x: (x + 0.5) * CELL, y: STRIP + (y + 0.5) * CELL });

/**
 * @param {number[]} outline
 * @param {Cell} at in the picture's units
 */
function place(outline, { x, y }, scale = 1) {
  const points = [];
  for (let n = 0; n < outline.length; n += 2) {
    points.push([Math.round(x + scale * outline[n]), Math.round(y + scale * outline[n + 1])]);
  }
  return points;
}

/**
 * A cell's copies within `margin` cells of the picture. Each has a name that lasts while the cell moves, so that what
 * crosses an edge glides out on one side and in on the other.
 * @param {Cell} cell not wrapped
 * @param {number} margin
 */
function copies({ x, y }, margin) {
  const found = [];
  for (let i = Math.ceil((-margin - x) / WIDTH); x + i * WIDTH < WIDTH + margin; i++) {
    for (let j = Math.ceil((-margin - y) / HEIGHT); y + j * HEIGHT < HEIGHT + margin; j++) {
      found.push({ x: x + i * WIDTH, y: y + j * HEIGHT, lap: `${i},${j}` });
    }
  }
  return found;
}

/** @param {Game} game */
function water({ wind, turn, windTurns }) {
  // One line that snakes up and down, and one from side to side, make the grid.
  const snake = (/** @type {number} */ count) => Array.from({ length: 2 * count + 2 }, (_, n) => [n >> 1, ((n + 1) >> 1) % 2]);
  const grid = [
    snake(WIDTH).map(([x, end]) => [x * CELL, STRIP + end * HEIGHT * CELL]),
    snake(HEIGHT).map(([y, end]) => [end * WIDTH * CELL, STRIP + y * CELL]),
  ];
  const weather = turn + windTurns;
  const gusts = Array.from({ length: 18 }, (_, n) => {
    const at = middle({
      x: ((n * n * 2 + n * 5 + weather) % WIDTH) + 0.5 + COMPASS[wind].x * (2 - windTurns / 2),
      y: ((n * 5) % HEIGHT) + 0.5 + COMPASS[wind].y * (2 - windTurns / 2),
    });
    return { shape: "line", id: `g${weather}.${n}`, points: place(GUST, at), angle: ANGLES[wind], stroke: "#ffffff48", stroke_width: 2.5 };
  });
  return [
    { shape: "rect", x: 0, y: STRIP, width: WIDTH * CELL, height: HEIGHT * CELL, fill: WATER },
    ...grid.map((points) => ({ shape: "line", points, stroke: "#ffffff12" })),
    ...gusts,
  ];
}

/** @param {Cell[][]} islands */
function land(islands) {
  const chains = islands.flatMap((chain) =>
    copies(chain[0], 3)
      .map((start) => chain.map(({ x, y }) => ({ x: x + start.x - chain[0].x, y: y + start.y - chain[0].y })))
      .filter((cells) => cells.some(({ x, y }) => x >= -1 && x <= WIDTH && y >= -1 && y <= HEIGHT))
      .map((cells) => cells.map(middle)),
  );
  // A wide line with round ends, which meanders through each cell, is a coast.
  const meander = (/** @type {Cell} */ { x, y }) =>
    [0, 2.1, 4.2].map((turn) => [x + Math.round(11 * Math.sin(x + 3 * y + turn)), y + Math.round(11 * Math.cos(x + 3 * y + turn))]);
  const coasts = chains.map((chain) => chain.flatMap(meander));
  const layers = /** @type {const} */ ([["#186685", 76], ["#2f9aa8", 48], ["#ecd9a0", 34], ["#6fb35c", 20]]);
  return [
    ...layers.flatMap(([stroke, width]) => coasts.map((points) => ({ shape: "line", points, stroke, stroke_width: width }))),
    ...chains.flatMap((chain) => chain.filter((_, n) => n % 2 === 0)).map((at) => ({ shape: "polygon", points: place(PALM, at), fill: "#2c7a43" })),
  ];
}

/**
 * @param {Cell} cell
 * @param {number} seat
 */
function harbour(cell, seat) {
  const { x, y } = middle(cell);
  const [colour, tip] = [`seat:${seat}`, `Harbour (${cell.x}, ${cell.y})`];
  const anchor = { shape: "line", stroke: colour, stroke_width: 3 };
  return [
    { shape: "circle", x, y, radius: 38, fill: colour, opacity: 0.16 },
    { shape: "rect", x: x - 24, y: y - 24, width: 48, height: 48, radius: 11, fill: NIGHT, stroke: colour, stroke_width: 4, tip },
    { ...anchor, points: place([-12, 4, -8, 11, 0, 14, 8, 11, 12, 4], { x, y }) },
    { ...anchor, points: place([0, 14, 0, -14, 0, -7, -6, -7, 6, -7], { x, y }) },
  ];
}

/**
 * @param {Wreck} wreck
 * @param {Game} game
 */
function wreck({ x, y, gold, until }, { turn, fleets }) {
  const [at, id] = [middle({ x, y }), `w${x},${y}`];
  const tip = `Wreck (${x}, ${y}): ${gold} gold, for ${until - turn} more turns`;
  const above = fleets.flat().some((boat) => sameCell(boat, { x, y })) ? 35 : 7;
  const opacity = until - turn > 6 ? 1 : 0.55;
  return [
    { shape: "circle", id: `${id}g`, ...at, radius: 15 + Math.min(gold, 30) / 2, fill: "#ffd45e26", opacity, tip },
    { shape: "polygon", id, points: place(RIBS, { x: at.x, y: at.y + 8 }), angle: ((x + y) % 3) * 12 - 12, fill: WOOD, stroke: NIGHT, opacity },
    { shape: "text", id: `${id}t`, x: at.x, y: at.y - above, text: `${gold}`, size: 19, fill: GOLD, stroke: NIGHT, stroke_width: 4, opacity },
  ];
}

/**
 * @param {Boat} boat
 * @param {number} index in its fleet
 * @param {Game} game
 */
function boat(boat, index, { fleets, hold }) {
  const { seat, gold, launch } = boat;
  // Boats that share a cell lie side by side.
  const here = fleets.flat().filter((other) => sameCell(other, boat));
  const aside = ((here.indexOf(boat) - (here.length - 1) / 2) * 36) / here.length;
  const scale = here.length > 1 ? 0.8 : 1;
  const tip = `Boat ${index} (${boat.x}, ${boat.y}): ${gold} of ${hold} gold`;
  return copies(boat.course, 2).flatMap((copy) => {
    const [centre, id] = [middle(copy), `b${seat}.${index}.${launch}.${copy.lap}`];
    const at = { x: Math.round(centre.x + aside), y: Math.round(centre.y + aside / 2) };
    const hull = { shape: "polygon", id, points: place(HULL, at, scale), angle: ANGLES[boat.heading], fill: `seat:${seat}`, stroke: NIGHT, stroke_width: 2.5 };
    return [
      sameCell(copy, boat) ? { ...hull, tip } : hull,
      { shape: "circle", id: `${id}c`, ...at, radius: gold > 0 ? 10 : 4, fill: NIGHT },
      { shape: "text", id: `${id}t`, ...at, text: `${gold}`, size: 13, fill: GOLD, opacity: gold > 0 ? 1 : 0 },
    ];
  });
}

/**
 * @param {Event} event
 * @param {string} id
 */
function splash({ kind, x, y, seat, gold }, id) {
  const at = middle({ x, y });
  if (kind === "dive") return { shape: "circle", id, ...at, radius: 27, stroke: "#ffd45eaa", stroke_width: 2 };
  if (kind === "raid") return { shape: "polygon", id, points: place(BLAST, at), fill: "#ff7a1a", stroke: GOLD, stroke_width: 2 };
  return { shape: "text", id, x: at.x, y: at.y - 42, text: `+${gold}`, size: 26, fill: `seat:${seat}`, stroke: NIGHT, stroke_width: 5 };
}

/** @param {Game} game */
function strip({ wind, nextWind, windTurns }) {
  const tip = `The wind blows ${WAYS[wind]}. After ${windTurns} more turns it will blow ${WAYS[nextWind]}.`;
  const arrow = (/** @type {number} */ x) => ({ shape: "polygon", points: place(ARROW, { x, y: STRIP / 2 }) });
  const bar = { shape: "rect", x: 50, y: 17, height: 6, radius: 3 };
  return [
    { shape: "rect", x: 0, y: 0, width: WIDTH * CELL, height: STRIP, fill: NIGHT, tip },
    { ...arrow(26), id: "wind", angle: ANGLES[wind], fill: "#ffffff" },
    { ...bar, width: 128, fill: "#ffffff22" },
    { ...bar, id: "weather", width: 16 * windTurns, fill: "#7fd3dc" },
    { ...arrow(202), id: "next", angle: ANGLES[nextWind], fill: "#ffffff66" },
  ];
}

/** @param {Game} game */
export function draw(game) {
  return [
    ...water(game),
    ...land(game.sea.islands),
    ...game.sea.harbours.flatMap(harbour),
    ...game.wrecks.flatMap((it) => wreck(it, game)),
    ...game.events.map((event, n) => splash(event, `e${game.turn}.${n}`)),
    ...game.fleets.flatMap((fleet) => fleet.flatMap((it, index) => boat(it, index, game))),
    ...strip(game),
  ];
}
