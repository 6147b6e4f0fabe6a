import { Layer, circle, contextOf, keepSharp, write } from "./canvas.js";
import { element } from "./dom.js";
import { inkOn } from "./theme.js";

/** @import { Theme } from "./theme.js" */

/**
 * @typedef {object} Plot
 * @property {{seat: string, values: ArrayLike<number>}[]} series values by frame
 * @property {number} bottom the value at the lower edge
 * @property {number} top the value at the upper edge
 * @property {number[]} [alerts] frames to flag; with these, the series are bars and not lines
 */

/** Margins, in CSS pixels at the usual size of text. */
const [LEFT, RIGHT, TOP, BOTTOM] = [44, 12, 10, 24];
const BADGE = 8;

/**
 * The first round number from `value` up, whose half is round too.
 * @param {number} value
 */
export function roundUp(value) {
  if (value <= 8) return Math.max(2, 2 * Math.ceil(value / 2));
  const unit = 10 ** Math.floor(Math.log10(Math.max(10, value)));
  return unit * ([1, 1.2, 1.6, 2, 3, 4, 5, 6, 8].find((digit) => digit * unit >= value) ?? 10);
}

/**
 * Each seat's score, on a scale that holds them all and zero.
 * @param {import("./types.js").Seat[]} seats
 * @param {ArrayLike<number>[]} scores
 * @returns {Plot}
 */
export function scorePlot(seats, scores) {
  const all = scores.flatMap((values) => Array.from(values));
  const [least, most] = [Math.min, Math.max].map((pick) => all.reduce((kept, value) => pick(kept, value), 0));
  const series = seats.map(({ seat }, index) => ({ seat, values: scores[index] }));
  return { series, bottom: least < 0 ? -roundUp(-least) : 0, top: most > 0 || least === 0 ? roundUp(most) : 0 };
}

/** Values by frame, with a cursor that follows the playhead and can be dragged. */
export class Chart {
  element;
  #canvas;
  #show;
  #words;
  /** The canvas's pixels in one of the margins' units, which grow with the text on a large screen. */
  #pixel = 1;
  #lines = new Layer();
  #axes = new Layer();
  /** @type {[Plot, number, Theme] | undefined} */
  #drawn;

