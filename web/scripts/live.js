// Keeps the `data-live` regions fresh. The server's events only say that something changed; the page is then
// fetched again, so a missed event or a dropped connection loses nothing.

import { parse, update } from "./regions.js";

/** The least time between two fetches, in milliseconds. A slow server is asked less often still. */
const PAUSE = 1500;
/** The longest wait before connecting again, which is also how often a page without a stream is fetched. */
const LONGEST_RETRY = 15_000;
/** A stream that is silent this long is dead: the server sends a beat every 20 seconds. */
const SILENCE = 50_000;
/** A timer cannot be set much more than three weeks ahead. */
const DAY = 86_400_000;

const { about } = document.body.dataset;
const offline = document.getElementById("offline");

/** @type {EventSource | undefined} */
let stream;
let timer = 0;
let alarm = 0;
let failures = 0;
let stale = false;
let fetching = false;
let generation = 0;

/** @param {boolean} reachable */
function report(reachable) {
  if (offline) offline.hidden = reachable;
}

/**
 * Follows the page that a form has just led to, and discards the fetch under way, which is older.
 * @param {Document} page
 */
export function follow(page) {
  document.body.dataset.address = page.body.dataset.address;
  generation += 1;
}

async function refresh() {
  stale = true;
  if (fetching) return;
  fetching = true;
  while (stale && !document.hidden) {
    stale = false;
    const started = performance.now();
    const asked = generation;
    try {
      const response = await fetch(document.body.dataset.address ?? "", { signal: AbortSignal.timeout(SILENCE) });
      if (response.status >= 500) throw new Error(response.statusText);
      const page = await parse(response);
      if (asked !== generation) stale = true;
      else if (response.ok) update(page, "[data-live]");
      report(true);
    } catch {
      report(false);
      stale = true;
    }
    const pause = Math.min(Math.max(PAUSE, 4 * (performance.now() - started)), LONGEST_RETRY);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  fetching = false;
}

function disconnect() {
  clearTimeout(timer);
  stream?.close();
}

/** @param {number} delay */
function connectAfter(delay) {
  clearTimeout(timer);
  timer = setTimeout(connect, delay);
}

function connect() {
  disconnect();
  // Browsers allow six connections to a server, so a tab in the background gives its own back.
  if (!about || document.hidden) return;
  stream = new EventSource(`/events?${new URLSearchParams({ about })}`);
  connectAfter(SILENCE);
  stream.addEventListener("beat", () => connectAfter(SILENCE));
  stream.addEventListener("changed", () => {
    failures = 0;
    connectAfter(SILENCE);
    refresh();
  });
  stream.addEventListener("error", () => {
    disconnect();
    failures += 1;
    // The jitter keeps a whole classroom from coming back in the same instant.
    connectAfter(Math.min(500 * 2 ** failures, LONGEST_RETRY) * (0.75 + Math.random() / 2));
    if (failures > 1) refresh();
  });
}

/** No event tells that a contest has opened or closed, so the page says how long it is until then. */
function setAlarm() {
  clearTimeout(alarm);
  const waits = [...document.querySelectorAll("[data-changes-in]")].map((it) => it.getAttribute("data-changes-in"));
  if (waits.length > 0) alarm = setTimeout(refresh, Math.min(DAY, ...waits.map(Number)));
}

export function goLive() {
  document.addEventListener("updated", setAlarm);
  setAlarm();
  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", (event) => event.persisted && connect());
  connect();
}
