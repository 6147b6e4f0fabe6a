// A run's game, and the draft's score in it.

import { element, kept, part, say, seatName } from "./page.js";
import { showPanel } from "./panels.js";

/** @typedef {{seed: number, seats: {seat: string, version: number, score: number, rank: number}[]}} Game */
/** @typedef {{score: number, seed: number, opponents: string}} Result */
/** @typedef {HTMLElement & {seek: (frame: number, seat?: string) => void}} Viewer */

/**
 * @param {number} id the run's
 * @param {Game} game
 * @param {string} opponents the same for the same opponents
 * @param {boolean} compared with the last run
 */
export function showResult(id, game, opponents, compared) {
  const viewer = document.getElementById("viewer") ?? document.createElement("stallmanite-viewer");
  viewer.setAttribute("journals", `/runs/${id}/journals`);
  viewer.setAttribute("frames", `/runs/${id}/frames`);
  viewer.id = "viewer";
  viewer.toggleAttribute("autoplay", true);
  document.getElementById("no-game")?.replaceWith(viewer);

  // A draft is no version yet. With few opponents, some games give it several seats.
  const seats = game.seats.filter(({ version }) => version === 0);
  const score = seats.reduce((sum, seat) => sum + seat.score, 0);
  /** @type {Result} */
  const result = { score, seed: game.seed, opponents };
  const last = compared ? kept.get("result") : null;
  kept.set("result", result);
  const places = seats.map(({ seat, score, rank }) => {
    const place = say("rank", { rank, count: game.seats.length });
    return element("span", { class: "seat-result" }, say(seats.length > 1 ? "seat-score" : "seat-only", { name: seatName(seat), count: score, rank: place }));
  });
  part("score").replaceChildren(
    element("span", { class: "muted" }, say(seats.length > 1 ? "total-score" : "final-score", { count: seats.length })),
    element("strong", { class: "figure" }, say("number", { count: score })),
    ...places,
    last ? comparison(result, last) : "",
  );
}

/**
 * Pauses the game on a turn of a seat, once it has loaded.
 * @param {number} turn
 * @param {string} seat
 */
export function watch(turn, seat) {
  showPanel("game");
  const viewer = /** @type {Viewer} */ (part("viewer"));
  const seek = () => viewer.seek(turn, seat);
  if (viewer.dataset.state === "loading") viewer.addEventListener("viewer-ready", seek, { once: true });
  else seek();
}

/**
 * @param {Result} now
 * @param {Result} last
 */
function comparison(now, last) {
  const gain = now.score - last.score;
  const fair = now.seed === last.seed && now.opponents === last.opponents;
  const [sign, tone] = gain > 0 ? ["▲ +", "good"] : gain < 0 ? ["▼ −", "bad"] : ["=", ""];
  const change = element("b", { class: fair ? tone : "" }, sign + (gain ? say("number", { count: Math.abs(gain) }) : ""));
  return element("span", { id: "last-score" }, change, " ", say(fair ? "last-run" : "last-run-other", { count: last.score }));
}