  /**
   * @param {string} title
   * @param {import("./types.js").Show} show
   * @param {import("./playhead.js").Playhead} playhead
   * @param {import("./words.js").Words} words
   */
  constructor(title, show, playhead, words) {
    this.#show = show;
    this.#words = words;
    const canvas = (this.#canvas = element("canvas", { role: "img", "aria-label": title }));
    this.element = element("figure", { class: "chart" }, element("figcaption", {}, title), canvas);
    keepSharp(canvas, () => {
      this.#pixel = (devicePixelRatio * (parseFloat(getComputedStyle(canvas).fontSize) || 16)) / 16;
      if (this.#drawn) this.draw(...this.#drawn);
    });
    const drag = (/** @type {PointerEvent} */ { offsetX }) =>
      playhead.stopAt(((offsetX * devicePixelRatio - this.#x(0)) / (this.#x(show.last) - this.#x(0))) * show.last);
    canvas.addEventListener("click", drag);
    canvas.addEventListener(
      "pointermove",
      (event) => event.buttons === 1 && event.pointerType === "mouse" && drag(event),
    );
  }

  /** @param {number} frame */
  #x(frame) {
    return LEFT * this.#pixel + (frame / (this.#show.last || 1)) * (this.#canvas.width - (LEFT + RIGHT) * this.#pixel);
  }

  /** @param {number} share of the plot's height */
  #y(share) {
    return TOP * this.#pixel + (1 - share) * (this.#canvas.height - (TOP + BOTTOM) * this.#pixel);
  }

  /**
   * @param {Plot} plot
   * @param {number} frame
   * @param {Theme} theme
   */
  draw(plot, frame, theme) {
    this.#drawn = [plot, frame, theme];
    const { width, height } = this.#canvas;
    const context = contextOf(this.#canvas);
    const cursor = Math.round(this.#x(frame));
    const axes = this.#axes.get(width, height, [plot, theme], (layer) => this.#paintAxes(layer, plot, theme));
    const lines = this.#lines.get(width, height, [plot, theme], (layer) => this.#paintSeries(layer, plot, theme));
    context.clearRect(0, 0, width, height);
    context.drawImage(axes, 0, 0);
    const past = Math.round(this.#x(plot.alerts ? frame + 1 : frame));
    context.drawImage(lines, 0, 0, past, height, 0, 0, past, height);
    // An audience should not read the ending off the chart.
    context.globalAlpha = document.fullscreenElement ? 0 : plot.alerts ? 0.5 : 0.22;
    context.drawImage(lines, past, 0, width - past, height, past, 0, width - past, height);
    context.globalAlpha = 1;
    context.fillStyle = theme.token("ink");
    context.fillRect(cursor, this.#y(1), this.#pixel, this.#y(0) - this.#y(1));
    if (!plot.alerts) this.#drawBadges(context, plot, frame, theme);
  }

  /** @type {(context: CanvasRenderingContext2D, plot: Plot, theme: Theme) => void} */
  #paintAxes(context, { bottom, top }, { token, font }) {
    const pixel = this.#pixel;
    const lettering = { size: 11 * pixel, font, weight: 500, colour: token("muted") };
    for (const share of [0, 0.5, 1]) {
      context.fillStyle = token("line");
      context.fillRect(this.#x(0), Math.round(this.#y(share)), this.#x(this.#show.last) - this.#x(0), pixel);
      write(context, this.#words.compact(bottom + (top - bottom) * share), this.#x(0) - 10 * pixel, this.#y(share), {
        ...lettering,
        align: "right",
        room: 30 * pixel,
      });
    }
    let free = 0;
    for (const { frame, label } of this.#show.chapters) {
      const x = Math.round(this.#x(frame));
      if (x < free) continue;
      context.fillStyle = token("line");
      context.fillRect(x, this.#y(1), pixel, this.#y(0) - this.#y(1) + 4 * pixel);
      if (x + context.measureText(label).width > context.canvas.width) continue;
      free = x + write(context, label, x, this.#y(0) + 16 * pixel, { ...lettering, align: "left" }) + 24 * pixel;
    }
  }

  /** @type {(context: CanvasRenderingContext2D, plot: Plot, theme: Theme) => void} */
  #paintSeries(context, { series, bottom, top, alerts }, { token, seatLine }) {
    const { last } = this.#show;
    const stride = Math.max(1, Math.floor(last / context.canvas.width));
    const pitch = this.#x(stride) - this.#x(0);
    const bar = pitch > 4 ? Math.floor(pitch * 0.8) : Math.ceil(pitch);
    Object.assign(context, { lineWidth: 2 * this.#pixel, lineJoin: "round" });
    for (const { seat, values } of series) {
      context.strokeStyle = context.fillStyle = seatLine(seat);
      context.beginPath();
      for (let frame = 0; frame < last + stride; frame += stride) {
        const from = Math.min(frame, last);
        if (alerts) {
          // The tallest of the frames that share a pixel, so that no spike is hidden.
          const y = this.#y(Math.max(...Array.from({ length: stride }, (_, next) => values[from + next] ?? 0)) / top);
          context.fillRect(Math.round(this.#x(from)), y, bar, this.#y(0) - y);
        } else {
          context.lineTo(this.#x(from), this.#y((values[from] - bottom) / (top - bottom)));
        }
      }
      context.stroke();
    }
    context.fillStyle = token("ink");
    for (const x of new Set(alerts?.map((frame) => Math.round(this.#x(frame) + bar / 2)))) {
      const reach = 4 * this.#pixel;
      context.fill(new Path2D(`M${x} ${this.#y(1)}l${-reach} ${-2 * reach}h${2 * reach}z`));
    }
  }

  /**
   * Each line's initial, at the cursor. Those that would overlap queue up sideways.
   * @type {(context: CanvasRenderingContext2D, plot: Plot, frame: number, theme: Theme) => void}
   */
  #drawBadges(context, { series, bottom, top }, frame, theme) {
    const radius = BADGE * this.#pixel;
    const way = frame > this.#show.last * 0.7 ? -1 : 1;
    /** @type {number[][]} */
    const placed = [];
    for (const { seat, values } of series) {
      const y = this.#y((values[frame] - bottom) / (top - bottom));
      let x = this.#x(frame);
      while (placed.some(([u, v]) => Math.hypot(u - x, v - y) < 1.7 * radius)) x += way * radius * 0.5;
      placed.push([x, y]);
      circle(context, x, y, radius);
      context.fillStyle = theme.seat(seat);
      context.fill();
      const lettering = { size: radius * 1.3, font: theme.font, colour: inkOn(theme.seat(seat)) };
      write(context, this.#words.initial(seat), x, y, lettering);
    }
  }
}
