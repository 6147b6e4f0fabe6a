// One shape of a packaged game: where it lies, and how it is painted.

/**
 * As docs/adding-a-game.md describes it. The server has checked that it has the fields of its kind.
 * @typedef {object} Shape
 * @property {"rect" | "circle" | "line" | "polygon" | "text" | "image"} shape
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {number} [radius]
 * @property {number[][]} points
 * @property {string} text
 * @property {number} size
 * @property {"left" | "center" | "right"} [align]
 * @property {string} file
 * @property {string} [fill]
 * @property {string} [stroke]
 * @property {number} [stroke_width]
 * @property {number} [opacity]
 * @property {number} [angle]
 * @property {string} [tip]
 * @property {string | number} [id]
 */

/** @typedef {{context: CanvasRenderingContext2D, images: Map<string, ImageBitmap>, font: string}} Brush */

/** The same in both themes, since a game chooses its colours for one ground. */
export const [PAPER, INK] = ["#ffffff", "#1a1b1f"];
/** Text is set at this size and scaled, since browsers round small fonts. */
const EM = 64;

/**
 * The upright box round a shape before it is turned, as `[left, top, width, height]`.
 * @param {Brush} brush
 * @param {Shape} shape
 */
function boxOf({ context, font }, shape) {
  const { x, y, width, height, radius = 0, size } = shape;
  switch (shape.shape) {
    case "circle":
      return [x - radius, y - radius, 2 * radius, 2 * radius];
    case "text": {
      context.font = `700 ${EM}px ${font}`;
      const length = (context.measureText(shape.text).width * size) / EM;
      return [x - length * { left: 0, center: 0.5, right: 1 }[shape.align ?? "center"], y - size / 2, length, size];
    }
    case "line":
    case "polygon": {
      const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
        shape.points.reduce(([low, high], at) => [Math.min(low, at[axis]), Math.max(high, at[axis])], [Infinity, -Infinity]),
      );
      return [left, top, right - left, bottom - top];
    }
    default:
      return [x, y, width, height];
  }
}

/**
 * @param {Brush} brush
 * @param {Shape} shape
 */
export function centreOf(brush, shape) {
  const [left, top, width, height] = boxOf(brush, shape);
  return [left + width / 2, top + height / 2];
}

/**
 * Turns the context about the shape's centre.
 * @param {Brush} brush
 * @param {Shape} shape
 */
function turn(brush, shape) {
  if (!shape.angle) return;
  const [x, y] = centreOf(brush, shape);
  brush.context.translate(x, y);
  brush.context.rotate((shape.angle * Math.PI) / 180);
  brush.context.translate(-x, -y);
}

/**
 * Starts a path that is the shape's outline.
 * @param {Brush} brush
 * @param {Shape} shape
 */
function trace(brush, shape) {
  const { context } = brush;
  const radius = Math.max(0, shape.radius ?? 0);
  context.beginPath();
  if (shape.shape === "circle") {
    context.arc(shape.x, shape.y, radius, 0, 2 * Math.PI);
  } else if (shape.shape === "line" || shape.shape === "polygon") {
    for (const [x, y] of shape.points) context.lineTo(x, y);
    if (shape.shape === "polygon") context.closePath();
  } else {
    const [left, top, width, height] = boxOf(brush, shape);
    context.roundRect(left, top, width, height, radius);
  }
}

/**
 * @param {Brush} brush
 * @param {Shape} shape whose colours are all CSS's
 */
export function paint(brush, shape) {
  const { context } = brush;
  const { fill, stroke, stroke_width: lineWidth = 1, opacity = 1 } = shape;
  context.save();
  turn(brush, shape);
  context.globalAlpha = opacity;
  context.fillStyle = fill ?? INK;
  context.strokeStyle = stroke ?? fill ?? INK;
  context.lineWidth = lineWidth;
  if (shape.shape === "text") {
    context.translate(shape.x, shape.y);
    context.scale(shape.size / EM, shape.size / EM);
    context.font = `700 ${EM}px ${brush.font}`;
    context.textAlign = shape.align ?? "center";
    context.lineWidth = (lineWidth * EM) / shape.size;
    // The stroke goes under the letters, which it would otherwise clog.
    if (stroke && lineWidth > 0) context.strokeText(shape.text, 0, 0.35 * EM);
    context.fillText(shape.text, 0, 0.35 * EM);
  } else {
    trace(brush, shape);
    const image = shape.shape === "image" && brush.images.get(shape.file);
    if (shape.shape !== "line" && (fill || !(stroke || image))) context.fill();
    if (image) context.drawImage(image, shape.x, shape.y, shape.width, shape.height);
    if ((stroke || shape.shape === "line") && lineWidth > 0) context.stroke();
  }
  context.restore();
}

/**
 * Whether a point is on a shape.
 * @param {Brush} brush whose context is not transformed
 * @param {Shape} shape
 * @param {number} x
 * @param {number} y
 * @param {number} slack the width that a thinner line counts as
 */
export function covers(brush, shape, x, y, slack) {
  const { context } = brush;
  context.save();
  turn(brush, shape);
  trace(brush, shape);
  context.lineWidth = Math.max(slack, shape.stroke_width ?? 1);
  const covered = shape.shape === "line" ? context.isPointInStroke(x, y) : context.isPointInPath(x, y);
  context.restore();
  return covered;
}
