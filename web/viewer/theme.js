/**
 * The page's design tokens and the seats' colours, for a canvas. A new object means that the look may have changed.
 * @typedef {ReturnType<typeof readTheme>} Theme
 */

const [DARKEST, LIGHTEST] = ["#131519", "#ffffff"];

/**
 * @param {Element} host
 * @param {(seat: string) => string} colourOf
 */
export function readTheme(host, colourOf) {
  const style = getComputedStyle(host);
  /** @type {Map<string, string>} */
  const read = new Map();
  /** @param {string} name without its dashes */
  const token = (name) => {
    if (!read.has(name)) read.set(name, style.getPropertyValue(`--${name}`).trim());
    return read.get(name) || "#808080";
  };
  /**
   * A seat's colour, brought towards the ink until a thin line of it shows on the page.
   * @param {string} seat
   */
  const seatLine = (seat) => {
    const shades = [0, 0.15, 0.3, 0.45, 0.6].map((share) => mix(colourOf(seat), token("ink"), share));
    return shades.find((shade) => contrast(shade, token("paper")) >= 3) ?? token("ink");
  };
  return { token, seat: colourOf, seatLine, font: style.fontFamily, dark: style.colorScheme === "dark" };
}

/** @param {string} colour `#rrggbb` or `#rrggbbaa` */
const channelsOf = (colour) => [1, 3, 5, 7].map((at) => parseInt(colour.slice(at, at + 2) || "ff", 16));

/**
 * A blend of two colours, each `#rrggbb` or `#rrggbbaa`.
 * @param {string} ground
 * @param {string} tint
 * @param {number} share of the tint, from 0 to 1
 */
export function mix(ground, tint, share) {
  const to = channelsOf(tint);
  const channels = channelsOf(ground).map((from, index) => Math.round(from + (to[index] - from) * share));
  const digits = channels.map((channel) => channel.toString(16).padStart(2, "0")).join("");
  return `#${channels[3] === 255 ? digits.slice(0, 6) : digits}`;
}

/**
 * WCAG's contrast ratio, from 1 to 21.
 * @param {string[]} pair
 */
function contrast(...pair) {
  const luminances = pair.map((colour) => {
    const linear = (/** @type {number} */ value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = channelsOf(colour).map((channel) => linear(channel / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  });
  return Math.max(...luminances) / Math.min(...luminances);
}

/**
 * The colour to write in on a fill.
 * @param {string} fill
 */
export function inkOn(fill) {
  return contrast(fill, DARKEST) >= contrast(fill, LIGHTEST) ? DARKEST : LIGHTEST;
}
