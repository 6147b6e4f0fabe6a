import { element } from "./dom.js";
import { countBefore } from "./lost-turns.js";

/**
 * What a bot left behind in one turn. `failure` is the message and backtrace of a lost turn.
 * @typedef {{frame: number, log: string, marks: import("./types.js").Mark[], failure?: string}} Entry
 */

/** Older entries are left out once this many entries or characters are on show. */
const [MOST_ENTRIES, MOST_CHARACTERS] = [40, 8000];

/**
 * Control characters as their visible symbols, so that a log can neither hide nor reorder its text.
 * @param {string} text
 */
function visible(text) {
  return text.replace(/\r?\n$/, "").replace(/\r\n|[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, (control) => {
    if (control === "\r\n") return "\n";
    return control < " " ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : "\ufffd";
  });
}

/**
 * A bot's log, up to the turn on show.
 * @param {Entry[]} all
 * @param {import("./types.js").Show} show
 * @param {import("./words.js").Words} words
 */
export function logPanel(all, show, words) {
  const entries = all.filter(({ log, failure }) => log || failure);
  const frames = entries.map(({ frame }) => frame);
  const list = element("div", { class: "log scrolls", tabindex: "0", role: "group", "aria-label": words.say("log") });
  list.classList.toggle("silent", entries.length === 0);
  let shown = -1;

  /** @param {Entry} entry */
  const row = ({ frame, log, failure }) => {
    const text = element("pre", {}, visible(log));
    if (failure) text.append(element("strong", {}, visible(failure)));
    return element("div", { class: "entry" }, element("span", {}, show.shortCaption(frame)), text);
  };

  return {
    element: list,
    /** @param {number} frame */
    show(frame) {
      const count = countBefore(frames, frame + 1);
      if (count !== shown) {
        shown = count;
        let room = MOST_CHARACTERS;
        const recent = entries
          .slice(Math.max(0, count - MOST_ENTRIES), count)
          .reverse()
          .filter(({ log }) => (room -= log.length) + log.length > 0);
        const nothing = entries.length
          ? words.say("logLater", { turn: show.shortCaption(frames[0]) })
          : words.say("logEmpty");
        const rows = count ? recent.reverse().map(row) : [element("p", {}, nothing)];
        // The style sheet keeps a lone child scrolled to its end.
        list.replaceChildren(element("div", {}, ...rows));
      }
      list.classList.toggle("current", frames[count - 1] === frame);
    },
  };
}
