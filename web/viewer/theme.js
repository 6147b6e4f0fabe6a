/**
 * The page's design tokens, for a canvas. A new object means that the look may have changed.
 * @typedef {ReturnType<typeof readTheme>} Theme
 */

/** @param {Element} host */
export function readTheme(host) {
  const style = getComputedStyle(host);
  /** @type {Map<string, string>} */
  const read = new Map();
  /** @param {string} name without its dashes */
  const token = (name) => {
    if (!read.has(name)) read.set(name, style.getPropertyValue(`--${name}`).trim());
    return read.get(name) || "#808080";
  };
  return { token, font: style.fontFamily, dark: style.colorScheme === "dark" };
}

/**
 * A blend of two `#rrggbb` colours.
 * @param {string} ground
 * @param {string} tint
 * @param {number} share of the tint, from 0 to 1
 */
export function mix(ground, tint, share) {
  const channels = [1, 3, 5].map((at) => {
    const [from, to] = [ground, tint].map((colour) => parseInt(colour.slice(at, at + 2), 16));
    return Math.round(from + (to - from) * share);
  });
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}
