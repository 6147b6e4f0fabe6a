import { contextOf, keepSharp } from "./canvas.js";
import { element, iconButton, setText } from "./dom.js";

/** How long a passing notice stays, in milliseconds. */
const NOTICE = 2500;

/**
 * The canvas on which the game is drawn, and the messages that lie over it.
 * @param {import("./types.js").Summary} summary
 * @param {import("./types.js").Show} show
 * @param {import("./playhead.js").Playhead} playhead
 * @param {import("./words.js").Words} words
 */
export function board(summary, show, playhead, words) {
  const canvas = element("canvas", { role: "img", "aria-label": show.label });
  const banner = element("p", { class: "banner", role: "status" });
  const dismiss = iconButton("close", words.say("dismiss"), () => setText(banner, ""));
  const headline = element("div", { class: "headline" }, banner, dismiss);
  const notice = element("p", { class: "notice", role: "status" });
  const hint = element("p", { class: "hint", role: "status", "aria-live": "off" });
  const ring = element("span", { class: "ring", hidden: "" });
  const picture = element("div", { class: "picture" }, canvas, ring);
  const verdict = verdictOf(summary, show, words);
  /** @type {import("./types.js").Scene | undefined} */
  let scene;
  /** @type {number[] | undefined} */
  let pointer;
  /** @type {{frame: number, index: number, text: string} | undefined} the tip that the keyboard is on */
  let chosen;
  let [timer, inView, told] = [0, true, ""];

  const paint = () => {
    if (scene && inView) show.draw(contextOf(canvas), scene);
  };
  const explain = () => {
    if (chosen?.frame !== playhead.frame) chosen = undefined;
    ring.hidden = !chosen;
    hint.setAttribute("aria-live", chosen ? "polite" : "off");
    setText(hint, chosen?.text ?? (pointer ? show.describe(pointer[0], pointer[1], playhead.frame) : ""));
  };
  // The verdict stands above the picture, which makes room for it. Passing news lies over the picture.
  const tell = () => {
    const over = playhead.frame === show.last && !summary.isUnfinished;
    const news = over ? verdict : (show.banner?.(playhead.frame) ?? "");
    if (news === told) return;
    setText(banner, (told = news));
    headline.classList.toggle("verdict", over);
  };
  /** @param {PointerEvent} event */
  const point = ({ type, offsetX, offsetY }) => {
    pointer = type === "pointerleave" ? undefined : [offsetX / canvas.clientWidth, offsetY / canvas.clientHeight];
    chosen = undefined;
    explain();
  };
  keepSharp(canvas, paint);
  new IntersectionObserver((changes) => {
    inView = changes[changes.length - 1].isIntersecting;
    paint();
  }).observe(canvas);
  canvas.addEventListener("pointermove", point);
  canvas.addEventListener("click", point);
  canvas.addEventListener("pointerleave", point);

  return {
    element: element("div", { class: "board" }, headline, picture, notice, hint),
    /** @param {import("./types.js").Scene} next */
    draw(next) {
      scene = next;
      paint();
      explain();
      tell();
    },
    /**
     * Pauses, and rings the next or the previous thing that has a tip. Past the last, none is ringed.
     * @param {1 | -1} step
     */
    nextTip(step) {
      playhead.pause();
      const tips = show.tips?.(playhead.frame) ?? [];
      const index = (chosen?.index ?? (step > 0 ? -1 : tips.length)) + step;
      const tip = tips[index];
      chosen = tip && { frame: playhead.frame, index, text: tip.text };
      if (tip) Object.assign(ring.style, { left: `${tip.x * 100}%`, top: `${tip.y * 100}%` });
      explain();
    },
    /** @param {string} news */
    announce(news) {
      setText(notice, news);
      clearTimeout(timer);
      timer = setTimeout(() => setText(notice, ""), NOTICE);
    },
  };
}

/**
 * @param {import("./types.js").Summary} summary
 * @param {import("./types.js").Show} show
 * @param {import("./words.js").Words} words
 */
function verdictOf({ seats, winner }, show, words) {
  // Isolated, so that a right-to-left name leaves the sentence in order.
  const isolated = (/** @type {string} */ name) => `\u2068${name}\u2069`;
  if (seats.length === 1) {
    return words.say("scores-alone", { bot: isolated(seats[0].bot), score: words.number(show.scores[0][show.last]) });
  }
  const best = seats.find(({ seat }) => seat === winner);
  if (!best) return words.say("draw");
  const names = { bot: isolated(best.bot), seat: words.seat(best.seat) };
  return words.say(show.counted < show.last ? "wins-sudden-death" : "wins", names);
}
