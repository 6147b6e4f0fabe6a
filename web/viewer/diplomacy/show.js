import { Layer, contextOf, write } from "../canvas.js";
import { download } from "../load.js";
import { drawOrders } from "./arrows.js";
import { Atlas, paletteOf } from "./map.js";
import { orderList, outcomeOf } from "./orders.js";
import { drawUnits } from "./units.js";

/** @typedef {{name: string, centre: boolean, sea: boolean}} Province */

/**
 * `next` is where the phase leaves it, unless it leaves the board.
 * @typedef {{seat: string, fleet: boolean, at: string, dislodged: boolean, next: {at: string, dislodged: boolean} | null}} Unit
 */

/**
 * `at` is the ordered unit, `from` the unit that it helps, and `to` where either moves.
 * `fate` is `dislodged`, `destroyed` or `disbanded`.
 * @typedef {{seat: string, text: string, given: boolean, kind: string, at: ?string, from: ?string, to: ?string, failure: ?string, fate: ?string}} Order
 */

/**
 * @typedef {object} Phase
 * @property {string} code such as `S1901M`
 * @property {string} season
 * @property {number} year
 * @property {string} kind
 * @property {Record<string, string>} owners by supply centre
 * @property {Unit[]} units
 * @property {{seat: string, fleet: boolean, at: string}[]} builds
 * @property {Order[]} orders
 */

/** @typedef {{context: CanvasRenderingContext2D, atlas: Atlas, theme: import("../theme.js").Theme, words: import("../words.js").Words}} Stage */

/** Phases a second. */
const PACE = 0.5;

/** @param {string} place */
const provinceOf = (place) => place.split("/")[0];

/**
 * @param {import("../types.js").Summary & {provinces: Record<string, Province>, phases: Phase[]}} header
 * @param {Uint8Array} _body
 * @param {import("../words.js").Words} words
 * @param {AbortSignal} signal
 * @returns {Promise<import("../types.js").Show>}
 */
export async function open({ seats, provinces, phases }, _body, words, signal) {
  /** @type {import("./map.js").Europe} */
  const europe = await (await download(import.meta.resolve("./europe.json"), signal)).json();
  const atlas = new Atlas(europe);
  const [ground, codes, probe] = [new Layer(), new Layer(), contextOf(document.createElement("canvas"))];
  const holders = trackHolders(europe.homelands, phases);
  const last = phases.length - 1;
  const names = seats.map(({ seat }) => seat);
  /** @param {string} place */
  const nameOf = (place) => words.translate(provinces[provinceOf(place)].name);
  /** @param {number} frame */
  const title = (frame) =>
    frame === last
      ? [words.say("final-position"), ""]
      : [words.say(phases[frame].season, { year: phases[frame].year }), words.say(phases[frame].kind)];

  return {
    last,
    counted: last,
    pace: PACE,
    aspect: atlas.width / atlas.height,
    label: words.say("board-diplomacy"),
    captionWidth: 15,
    chartTitle: words.say("centres"),
    chapters: phases.flatMap(({ year }, frame) =>
      year === phases[frame - 1]?.year || frame === last ? [] : [{ frame, label: `${year}` }],
    ),
    scores: names.map((seat) =>
      phases.map(({ owners }) => Object.values(owners).filter((owner) => owner === seat).length),
    ),
    caption: (frame) => title(frame).filter(Boolean).join(" · "),
    shortCaption: (frame) => phases[frame].code,
    tallies: (seat, frame) => [
      words.count("units", phases[frame].units.filter((unit) => unit.seat === names[seat]).length),
    ],
    panel: orderList(phases, names, nameOf, words),

    describe(across, down, frame) {
      const code = atlas.regionAt(probe, across * atlas.width, down * atlas.height) ?? "";
      if (!(code in provinces)) return "";
      const owner = phases[frame].owners[code];
      const orders = phases[frame].orders.filter(({ at }) => at && provinceOf(at) === code);
      return [
        `${nameOf(code)} (${code})`,
        owner && words.seat(owner),
        ...orders.map((order) => order.text + outcomeOf(order, words)),
      ]
        .filter(Boolean)
        .join(" · ");
    },

    draw(context, { time, theme }) {
      const { width, height } = context.canvas;
      const frame = Math.floor(time);
      const phase = phases[frame];
      const scale = (/** @type {CanvasRenderingContext2D} */ target) =>
        target.setTransform(width / atlas.width, 0, 0, height / atlas.height, 0, 0);
      context.resetTransform();
      context.drawImage(
        ground.get(width, height, [frame, theme], (layer) => {
          scale(layer);
          atlas.paint(layer, { provinces, owners: phase.owners, holders: holders[frame] }, theme, words);
          const lettering = {
            font: theme.font,
            colour: paletteOf(theme).ink,
            halo: paletteOf(theme).water,
            align: /** @type {const} */ ("left"),
          };
          write(layer, title(frame)[0], 50, 90, { ...lettering, size: 96 });
          write(layer, title(frame)[1], 54, 185, { ...lettering, size: 58, weight: 600 });
        }),
        0,
        0,
      );
      scale(context);
      const stage = { context, atlas, theme, words };
      drawOrders(stage, phase, time - frame, () => drawUnits(stage, phase, time - frame));
      const labels = codes.get(width, height, [frame, theme], (layer) => {
        scale(layer);
        const named = phase.orders.flatMap(({ at, from, to }) => [at, from, to].map((it) => provinceOf(it ?? "")));
        atlas.writeCodes(layer, provinces, new Set(named), theme);
      });
      context.resetTransform();
      context.drawImage(labels, 0, 0);
    },
  };
}

/**
 * For each phase, who last stood in each province. It only tints the map: the rules know no such thing.
 * @param {Record<string, string[]>} homelands
 * @param {Phase[]} phases
 */
function trackHolders(homelands, phases) {
  let holders = Object.fromEntries(
    Object.entries(homelands).flatMap(([seat, codes]) => codes.map((code) => [code, seat])),
  );
  return phases.map(({ units, owners }) => {
    const alive = new Set(Object.values(owners));
    const standing = units.filter(({ dislodged }) => !dislodged).map(({ at, seat }) => [provinceOf(at), seat]);
    holders = Object.fromEntries([...Object.entries(holders).filter(([, seat]) => alive.has(seat)), ...standing]);
    return holders;
  });
}
