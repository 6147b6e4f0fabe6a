// Packaged games. Their frames are lists of shapes, which are only ever painted on a canvas.
import { contextOf } from "../canvas.js";
import { roundUp } from "../chart.js";
import { chip, element, visible } from "../dom.js";
import { phraseBook } from "../phrases.js";
import { actionList } from "./actions.js";
import { film } from "./film.js";
import { glide } from "./glide.js";
import { PAPER, centreOf, covers, paint } from "./shape.js";

/** @import { Shape } from "./shape.js" */

/**
 * @typedef {object} Own
 * @property {string} title
 * @property {Record<string, string[][]>} legend by language: each symbol with its meaning
 * @property {Record<string, [string, string][]>} phrases by language: what it draws, with its translation
 * @property {number[]} picture its width and height
 * @property {Record<string, string>} images `data:` addresses, by file
 * @property {number} frames how many
 * @property {number[]} parts the first frame of each
 * @property {boolean} [tips] whether any shape has one
 * @property {number[][]} scores by frame, then seat
 * @property {import("./actions.js").Move[][]} turns
 */

/** At normal speed a game takes about this many seconds, within these turns a second. */
const [DURATION, SLOWEST, FASTEST] = [50, 1.5, 12];

/**
 * @param {import("../types.js").Summary & Own} header
 * @param {Uint8Array} body
 * @param {import("../words.js").Words} words
 * @param {AbortSignal} _signal
 * @param {import("../types.js").AskForPart} ask
 * @returns {Promise<import("../types.js").Show>}
 */
export async function open(header, body, words, _signal, ask) {
  const { seats, scores, turns, title } = header;
  const [width, height] = header.picture;
  const last = header.frames - 1;
  const translate = phraseBook(header.phrases[words.language]);
  const prepare = (/** @type {Shape} */ shape) => {
    for (const name of /** @type {const} */ (["fill", "stroke"])) {
      if (shape[name]?.startsWith("seat:")) shape[name] = header.colours[Number(shape[name].slice(5))];
    }
    for (const name of /** @type {const} */ (["text", "tip"])) {
      if (shape[name]) shape[name] = translate(shape[name]);
    }
    return shape;
  };
  const shapesOf = film(header, new TextDecoder().decode(body), prepare, ask);
  const images = await decode(header.images);
  const probe = { context: contextOf(document.createElement("canvas")), images, font: "sans-serif" };
  const stride = roundUp(last) / (last > 8 ? 4 : 2);
  const marks = Array.from({ length: Math.ceil(last / stride) }, (_, index) => Math.round(index * stride));

  return {
    last,
    counted: last,
    pace: Math.min(FASTEST, Math.max(SLOWEST, last / DURATION)),
    aspect: width / height,
    label: words.say("board", { title }),
    legend: [
      ...seats.map(({ seat, bot }) => [element("span", {}, chip(seat, words), ` ${words.seat(seat)}`), element("bdi", {}, bot)]),
      ...header.legend[words.language].map((row) => row.map(visible)),
      ...(header.tips ? [[words.say("tips"), words.say("tips-means")]] : []),
    ],
    chartTitle: words.say("score"),
    chapters: marks.map((frame) => ({ frame, label: words.number(frame) })),
    scores: seats.map((_, seat) => scores.map((row) => row[seat])),
    caption: (frame) => words.say("turn-of", { turn: frame, turns: last }),
    shortCaption: (frame) => `${frame}`,
    tallies: () => [],
    panel: actionList(turns, seats, words),

    describe(across, down, frame) {
      const pointed = (/** @type {Shape} */ shape) =>
        shape.tip && covers(probe, shape, across * width, down * height, width / 80);
      return visible(shapesOf(frame).findLast(pointed)?.tip ?? "");
    },

    tips: (frame) =>
      shapesOf(frame).flatMap((shape) => {
        if (!shape.tip) return [];
        const [x, y] = centreOf(probe, shape);
        return [{ x: x / width, y: y / height, text: visible(shape.tip) }];
      }),

    draw(context, { time, theme }) {
      const frame = Math.floor(time);
      const brush = { context, images, font: (probe.font = theme.font) };
      context.setTransform(context.canvas.width / width, 0, 0, context.canvas.height / height, 0, 0);
      Object.assign(context, { fillStyle: PAPER, lineJoin: "round", lineCap: "round", imageSmoothingQuality: "high" });
      context.fillRect(0, 0, width, height);
      const shapes = time > frame ? glide(shapesOf(frame), shapesOf(frame + 1), time - frame) : shapesOf(frame);
      for (const shape of shapes) paint(brush, shape);
    },
  };
}

/**
 * The pages' policy forbids `data:` images, so each is decoded from its bytes.
 * One that cannot be is left out, and painted as a plain box.
 * @param {Record<string, string>} addresses
 */
async function decode(addresses) {
  /** @type {Map<string, ImageBitmap>} */
  const images = new Map();
  await Promise.allSettled(
    Object.entries(addresses).map(async ([file, address]) => {
      const bytes = Uint8Array.from(atob(address.slice(address.indexOf(",") + 1)), (byte) => byte.charCodeAt(0));
      images.set(file, await createImageBitmap(new Blob([bytes])));
    }),
  );
  return images;
}
