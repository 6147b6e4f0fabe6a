// A scoreboard has little room, and the end of a name is often all that tells two teams apart.
import { element } from "./dom.js";

/** A difference within this many letters of a name's start shows however the name is cut. */
const START = 4;
/** How many letters of its word are kept on each side of a difference. */
const AROUND = 2;

const segmenter = new Intl.Segmenter();
/** @param {string} text */
const lettersOf = (text) => [...segmenter.segment(text)].map(({ segment }) => segment);

/**
 * A name in pieces. Those marked `kept` are where it first differs from each of the others.
 * @param {string} name
 * @param {string[]} others
 */
function pieces(name, others) {
  const letters = lettersOf(name);
  const kept = letters.map(() => false);
  for (const other of others.filter((it) => it !== name).map(lettersOf)) {
    const found = letters.findIndex((letter, index) => letter !== other[index]);
    const parting = found < 0 ? letters.length - 1 : found;
    if (parting < START) continue;
    const [before, after] = [letters.lastIndexOf(" ", parting - 1), letters.indexOf(" ", parting + 1)];
    const end = after < 0 ? letters.length : after;
    kept.fill(true, Math.max(before + 1, parting - AROUND), Math.min(end, parting + AROUND + 1));
  }
  /** @type {{text: string, kept: boolean}[]} */
  const all = [];
  letters.forEach((letter, index) => {
    if (index === 0 || kept[index] !== kept[index - 1]) all.push({ text: "", kept: kept[index] });
    all[all.length - 1].text += letter;
  });
  return all;
}

/**
 * A name of about so many letters, for a canvas: its start, and the parts that tell it from the others.
 * @param {string} name
 * @param {string[]} others
 * @param {number} length
 */
export function shortName(name, others, length) {
  const [start, ...rest] = pieces(name, others);
  if (rest.length === 0 || lettersOf(name).length <= length) return name;
  const end = rest.map(({ text, kept }) => (kept || text === " " ? text : "…")).join("");
  const letters = lettersOf(start.text);
  const room = Math.max(START, length - lettersOf(end).length - 1);
  return (letters.length > room ? `${letters.slice(0, room).join("")}…` : start.text) + end;
}

/**
 * A bot's name, which a narrow box cuts only where that leaves it unlike the others.
 * @param {string} name
 * @param {string[]} others
 */
export function distinctName(name, others) {
  const parts = pieces(name, others).map(({ text, kept }) => element("span", kept ? { class: "kept" } : {}, text));
  return element("bdi", { title: name }, ...parts);
}
