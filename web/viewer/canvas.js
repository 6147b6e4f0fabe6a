/**
 * Gives a canvas one pixel for each that it covers on the screen.
 * @param {HTMLCanvasElement} canvas
 * @param {() => void} resized
 */
export function keepSharp(canvas, resized) {
  new ResizeObserver(([{ contentRect }]) => {
    canvas.width = Math.max(1, Math.round(contentRect.width * devicePixelRatio));
    canvas.height = Math.max(1, Math.round(contentRect.height * devicePixelRatio));
    resized();
  }).observe(canvas);
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** A picture that is painted again only when what it depends on changes. */
export class Layer {
  #canvas = document.createElement("canvas");
  /** @type {unknown[]} */
  #inputs = [];

  /**
   * @param {number} width
   * @param {number} height
   * @param {unknown[]} inputs
   * @param {(context: CanvasRenderingContext2D) => void} paint
   */
  get(width, height, inputs, paint) {
    const all = [width, height, ...inputs];
    if (all.some((input, index) => input !== this.#inputs[index])) {
      this.#inputs = all;
      Object.assign(this.#canvas, { width, height });
      paint(contextOf(this.#canvas));
    }
    return this.#canvas;
  }
}

/**
 * @typedef {object} Lettering
 * @property {number} size
 * @property {string} font the family
 * @property {string} colour
 * @property {number} [weight]
 * @property {string} [halo] an outline, for text on a busy ground
 * @property {CanvasTextAlign} [align]
 * @property {number} [room] wider text is squeezed, and much wider text is cut
 * @property {boolean} [whole] it is only squeezed, never cut
 */

/**
 * Writes one line, centred vertically on its capitals, and returns its width.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {Lettering} lettering
 */
export function write(context, text, x, y, { size, font, colour, weight = 800, halo, align = "center", room, whole }) {
  context.font = `${weight} ${Math.max(1, Math.round(size))}px ${font}`;
  context.textAlign = align;
  let { width } = context.measureText(text);
  if (!whole && room !== undefined && width > room * 1.35 && text.length > 8) {
    const letters = [...text];
    text = `${letters.slice(0, Math.max(1, Math.floor((letters.length * room) / width))).join("")}…`;
    width = context.measureText(text).width;
  }
  const baseline = y + size * 0.35;
  if (halo) {
    Object.assign(context, { strokeStyle: halo, lineWidth: size * 0.24, lineJoin: "round" });
    context.strokeText(text, x, baseline, room);
  }
  context.fillStyle = colour;
  context.fillText(text, x, baseline, room);
  return Math.min(width, room ?? width);
}

/**
 * Starts a path that is a circle.
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function circle(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

/**
 * Starts a path that is an X.
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} reach
 */
export function cross(context, x, y, reach) {
  context.beginPath();
  for (const slope of [reach, -reach]) {
    context.moveTo(x - reach, y - slope);
    context.lineTo(x + reach, y + slope);
  }
}

/**
 * Strokes the current path over a wider stroke that sets it off from the ground.
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 * @param {number} width
 * @param {string} casing
 */
export function strokeCased(context, colour, width, casing) {
  Object.assign(context, { strokeStyle: casing, lineWidth: width * 1.8 });
  context.stroke();
  Object.assign(context, { strokeStyle: colour, lineWidth: width });
  context.stroke();
}

/**
 * How far `value` is from `from` to `to`: 0 before, 1 after, and eased between.
 * @param {number} value
 * @param {number} from
 * @param {number} to
 */
export function ease(value, from, to) {
  const part = Math.min(1, Math.max(0, (value - from) / (to - from)));
  return part * part * (3 - 2 * part);
}
