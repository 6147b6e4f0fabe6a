import { Chart, roundUp } from "./chart.js";
import { element, setText } from "./dom.js";
import { logPanel } from "./log.js";
import { countBefore, lostFrames, lostReason } from "./lost-turns.js";

/** @typedef {{seat: string, budget: number, fuel: number[], entries: import("./log.js").Entry[]}} Journal */

/** Follows one seat: jumps to its setbacks and, for those who may see its journal, fuel, log and marks. */
export class Inspector {
  element;
  /** @type {import("./keys.js").Binding[]} */
  keys = [];
  #picker;
  #jumps;
  #fuelChart;
  #fuelUsed = element("span");
  #showMarks = element("input", { type: "checkbox", checked: "" });
  #private = element("div", { class: "journal" });
  /** @type {Journal[]} */
  #journals = [];
  /** @type {string | undefined} */
  #wanted;
  /** @type {{journal: Journal, plot: import("./chart.js").Plot, log: ReturnType<typeof logPanel>, entries: Map<number, import("./log.js").Entry>} | undefined} */
  #followed;

  /**
   * @param {import("./types.js").Summary} summary
   * @param {import("./types.js").Show} show
   * @param {import("./playhead.js").Playhead} playhead
   * @param {import("./words.js").Words} words
   * @param {() => void} changed
   */
  constructor(summary, show, playhead, words, changed) {
    this.summary = summary;
    this.game = show;
    this.playhead = playhead;
    this.words = words;
    this.changed = changed;
    const options = summary.seats.map(({ seat, bot }) =>
      element("option", { value: seat }, `${words.seat(seat)} · ${bot}`),
    );
    this.#picker = element("select", { "aria-label": words.say("follow") }, ...options);
    this.#picker.addEventListener("change", () => this.#follow());
    this.#showMarks.addEventListener("change", changed);
    this.#fuelChart = new Chart(words.say("fuel"), show, playhead, words);
    this.#fuelChart.element.firstElementChild?.append(this.#fuelUsed);

    const setbacks = [{ key: "l", label: words.say("next-lost"), frames: summary.seats.map(lostFrames) }];
    setbacks.push(...(show.setbacks ?? []));
    this.#jumps = setbacks.map(({ key, label, frames }) => {
      const jump = () => {
        const own = frames[this.#picker.selectedIndex];
        // After the last one, round to the first.
        if (own.length > 0) playhead.stopAt(own[countBefore(own, playhead.frame + 1) % own.length]);
      };
      const button = element("button", { type: "button" }, label);
      button.addEventListener("click", jump);
      this.keys.push({ shown: key.toUpperCase(), does: label, keys: { [key]: jump } });
      return { button, frames };
    });
    const tools = element("div", { class: "tools" }, this.#picker, ...this.#jumps.map(({ button }) => button));
    this.element = element("div", { class: "inspector" }, tools, this.#private);
    this.#offerJumps();
  }

  /** @param {Journal[]} journals */
  open(journals) {
    this.#journals = journals;
    this.follow(this.#wanted ?? journals[0]?.seat ?? this.#picker.value);
  }

  /** @param {string} seat which stays followed when the journals come */
  follow(seat) {
    this.#picker.value = this.#wanted = seat;
    this.#follow();
  }

  /** @param {string} problem why there are no journals */
  apologise(problem) {
    this.#private.replaceChildren(element("p", { role: "alert" }, problem));
  }

  /** @param {number} frame */
  marks(frame) {
    return (this.#showMarks.checked && this.#followed?.entries.get(frame)?.marks) || [];
  }

  /**
   * @param {number} frame
   * @param {import("./theme.js").Theme} theme
   */
  show(frame, theme) {
    if (!this.#followed) return;
    const { journal, plot, log } = this.#followed;
    const billed = journal.fuel[frame] ?? 0;
    const [used, budget, drawn] = [billed, journal.budget, billed - journal.budget].map(this.words.number);
    const reason = uncounted(this.summary.seats[this.#picker.selectedIndex], frame);
    const spent = billed > journal.budget ? this.words.say("fuel-banked", { used, drawn }) : this.words.say("fuel-used", { used, budget });
    const fuel = reason ? this.words.say("turn-lost", { reason: this.words.reason(reason) }) : spent;
    setText(this.#fuelUsed, frame < this.game.last ? fuel : "");
    this.#fuelChart.draw(plot, frame, theme);
    log.show(frame);
  }

  #offerJumps() {
    for (const { button, frames } of this.#jumps) button.disabled = frames[this.#picker.selectedIndex].length === 0;
  }

  #follow() {
    const { summary, game, playhead, words } = this;
    const seat = summary.seats[this.#picker.selectedIndex];
    const journal = this.#journals.find((journal) => journal.seat === seat.seat);
    this.#offerJumps();
    this.#followed = journal && {
      journal,
      plot: fuelPlot(journal, seat),
      log: logPanel(journal.entries, seat, game, playhead, words),
      entries: new Map(journal.entries.map((entry) => [entry.frame, entry])),
    };
    if (this.#followed) {
      this.#private.replaceChildren(this.#fuelChart.element, this.#followed.log.element);
      if (journal?.entries.some(({ marks }) => marks.length > 0)) {
        this.#private.append(element("label", {}, this.#showMarks, words.say("show-marks")));
      }
    } else if (this.#journals.length > 0) {
      this.#private.replaceChildren(element("p", {}, words.say("log-private")));
    }
    this.changed();
  }
}

/**
 * Any lost turn is billed its whole budget. This gives the reason if that is not what it used.
 * @param {import("./types.js").Seat} seat
 * @param {number} frame
 */
function uncounted(seat, frame) {
  const reason = lostReason(seat, frame);
  return reason === "out_of_fuel" ? undefined : reason;
}

/**
 * A turn that ran out of fuel would flatten every other bar, so it does not set the scale.
 * @param {Journal} journal
 * @param {import("./types.js").Seat} played
 */
function fuelPlot({ seat, budget, fuel: billed }, played) {
  const fuel = billed.map((used, frame) => (uncounted(played, frame) ? 0 : used));
  const peak = fuel.reduce((most, used, frame) => (lostReason(played, frame) ? most : Math.max(most, used)), 0);
  // Only a turn that drew on the bank goes past the budget.
  const top = peak > budget ? roundUp(peak) : Math.min(budget, peak > 0 ? roundUp(peak) : budget);
  return { series: [{ seat, values: fuel.map((used) => Math.min(used, top)) }], bottom: 0, top, alerts: lostFrames(played) };
}
