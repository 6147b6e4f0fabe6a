// Keeps the `data-live` regions fresh. The server's events only say that something changed; the page is then
// fetched again, so a missed event or a dropped connection loses nothing.

import { parse, update } from "./regions.js";
import { LONGEST_RETRY, SILENCE, serve } from "./stream.js";

/** The least time between two fetches, in milliseconds. A slow server is asked less often still. */
const PAUSE = 1500;
/** A timer cannot be set much more than three weeks ahead. */
const DAY = 86_400_000;

const { about } = document.body.dataset;
const offline = document.getElementById("offline");

/** @type {MessagePort | undefined} */
let port;
let timer = 0;
let alarm = 0;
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
  port?.postMessage("");
  port = undefined;
}

/** @param {MessagePort} opened */
function listen(opened) {
  disconnect();
  port = opened;
  // The browser may end a shared worker without a word.
  const watch = () => (timer = setTimeout(connect, SILENCE + LONGEST_RETRY));
  opened.onmessage = ({ data: changed }) => {
    if (port !== opened) return;
    clearTimeout(timer);
    watch();
    if (changed) refresh();
  };
  watch();
  opened.postMessage(about);
}

function listenAlone() {
  const channel = new MessageChannel();
  serve(channel.port1);
  listen(channel.port2);
}

function connect() {
  disconnect();
  if (!about || document.hidden) return;
  if (typeof SharedWorker === "undefined") return listenAlone();
  const worker = new SharedWorker(new URL("stream-worker.js", import.meta.url), { type: "module" });
  worker.addEventListener("error", () => port === worker.port && listenAlone());
  listen(worker.port);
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
