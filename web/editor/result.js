// A run's game, and the draft's score in it.

import { element, kept, part, say, seatName } from "./page.js";
import { showPanel } from "./panels.js";

/** @typedef {{seed: number, seats: {seat: string, version: number, score: number, rank: number}[]}} Game */
/** @typedef {{score: number, seed: number, opponents: string}} Result */
/** @typedef {HTMLElement & {seek: (frame: number, seat?: string) => void}} Viewer */

/**
 * @param {number} id a run's
 * @param {string} query
 * @param {boolean} live it is still being played, so it has no logs yet
 */
function show(id, query, live) {
  const viewer = document.getElementById("viewer") ?? document.createElement("stallmanite-viewer");
  viewer.toggleAttribute("live", live);
  viewer.toggleAttribute("autoplay", !live);
  viewer.setAttribute("journals", live ? "" : `/runs/${id}/journals`);
  viewer.setAttribute("frames", `/runs/${id}/frames${query}`);
  viewer.id = "viewer";
  document.getElementById("no-game")?.replaceWith(viewer);
}

/** Each look draws the game from its start, so there is less need of one the longer it has gone on. */
let seen = { id: 0, turns: 0 };

/**
 * Shows the latest position of a run that is being played.
 * @param {number} id
 * @param {number} turns
 */
export function showSoFar(id, turns) {
  const isLoading = document.getElementById("viewer")?.dataset.state === "loading";
  if (seen.id === id && (isLoading || turns <= 1.05 * seen.turns)) return;
  seen = { id, turns };
  // The last run's score would pass for this one's.
  part("score").replaceChildren();
  show(id, `?turns=${turns}`, true);
}

/**
 * @param {number} id the run's
 * @param {Game} game
 * @param {string} opponents the same for the same opponents
 * @param {boolean} compared with the last run
 */
export function showResult(id, game, opponents, compared) {
  show(id, "", false);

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
