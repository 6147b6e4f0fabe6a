// A package's frames, which come as changes and in parts. engine/referee/src/package/film.rs has the form.
import { Damaged } from "../load.js";

/** @import { Shape } from "./shape.js" */

/**
 * Gives each frame's shapes: none while its part is on the way.
 * @param {{frames: number, parts: number[]}} header with the first frame of each part
 * @param {string} text the first part, or all of them
 * @param {(shape: Shape) => Shape} prepare
 * @param {import("../types.js").AskForPart} ask
 * @returns {(frame: number) => Shape[]}
 */
export function film({ frames: count, parts }, text, prepare, ask) {
  /** @type {Shape[][]} */
  const frames = [];
  const edges = [...parts, count];
  const asked = new Set();

  const take = (/** @type {number} */ part, /** @type {string} */ text) => {
    let at = edges[part];
    try {
      for (const line of text.split("\n").slice(0, -1)) {
        /** @type {(Shape | [number, number])[]} */
        const items = JSON.parse(line);
        frames[at] = items.flatMap((it) => (Array.isArray(it) ? frames[at - 1].slice(it[0], it[0] + it[1]) : prepare(it)));
        at += 1;
      }
    } catch (cause) {
      throw new Damaged("", { cause });
    }
    if (at === edges[part] || !edges.includes(at)) throw new Damaged();
  };
  take(0, text);

  return (frame) => {
    const here = parts.findLastIndex((first) => first <= frame);
    for (const part of [here, here + 1]) {
      if (part >= parts.length || frames[parts[part]] || asked.has(part)) continue;
      asked.add(part);
      ask(part, (text) => take(part, text));
    }
    return frames[frame] ?? [];
  };
}
