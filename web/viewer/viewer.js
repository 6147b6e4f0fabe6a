// <stallmanite-viewer>: docs/viewer.md lists its attributes and events.
import { element } from "./dom.js";
import { linkedTurn } from "./link.js";
import { Damaged, Refused, download, unpack } from "./load.js";
import { Playhead, reducedMotion } from "./playhead.js";
import { assemble } from "./screen.js";
import { wordsFor } from "./words.js";

const SHEETS = ["viewer.css", "panels.css", "side.css"];
/** How long the result stays before a looping game starts again, in milliseconds. */
const CURTAIN = 4000;

class Viewer extends HTMLElement {
  static observedAttributes = ["frames"];
  #content = element("div", { class: "content" });
  #styled;
  /** @type {AbortController | undefined} */
  #showing;
  /** @type {{show: import("./types.js").Show, playhead: Playhead, inspector: import("./inspector.js").Inspector} | undefined} */
  #game;

  constructor() {
    super();
    const sheets = SHEETS.map((name) =>
      element("link", { rel: "stylesheet", href: import.meta.resolve(`./${name}`) }),
    );
    this.#styled = Promise.all(sheets.map((sheet) => new Promise((done) => (sheet.onload = sheet.onerror = done))));
    this.attachShadow({ mode: "open" }).append(...sheets, this.#content);
  }

  /** The frame on show. */
  get frame() {
    return this.#game?.playhead.frame ?? 0;
  }

  /**
   * Pauses on a frame.
   * @param {number} frame
   * @param {string} [seat] whose log and fuel to show
   */
  seek(frame, seat) {
    if (seat) this.#game?.inspector.follow(seat);
    this.#game?.playhead.stopAt(frame);
  }

  /**
   * A frame's short name, as a log's margin has it.
   * @param {number} frame
   */
  caption(frame) {
    return this.#game?.show.shortCaption(frame) ?? `${frame}`;
  }

  /**
   * What the referee said of a lost turn, in the page's language if it has a translation.
   * @param {string} message
   */
  phrase(message) {
    return wordsFor(this.#language).translate(message);
  }

  get #language() {
    return this.closest("[lang]")?.getAttribute("lang") ?? "en";
  }

  /** Gives the viewer the keyboard. */
  focus() {
    /** @type {HTMLElement | null} */ (this.#content.querySelector(".screen"))?.focus({ preventScroll: true });
  }

  connectedCallback() {
    this.#open();
  }

  attributeChangedCallback() {
    if (this.#showing) this.#open();
  }

  disconnectedCallback() {
    this.#showing?.abort();
    this.#showing = undefined;
  }

  async #open() {
    this.#showing?.abort();
    const { signal } = (this.#showing = new AbortController());
    let words = wordsFor(this.#language);
    // The last game stays up until the next has come, so the page does not jump.
    if (this.dataset.state !== "ready") {
      this.#content.replaceChildren(element("div", { class: "message", role: "status" }, words.say("loading")));
    }
    this.dataset.state = "loading";
    try {
      const address = this.getAttribute("frames") ?? "";
      const response = await download(address, signal);
      const { header, body } = unpack(await response.arrayBuffer());
      words = wordsFor(this.#language, header);
      const script = await import(`./${header.drawing}/show.js`);
      const [show] = await Promise.all([script.open(header, body, words, signal, this.#parts(address, words, signal)), this.#styled]);
      signal.throwIfAborted();
      this.#present(header, show, words, signal);
    } catch (error) {
      if (!signal.aborted) this.#apologise(error, words);
    }
  }

  /**
   * @param {string} address of the frames
   * @param {import("./words.js").Words} words
   * @param {AbortSignal} signal
   * @returns {import("./types.js").AskForPart}
   */
  #parts(address, words, signal) {
    return async (number, take) => {
      const part = new URL(address, location.href);
      part.searchParams.set("part", `${number}`);
      try {
        take(await (await download(part, signal)).text());
        this.#game?.playhead.dispatchEvent(new Event("move"));
      } catch (error) {
        if (signal.aborted) return;
        this.#game?.playhead.pause();
        this.#apologise(error, words);
      }
    };
  }

  /**
   * @param {import("./types.js").Summary} summary
   * @param {import("./types.js").Show} show
   * @param {import("./words.js").Words} words
   * @param {AbortSignal} signal
   */
  #present(summary, show, words, signal) {
    const playhead = new Playhead(show);
    const screen = assemble({ host: this, summary, show, playhead, words, signal });
    this.#game = { show, playhead, inspector: screen.inspector };
    this.#content.replaceChildren(screen.element);
    signal.addEventListener("abort", () => playhead.pause());
    playhead.addEventListener("end", () => {
      this.#tell("viewer-ended");
      if (!this.hasAttribute("loop")) return;
      setTimeout(() => !signal.aborted && playhead.frame === show.last && playhead.play(), CURTAIN);
    });
    const [speed, seconds] = ["speed", "seconds"].map((name) => Number(this.getAttribute(name)));
    if (seconds > 0) playhead.spreadOver(seconds, speed || Infinity);
    else playhead.setSpeed(speed || 1);
    const sentToTurn = this.hasAttribute("linked") && linkedTurn() !== undefined;
    if (summary.isUnfinished) playhead.stopAt(show.last);
    else if (this.hasAttribute("autoplay") && !reducedMotion.matches && !sentToTurn) playhead.play();

    // On a short screen, the page's headings would push the controls out of view.
    const fits = this.offsetHeight <= innerHeight;
    if (this.hasAttribute("linked") && fits && scrollY === 0) this.scrollIntoView({ block: "end" });

    const journals = this.getAttribute("journals");
    if (journals) {
      download(journals, signal)
        .then(async (response) => screen.inspector.open(await response.json()))
        .catch((error) => screen.inspector.apologise(`${words.say("no-journals")} ${explain(error, words)}`));
    }
    this.dataset.state = "ready";
    this.#tell("viewer-ready");
  }

  /**
   * @param {unknown} error
   * @param {import("./words.js").Words} words
   */
  #apologise(error, words) {
    const retry = element("button", { type: "button" }, words.say("retry"));
    retry.addEventListener("click", () => this.#open());
    const lines = [element("strong", {}, words.say("cannot-show")), element("p", {}, explain(error, words))];
    this.#content.replaceChildren(element("div", { class: "message", role: "alert" }, ...lines, retry));
    this.dataset.state = "error";
    this.#tell("viewer-error");
  }

  /** @param {string} type */
  #tell(type) {
    this.dispatchEvent(new Event(type, { bubbles: true }));
  }
}

/**
 * @param {unknown} error
 * @param {import("./words.js").Words} words
 */
function explain(error, words) {
  if (!(error instanceof Refused)) return words.say(error instanceof Damaged ? "damaged" : "unreachable");
  return error.why ? words.cause(error.why) : words.say("refused", { status: error.status });
}

customElements.define("stallmanite-viewer", Viewer);
