// One stream of the server's events, for any number of pages. Browsers allow six connections to a server, so
// this runs in a shared worker where there is one, and else in the page.

/** The longest wait before connecting again, which is also how often a page without a stream is fetched. */
export const LONGEST_RETRY = 15_000;
/** A stream that is silent this long is dead: the server sends a beat every 20 seconds. */
export const SILENCE = 50_000;

/** @type {Map<MessagePort, string>} the topic of each page that is listening */
const pages = new Map();
/** @type {EventSource | undefined} */
let stream;
let timer = 0;
let failures = 0;

/**
 * Tells every page that the stream is alive, and whether to fetch itself again.
 * @param {(topic: string) => boolean} changed
 */
function tell(changed) {
  for (const [port, topic] of pages) port.postMessage(changed(topic));
}

/** @param {number} delay */
function connectAfter(delay) {
  clearTimeout(timer);
  timer = setTimeout(connect, delay);
}

function connect() {
  clearTimeout(timer);
  stream?.close();
  if (pages.size === 0) return;
  stream = new EventSource(`/events?${new URLSearchParams({ about: [...new Set(pages.values())].join(" ") })}`);
  connectAfter(SILENCE);
  stream.addEventListener("beat", () => {
    connectAfter(SILENCE);
    tell(() => false);
  });
  stream.addEventListener("changed", ({ data }) => {
    failures = 0;
    connectAfter(SILENCE);
    tell((topic) => data.split(" ").includes(topic));
  });
  stream.addEventListener("error", () => {
    stream?.close();
    failures += 1;
    // The jitter keeps a whole classroom from coming back in the same instant.
    connectAfter(Math.min(500 * 2 ** failures, LONGEST_RETRY) * (0.75 + Math.random() / 2));
    tell(() => failures > 1);
  });
}

/**
 * Serves a page, which sends its topic to listen, and nothing to stop.
 * @param {MessagePort} port
 */
export function serve(port) {
  port.onmessage = ({ data: topic }) => {
    if (topic) pages.set(port, topic);
    else pages.delete(port);
    // A new page may follow a sign-in or a sign-out, which changes what the stream is told.
    if (topic || pages.size === 0) connect();
  };
}
