// The page's address names the turn on show, as `#turn=120`.
import { iconButton } from "./dom.js";

/** @import { Playhead } from "./playhead.js" */

/** Browsers ration changes to the address, so it waits this many milliseconds for scrubbing to stop. */
const SETTLE = 200;

export function linkedTurn() {
  const turn = /^#turn=(\d+)$/.exec(location.hash);
  return turn ? Number(turn[1]) : undefined;
}

/** @param {string} hash */
function setHash(hash) {
  history.replaceState(history.state, "", location.pathname + location.search + hash);
}

/**
 * Keeps the playhead and the address in step.
 * @param {Playhead} playhead
 * @param {AbortSignal} signal
 */
export function followAddress(playhead, signal) {
  const follow = () => {
    const turn = linkedTurn();
    if (turn !== undefined) playhead.stopAt(turn);
  };
  follow();
  addEventListener("hashchange", follow, { signal });

  let timer = 0;
  playhead.addEventListener("move", () => {
    clearTimeout(timer);
    if (playhead.playing || signal.aborted || playhead.frame === (linkedTurn() ?? 0)) return;
    timer = setTimeout(() => setHash(`#turn=${playhead.frame}`), SETTLE);
  });
  // A game watched to its end should start again on a reload.
  playhead.addEventListener("end", () => {
    clearTimeout(timer);
    if (linkedTurn() !== undefined) setHash("");
  });
}

/**
 * @param {Playhead} playhead
 * @param {import("./words.js").Words} words
 * @param {(news: string) => void} announce
 */
export function linkButton(playhead, words, announce) {
  return iconButton("link", words.say("link"), async () => {
    playhead.pause();
    setHash(`#turn=${playhead.frame}`);
    try {
      await navigator.clipboard.writeText(location.href);
      announce(words.say("link-copied"));
    } catch {
      // There is no clipboard over plain HTTP, which is how a classroom's server is often reached.
      announce(words.say("link-in-address"));
    }
  });
}
