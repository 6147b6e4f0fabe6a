// The presenter's keys. Slides change in place, since leaving the page would leave full screen.

import { follow } from "./live.js";
import { calm, parse, update } from "./regions.js";
import { fit, showPage, showPageOf, turnPage } from "./stage-fit.js";

/** How long a page stays up when the stage moves on by itself, in milliseconds. */
const PAGE_TIME = 8000;

const viewer = () => document.querySelector("stallmanite-viewer");
const cards = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll("a.match[href]")]);
/** @param {string} id */
const byId = (id) => document.getElementById(id);
let shown = byId("scene")?.firstElementChild?.id;
/** Keys pressed while a slide loads wait their turn. */
let queue = Promise.resolve();
let touched = false;
let turning = setInterval(carryOn, PAGE_TIME);

/** @param {string | null | undefined} address */
async function go(address) {
  if (!address) return;
  const watched = viewer()?.getAttribute("data-table");
  try {
    const response = await fetch(address);
    if (!response.ok) throw new Error(response.statusText);
    const page = await parse(response);
    follow(page);
    update(page, "[data-live], #stage-answer");
  } catch {
    const problem = Object.assign(document.createElement("p"), { className: "notice bad" });
    problem.textContent = document.body.dataset.unreachable ?? "";
    byId("stage-answer")?.replaceChildren(problem);
  }
  if (watched) select(byId(watched));
}

/** @param {HTMLElement | null | undefined} card */
function select(card) {
  card?.focus({ preventScroll: true });
  if (card) showPageOf(card);
}

/** @param {number} step */
async function move(step) {
  if (!turnPage(step)) await go(byId(step > 0 ? "onward" : "back")?.getAttribute("href"));
}

/** Results that were revealed a moment ago give way to what follows them. A screen that nobody has touched turns its pages. */
function carryOn() {
  const then = byId("stage-steps")?.dataset.then;
  if (then) {
    if (!turnPage(1)) queue = queue.then(() => go(then));
  } else if (!touched && !calm.matches && !turnPage(1)) {
    showPage(0);
  }
}

/** @param {number} step */
function choose(step) {
  const all = cards();
  const current = all.findIndex((card) => card === document.activeElement);
  select(all.at(current < 0 ? Math.min(0, step) : (current + step) % all.length));
}

/** Plays the chosen table's game, or else the first's; or closes the game. */
function watch() {
  const card = cards().find((card) => card === document.activeElement) ?? cards()[0];
  return viewer() ? move(1) : go(card?.getAttribute("href"));
}

/** Only from the slide of that round's tables, so that a second press reveals nothing. */
function reveal() {
  /** @type {?HTMLElement} */ (document.querySelector("[data-awaited] [value=reveal]"))?.click();
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

/** @type {Record<string, () => void | Promise<void>>} */
const KEYS = {
  arrowright: () => move(1),
  pagedown: () => move(1),
  " ": () => move(1),
  arrowleft: () => move(-1),
  pageup: () => move(-1),
  arrowdown: () => choose(1),
  arrowup: () => choose(-1),
  home: () => go(byId("stage-steps")?.dataset.first),
  end: () => go(byId("stage-steps")?.dataset.latest),
  escape: () => (viewer() ? move(1) : undefined),
  enter: watch,
  r: reveal,
  f: toggleFullScreen,
};

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const [target] = event.composedPath();
  const presses = { enter: "button, select, a:not(.match)", " ": "button" }[key];
  if (!KEYS[key] || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (presses && target instanceof Element && target.matches(presses)) return;
  event.preventDefault();
  if (!event.repeat) queue = queue.then(KEYS[key]);
});

document.addEventListener("click", (event) => {
  const control = event.target instanceof Element && event.target.closest("a, button");
  if (!(control instanceof HTMLElement) || event.ctrlKey || event.metaKey) return;
  // Or Space and Enter would press it again.
  if (event.detail > 0) control.blur();
  if (!control.matches("[data-live] a")) return;
  event.preventDefault();
  const step = { back: -1, onward: 1 }[control.id];
  queue = queue.then(() => (step ? move(step) : go(control.getAttribute("href"))));
});

document.addEventListener("updated", () => {
  const now = byId("scene")?.firstElementChild?.id;
  fit();
  if (now !== shown) {
    showPage(0);
    clearInterval(turning);
    turning = setInterval(carryOn, PAGE_TIME);
  }
  shown = now;
  const address = new URL(document.body.dataset.address ?? "", location.href);
  history.replaceState(null, "", address.searchParams.has("slide") ? address : address.pathname);
});
document.addEventListener("viewer-ready", ({ target }) => /** @type {HTMLElement} */ (target).focus());
document.fonts.addEventListener("loadingdone", fit);
addEventListener("resize", fit);
fit();

for (const type of ["keydown", "pointerdown"]) addEventListener(type, () => (touched = true), { once: true });

const fullScreen = byId("full-screen");
fullScreen?.addEventListener("click", toggleFullScreen);
fullScreen?.toggleAttribute("hidden", !document.fullscreenEnabled);
