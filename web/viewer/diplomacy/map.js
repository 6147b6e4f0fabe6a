// The map of Europe, which web/map/build.js writes to europe.json.
import { circle, write } from "../canvas.js";
import { mix } from "../theme.js";

/**
 * `~n` in a ring is border n backwards. A border is its first point, then steps.
 * @typedef {object} Europe
 * @property {number} width
 * @property {number} height
 * @property {Record<string, string[]>} homelands
 * @property {Record<string, number[]>} posts
 * @property {{name: string, water: boolean, rings: number[][]}[]} regions
 * @property {number[][]} borders
 */

const PALETTES = {
  light: {
    water: "#aebfcc",
    land: "#f6efdc",
    impassable: "#d3cec0",
    line: "#565246",
    seaLine: "#879dae",
    text: "#33312b",
    seaText: "#2c4557",
    ink: "#17181c",
    casing: "#fffdf8",
    failed: "#c4161c",
    owned: 0.68,
    held: 0.36,
  },
  dark: {
    water: "#101c28",
    land: "#41444a",
    impassable: "#2c3036",
    line: "#0a0d11",
    seaLine: "#2c4459",
    text: "#f2f0ea",
    seaText: "#86a5bd",
    ink: "#ffffff",
    casing: "#0a0d11",
    failed: "#ff6a61",
    owned: 0.5,
    held: 0.26,
  },
};

/** @param {import("../theme.js").Theme} theme */
export const paletteOf = (theme) => PALETTES[theme.dark ? "dark" : "light"];

/**
 * The map's width on the screen, in CSS pixels.
 * @param {CanvasRenderingContext2D} context
 */
const shownWidth = (context) => context.canvas.width / devicePixelRatio;

/**
 * Whether there is room for every province's code. On a phone only those in the orders are written.
 * @param {CanvasRenderingContext2D} context
 */
export const isRoomy = (context) => shownWidth(context) > 420;

/** A unit stands this far above its province's post, and the province's code this far below. */
const [UNIT_RISE, LABEL_DROP] = [14, 32];
/** A code's size on the map, and the least that it may be on the screen, in CSS pixels. */
const [CODE_SIZE, LEAST_CODE] = [30, 9];
/** The radius of a supply centre's disc. */
const DISC = 15;

/** @param {number[]} steps */
function pointsOf(steps) {
  let [x, y] = [0, 0];
  return Array.from({ length: steps.length / 2 }, (_, index) => [(x += steps[2 * index]), (y += steps[2 * index + 1])]);
}

export class Atlas {
  #posts;
  #regions;

  /** @param {Europe} europe */
  constructor({ width, height, posts, regions, borders }) {
    this.width = width;
    this.height = height;
    this.#posts = posts;
    const lines = borders.map(pointsOf);
    const ringOf = (/** @type {number[]} */ ring) =>
      ring.flatMap((border) => (border < 0 ? lines[~border].toReversed() : lines[border]));
    this.#regions = regions.map(({ name, water, rings }) => ({
      name,
      water,
      shape: new Path2D(rings.map((ring) => `M${ringOf(ring).join(" ")}z`).join("")),
    }));
  }

  /**
   * Where a unit stands.
   * @param {string} place such as `PAR` or `STP/NC`
   */
  post(place) {
    const [x, y] = this.#posts[place];
    return [x, place.includes("/") ? y : y - UNIT_RISE];
  }

  /**
   * The name of the region at a point of the map.
   * @param {CanvasRenderingContext2D} context one with no transform
   * @param {number} x
   * @param {number} y
   */
  regionAt(context, x, y) {
    return this.#regions.find(({ shape }) => context.isPointInPath(shape, x, y))?.name;
  }

  /**
   * @param {CanvasRenderingContext2D} context scaled to the map's coordinates
   * @param {object} position
   * @param {Record<string, import("./show.js").Province>} position.provinces
   * @param {Record<string, string>} position.owners of the supply centres
   * @param {Record<string, string>} position.holders who last stood in each other province
   * @param {import("../theme.js").Theme} theme
   * @param {import("../words.js").Words} words
   */
  paint(context, { provinces, owners, holders }, theme, words) {
    const palette = paletteOf(theme);
    const colourOf = (/** @type {string} */ seat) => theme.seat(seat);
    context.fillStyle = palette.water;
    context.fillRect(0, 0, this.width, this.height);
    context.lineJoin = "round";
    // The waters come first, so the coasts are drawn over their outlines.
    for (const { name, water, shape } of this.#regions) {
      const seat = provinces[name]?.centre ? owners[name] : holders[name];
      const ground = name in provinces ? palette.land : palette.impassable;
      context.fillStyle = seat ? mix(ground, colourOf(seat), name in owners ? palette.owned : palette.held) : ground;
      if (!water) context.fill(shape);
      Object.assign(context, {
        strokeStyle: water ? palette.seaLine : palette.line,
        lineWidth: name in provinces ? 3 : 1.5,
      });
      context.stroke(shape);
    }

    for (const [code, { centre }] of Object.entries(provinces)) {
      if (!centre) continue;
      const { x, y, room } = this.#label(context, code, centre);
      const left = x - room / 2 - DISC - 3;
      circle(context, left, y, DISC);
      Object.assign(context, {
        fillStyle: owners[code] ? colourOf(owners[code]) : "#ffffff",
        strokeStyle: theme.token("on-seat"),
        lineWidth: 3.5,
      });
      context.fill();
      context.stroke();
      if (owners[code])
        write(context, words.initial(owners[code]), left, y, {
          size: 21,
          font: theme.font,
          colour: theme.token("on-seat"),
        });
    }
  }

  /**
   * Where a province's code goes. That of a supply centre leaves room for the disc on its left.
   * @param {CanvasRenderingContext2D} context
   * @param {string} code
   * @param {boolean} centre
   */
  #label(context, code, centre) {
    const size = Math.max(CODE_SIZE, Math.ceil((LEAST_CODE * this.width) / shownWidth(context)));
    const [x, y] = this.#posts[code];
    return { size, room: size * 1.9, x: centre ? x + DISC : x, y: y + LABEL_DROP + (size - CODE_SIZE) * 0.4 };
  }

  /**
   * The provinces' codes, which lie over the orders' lines.
   * @param {CanvasRenderingContext2D} context scaled to the map's coordinates
   * @param {Record<string, import("./show.js").Province>} provinces
   * @param {Set<string>} named those that the phase's orders name
   * @param {import("../theme.js").Theme} theme
   */
  writeCodes(context, provinces, named, theme) {
    const { text, seaText, water, casing } = paletteOf(theme);
    const atSea = { weight: 550, colour: seaText, halo: water };
    const onLand = { weight: 650, colour: text, halo: `${casing}a0` };
    for (const [code, { centre, sea }] of Object.entries(provinces)) {
      if (!isRoomy(context) && !named.has(code)) continue;
      const { x, y, size, room } = this.#label(context, code, centre);
      write(context, code, x, y, { size, room, font: theme.font, ...(sea ? atSea : onLand) });
    }
  }
}
