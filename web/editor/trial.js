// What became of a version that was accepted: its trial, and the way back if that went badly.

import { Failure, follow } from "./api.js";
import { own } from "./bots.js";
import { button, contestPath, element, notify, say } from "./page.js";

/**
 * @typedef {object} Trial
 * @property {string} status
 * @property {number | null} game_id
 * @property {number} score
 * @property {number} rank
 * @property {number} turns
 * @property {number} lost_turns
 * @property {Record<string, number>} lost_reasons
 * @property {string | null} warning
 * @property {number | null} previous_version
 * @property {number | null} stopped_after
 */

/** @typedef {{version: number, benched: boolean, trial: Trial | null}} Version */
/** @typedef {{name: string, versions: Version[]}} Bot */

/** @param {Version} version */
const isOnTrial = ({ trial }) => trial?.status === "queued" || trial?.status === "running";

/**
 * @param {number} id the bot's
 * @param {number} number the version's
 * @param {() => boolean} isLatest whether nothing has been handed in since
 * @param {() => void} changed
 */
export async function showTrial(id, number, isLatest, changed) {
  const versionOf = (/** @type {Bot} */ bot) => /** @type {Version} */ (bot.versions.find((it) => it.version === number));
  const isOver = (/** @type {Bot} */ bot) => {
    if (!isLatest() || !isOnTrial(versionOf(bot))) return true;
    notify("submit", say("on-trial", { name: bot.name, count: number }), { stays: true });
    return false;
  };
  changed();
  /** @type {Bot} */
  const bot = await follow(() => own.call(id, "GET", ""), isOver, 500);
  if (!isLatest()) return;
  changed();

  const { name } = bot;
  const { trial, benched } = versionOf(bot);
  const board = `${contestPath}?bot=${encodeURIComponent(name)}#bot-${encodeURIComponent(name)}`;
  /** @type {HTMLElement[]} */
  const actions = [];
  const previous = trial?.warning && trial.previous_version;
  if (previous) actions.push(button(say("go-back", { count: previous }), () => goBack(id, previous, changed)));
  if (trial?.game_id) {
    actions.push(element("a", { class: "button small", href: `/games/${trial.game_id}`, target: "_blank" }, say("watch-trial")));
  }
  if (!benched) actions.push(element("a", { class: "button small", href: board }, say("see-leaderboard")));
  const verdict = benched ? "benched" : trial?.warning ? "accepted-losing" : "accepted";
  const tone = trial?.game_id && !trial.lost_turns ? "good" : "bad";
  notify("submit", say(verdict, { name, count: number }), { tone, detail: describe(trial), actions, reveal: true });
}

/** @param {Trial | null} trial */
function describe(trial) {
  if (!trial?.game_id) return say("trial-failed");
  const reasons = Object.entries(trial.lost_reasons).map(([reason, count]) => `${say(`reason-${reason}`)} × ${say("number", { count })}`);
  const lost = trial.lost_turns ? `${say("trial-lost", { count: trial.lost_turns, total: trial.turns })} (${reasons.join(", ")})` : say("trial-sound");
  return `${say("trial-result", { count: trial.score, rank: trial.rank })} ${lost}`;
}

/**
 * @param {number} id
 * @param {number} version
 * @param {() => void} changed
 */
async function goBack(id, version, changed) {
  try {
    const { name } = await own.call(id, "POST", "/activate", { version });
    notify("going-back");
    notify("submit", say("gone-back", { name, count: version }), { tone: "good" });
    changed();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    notify("going-back", error.message, { tone: "bad", reveal: true });
  }
}
