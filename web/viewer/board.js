import { contextOf, keepSharp } from "./canvas.js";
import { element, setText } from "./dom.js";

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
  const canvas = element("canvas", { role: "img", "aria-label": words.say(`board-${summary.game}`) });
  const banner = element("p", { class: "banner", role: "status" });
  const notice = element("p", { class: "notice", role: "status" });
  const hint = element("p", { class: "hint", "aria-hidden": "true" });
  const verdict = verdictOf(summary, show, words);
  /** @type {import("./types.js").Scene | undefined} */
  let scene;
  /** @type {number[] | undefined} */
  let pointer;
  let [timer, inView] = [0, true];

  const paint = () => {
    if (scene && inView) show.draw(contextOf(canvas), scene);
  };
  const explain = () => setText(hint, pointer ? show.describe(pointer[0], pointer[1], playhead.frame) : "");
  /** @param {PointerEvent} event */
  const point = ({ type, offsetX, offsetY }) => {
    pointer = type === "pointerleave" ? undefined : [offsetX / canvas.clientWidth, offsetY / canvas.clientHeight];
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
    element: element("div", { class: "board" }, canvas, banner, notice, hint),
    /** @param {import("./types.js").Scene} next */
    draw(next) {
      scene = next;
      paint();
      explain();
      setText(banner, playhead.frame === show.last ? verdict : (show.banner?.(playhead.frame) ?? ""));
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
  const best = seats.find(({ seat }) => seat === winner);
  if (!best) return words.say("draw");
  // Isolated, so that a right-to-left name leaves the sentence in order.
  const names = { bot: `\u2068${best.bot}\u2069`, seat: words.seat(best.seat) };
  return words.say(show.counted < show.last ? "wins-sudden-death" : "wins", names);
}
