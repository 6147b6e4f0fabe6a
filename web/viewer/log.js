import { element, visible } from "./dom.js";
import { countBefore, lostFrames, lostReason } from "./lost-turns.js";

/**
 * What a bot left behind in one turn. Of the turns lost to one error, only the first has a `failure`.
 * @typedef {object} Entry
 * @property {number} frame
 * @property {string} log
 * @property {import("./types.js").Mark[]} marks
 * @property {string} [failure] the message, then a line for each call of the backtrace
 * @property {number} [like] the frame of that first turn, in the others
 */

/** Older entries wait behind a button once this many entries or characters are on show. */
const [MOST_ENTRIES, MOST_CHARACTERS] = [40, 8000];

/**
 * @param {string} label
 * @param {() => void} act
 */
function button(label, act) {
  const made = element("button", { type: "button" }, label);
  made.addEventListener("click", act);
  return made;
}

/**
 * A bot's log and lost turns, up to the turn on show.
 * @param {Entry[]} all
 * @param {import("./types.js").Seat} seat
 * @param {import("./types.js").Show} show
 * @param {import("./playhead.js").Playhead} playhead
 * @param {import("./words.js").Words} words
 */
export function logPanel(all, seat, show, playhead, words) {
  const written = new Map(all.filter(({ log, failure }) => log || failure).map((entry) => [entry.frame, entry]));
  const likes = new Map(all.map(({ frame, like }) => [frame, like]));
  const frames = [...new Set([...written.keys(), ...lostFrames(seat)])].sort((a, b) => a - b);
  const list = element("div", { class: "log scrolls", tabindex: "0", role: "group", "aria-label": words.say("log") });
  list.classList.toggle("silent", frames.length === 0);
  let [shown, pages, wasPlaying] = [-1, 1, false];

  /**
   * @param {number} frame
   * @param {string} reason
   */
  function loss(frame, reason) {
    const heading = element("strong", {}, words.say("turn-lost", { reason: words.reason(reason) }));
    const failure = written.get(frame)?.failure;
    if (!failure) {
      // An older game's journal explains only the first turn of each reason.
      const like = likes.get(frame);
      const first = like ?? seat.lost[reason][0];
      const turn = { turn: show.shortCaption(first) };
      const label = like === undefined ? words.say("first-loss", turn) : words.say("same-loss", turn);
      return [heading, button(label, () => playhead.stopAt(first))];
    }
    const [said, ...backtrace] = visible(failure).split("\n  ← ");
    const message = element("pre", { class: "failure" }, words.translate(said));
    if (backtrace.length === 0) return [heading, message];
    // Folded, or it would push the message out of view.
    const calls = element("pre", {}, backtrace.map((call) => `← ${call}`).join("\n"));
    return [heading, message, element("details", {}, element("summary", {}, words.say("backtrace")), calls)];
  }

  /** @param {number} frame */
  function row(frame) {
    const [log, reason] = [written.get(frame)?.log, lostReason(seat, frame)];
    const parts = [log ? element("pre", {}, visible(log)) : "", ...(reason ? loss(frame, reason) : [])];
    const turn = element("span", {}, show.shortCaption(frame));
    return element("div", { class: "entry" }, turn, element("div", {}, ...parts));
  }

  function fill() {
    let [first, room] = [shown, MOST_CHARACTERS * pages];
    while (first > 0 && shown - first < MOST_ENTRIES * pages && room > 0) {
      room -= written.get(frames[--first])?.log.length ?? 0;
    }
    /** @type {HTMLElement[]} */
    const rows = frames.slice(first, shown).map(row);
    if (first > 0) rows.unshift(element("p", {}, button(words.count("log-earlier", first), showMore)));
    if (shown === 0) {
      const nothing = frames.length
        ? words.say("log-later", { turn: show.shortCaption(frames[0]) })
        : words.say("log-empty");
      rows.push(element("p", {}, nothing));
    }
    if (list.matches(":focus-within")) list.focus({ preventScroll: true });
    // The style sheet keeps a lone child scrolled to its end.
    list.replaceChildren(element("div", {}, ...rows));
    offerControls();
  }

  /** Tab stops only at those of a paused game's last entry: a playing game makes new ones faster than it could pass them. */
  function offerControls() {
    wasPlaying = playhead.playing;
    for (const control of list.querySelectorAll("button, summary")) {
      const isOffered = !wasPlaying && !control.closest(".entry:not(:last-child)");
      control.setAttribute("tabindex", isOffered ? "0" : "-1");
    }
  }

  function showMore() {
    const { scrollTop } = list;
    pages *= 2;
    fill();
    list.scrollTop = scrollTop;
    list.focus({ preventScroll: true });
  }

  playhead.addEventListener("move", () => playhead.playing !== wasPlaying && offerControls());

  return {
    element: list,
    /** @param {number} frame */
    show(frame) {
      const count = countBefore(frames, frame + 1);
      if (count !== shown) {
        [shown, pages] = [count, 1];
        fill();
      }
      list.classList.toggle("current", frames[count - 1] === frame);
    },
  };
}
