// Writes ../viewer/diplomacy/europe.json from geography.js and Natural Earth's outlines.
import { readFileSync, writeFileSync } from "node:fs";
import { feature } from "topojson-client";
import { HOMELANDS, IMPASSABLE, LANDS, MAINLANDS, POSTS, WATERS } from "./geography.js";
import { ringsOf, traceBorders } from "./outline.js";
import { HEIGHT, WIDTH, places, project } from "./projection.js";
import { fill, neighbours, noise, pieces, roomiestSpots } from "./raster.js";

/** Islands, lakes and scraps of fewer cells than this are left out. */
const SMALLEST = 130;
const LAKE = "lake";

const landNames = [IMPASSABLE, ...new Set(LANDS.flatMap(({ seeds }) => Object.keys(seeds)))];
const regions = [
  { name: LAKE, water: true },
  ...Object.keys(WATERS).map((name) => ({ name, water: true })),
  ...landNames.map((name) => ({ name, water: false })),
];
/** @type {(name: string, water: boolean) => number} */
const regionOf = (name, water) => regions.findIndex((region) => region.name === name && region.water === water);
/** @type {(place: number[]) => number} */
const cellAt = ([x, y]) => Math.round(y) * WIDTH + Math.round(x);

/** @param {Uint8Array} grid */
function paintCountries(grid) {
  const atlas = JSON.parse(readFileSync(new URL(import.meta.resolve("world-atlas/countries-50m.json")), "utf8"));
  for (const { properties, geometry } of feature(atlas, atlas.objects.countries).features) {
    // The viewer writes the date in that corner.
    if (properties.name === "Greenland") continue;
    const group = LANDS.find(({ countries }) => countries.includes(properties.name));
    const seeds = Object.entries(group?.seeds ?? { [IMPASSABLE]: "0,0" }).flatMap(([name, text]) =>
      places(text).map(([x, y]) => ({ x, y, region: regionOf(name, false) })),
    );
    /** @type {number[][][][]} */
    const polygons = geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates;
    // The far side of the globe would wrap round the whole map.
    for (const polygon of polygons.filter(([ring]) => ring.some(([, latitude]) => latitude > 20))) {
      fill(
        polygon.map((ring) => ring.map(project)),
        (cell, x, y) => {
          const u = x + 9 * noise(x / 55, y / 55) + 3.5 * noise(x / 16, y / 16);
          const v = y + 9 * noise(x / 55 + 99, y / 55) + 3.5 * noise(x / 16 + 999, y / 16);
          const away = (/** @type {{x: number, y: number}} */ seed) => (seed.x - u) ** 2 + (seed.y - v) ** 2;
          grid[cell] = seeds.reduce((a, b) => (away(b) < away(a) ? b : a)).region;
        },
      );
    }
  }
}

/** @param {Uint8Array} grid */
function paintIslandsAndWaters(grid) {
  const waters = new Uint8Array(grid.length);
  for (const [name, text] of Object.entries(WATERS)) {
    const region = regionOf(name, true);
    fill([places(text)], (cell) => (waters[cell] = region));
  }
  const mainlands = places(MAINLANDS).map(cellAt);
  for (const cells of pieces(grid.map((region) => Number(regions[region].water)))) {
    if (regions[grid[cells[0]]].water) {
      for (const cell of cells) grid[cell] = waters[cell];
    } else if (!mainlands.some((cell) => cells.includes(cell))) {
      const danish = waters[cells[0]] === regionOf("DEN", true);
      for (const cell of cells) grid[cell] = regionOf(danish ? "DEN" : IMPASSABLE, false);
    }
  }
}

/**
 * Gives each scrap to the neighbour with which it shares the most border.
 * @param {Uint8Array} grid
 */
function absorbScraps(grid) {
  for (const cells of pieces(grid)
    .filter(({ length }) => length < SMALLEST)
    .reverse()) {
    const shared = regions.map(() => 0);
    for (const next of cells.flatMap(neighbours)) shared[grid[next]] += Number(grid[next] !== grid[cells[0]]);
    const region = shared.indexOf(Math.max(...shared));
    for (const cell of cells) grid[cell] = region;
  }
}

const grid = new Uint8Array(WIDTH * HEIGHT);
paintCountries(grid);
paintIslandsAndWaters(grid);
absorbScraps(grid);

const borders = traceBorders(grid);
const spots = roomiestSpots(grid);
const map = {
  credit: "Coasts and some borders from Natural Earth (public domain). Written by web/map/build.js.",
  width: WIDTH,
  height: HEIGHT,
  homelands: HOMELANDS,
  posts: Object.fromEntries([
    // Land comes after water, so a unit in Denmark stands on land and not in its straits.
    ...regions.flatMap(({ name }, region) => (name === LAKE || name === IMPASSABLE ? [] : [[name, spots.get(region)]])),
    ...Object.entries(POSTS).map(([name, text]) => [name, places(text)[0].map(Math.round)]),
  ]),
  regions: regions.map((region, index) => ({ ...region, rings: ringsOf(borders, index) })),
  // The first point, then the steps from each point to the next.
  borders: borders.map(({ points }) =>
    points.flatMap(([x, y], index) => (index ? [x - points[index - 1][0], y - points[index - 1][1]] : [x, y])),
  ),
};
writeFileSync(new URL("../viewer/diplomacy/europe.json", import.meta.url), `${JSON.stringify(map)}\n`);
