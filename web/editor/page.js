// What the server put in the page, and the small tools that every part of the editor uses.

import { wordsFor } from "/viewer/words.js";
import { joined } from "./changes.js";

/** @typedef {{path: string, text: string}} SourceFile */
/** @typedef {{path: string, sha256: string, size: number}} DataFile its content stays on the server */
/** @typedef {SourceFile | DataFile} BotFile in a list of them, the text comes first */

/**
 * A draft as the server holds it. Its first file is the one that the bot starts in.
 * @typedef {{language: string, revision: number, files: BotFile[], saved_by: string, saved_at: string}} Stored
 */

/**
 * The active version of one of the visitor's bots.
 * @typedef {{id: number, name: string, version: number, uploaded_at: string, language: string, files: BotFile[]}} Upload
 */

/**
 * @typedef {object} Setup
 * @property {string} contest
 * @property {string} game
 * @property {string} version the query that asks for the contest's version of a package
 * @property {string} abi the part of the SDK that the game's bots use
 * @property {string} login
 * @property {string} csrf
 * @property {number} seats
 * @property {number} mostData the bytes of data that a bot may have in this contest
 * @property {number} mostSent the bytes that one upload may hold
 * @property {string} [botName] what a first bot is called
 * @property {import("./bots.js").Bot[]} own the visitor's bots
 * @property {Upload[]} uploads the latest in each language, the latest first
 * @property {import("./opponents.js").Row[]} board
 * @property {Record<string, BotFile[]>} starters by language
 * @property {Stored[]} drafts the latest first
 * @property {Record<string, string>} words
 */

/**
 * @param {Document} page
 * @returns {Setup}
 */
export function readSetup(page) {
  const read = JSON.parse(page.getElementById("workshop")?.dataset.setup ?? "null");
  if (!read) return read;
  const starters = Object.entries(read.starters).map(([language, starter]) => [language, joined(starter).files]);
  return { ...read, starters: Object.fromEntries(starters), uploads: read.uploads.map(joined), drafts: read.drafts.map(joined) };
}

/** How many files a line names. */
const NAMED = 8;

export const setup = readSetup(document);
export const contestPath = `/contests/${setup.contest}`;
const locale = document.documentElement.lang;

/** In the page's language: a seat's name, and what the referee or a runtime said. */
export const { seat: seatName, translate } = wordsFor(locale);

/**
 * The message `editor-KEY` of web/locales.
 * @param {string} key
 * @param {Record<string, string | number>} [parts]
 */
export function say(key, parts = {}) {
  const fill = (/** @type {string} */ _, /** @type {string} */ name) => parts[name].toLocaleString(locale);
  return setup.words[key]?.replace(/\{(\w+)\}/g, fill) ?? `⟦${key}⟧`;
}

/** @param {string[]} names of which the first few are written out */
export function some(names) {
  const rest = names.length - NAMED;
  return rest > 0 ? say("and-more", { name: names.slice(0, NAMED).join(", "), count: rest }) : names.join(", ");
}

/** @param {string} time shown without its date if it is today's */
export function clock(time) {
  const moment = new Date(time);
  const today = moment.toDateString() === new Date().toDateString();
  return moment.toLocaleString(locale, today ? { timeStyle: "medium" } : { dateStyle: "medium", timeStyle: "short" });
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function part(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page has no #${id}.`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Record<string, string>} [attributes]
 */
export function button(label, action, attributes = { class: "small" }) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", action);
  return made;
}

/**
 * Shows a notice above the code, in place of the last on that subject. With no text, removes it.
 * @param {string} subject
 * @param {string} [text]
 * @param {object} [options]
 * @param {"good" | "bad" | ""} [options.tone]
 * @param {string} [options.detail] a second line
 * @param {HTMLElement[]} [options.actions]
 * @param {boolean} [options.stays] it has no button to close it
 * @param {boolean} [options.reveal] it answers the visitor, who must see it
 * @param {string} [options.language] it is only about that draft
 */
export function notify(subject, text, { tone = "", detail, actions = [], stays = false, ...more } = {}) {
  const last = document.getElementById(`notice-${subject}`);
  if (more.reveal) reveal(part("code-pane"));
  if (text && last?.querySelector("p")?.textContent === text) return;
  last?.remove();
  if (!text) return;
  const words = element("div", { class: "words" }, element("p", {}, text), detail ? element("small", {}, detail) : "");
  const notice = element("div", { id: `notice-${subject}`, class: `notice ${tone}` }, words, ...actions);
  if (more.language) notice.dataset.language = more.language;
  if (!stays) notice.append(button("×", () => notice.remove(), { class: "plain", "aria-label": say("close") }));
  part("notices").append(notice);
  part("notices").scrollTop = part("notices").scrollHeight;
}

/**
 * On a narrow screen the panes are one under the other, and this scrolls to one.
 * @param {HTMLElement} pane
 */
export function reveal(pane) {
  const scroll = () => scrollBy(0, pane.getBoundingClientRect().top - part("toolbar").getBoundingClientRect().bottom);
  scroll();
  // CodeMirror moves the page too when it shows a line, but only at the next frame.
  requestAnimationFrame(scroll);
}

/**
 * Has the browser download a file.
 * @param {Blob} content
 * @param {string} name
 */
export function save(content, name) {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** One that no other tab has. */
export function uniqueKey() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** What this browser keeps for this account and contest. A browser may refuse to keep anything. */
export const kept = {
  prefix: `stallmanite/${setup.login}/${setup.contest}/`,

  /** @param {string} key */
  get(key) {
    try {
      return JSON.parse(localStorage.getItem(this.prefix + key) ?? "null");
    } catch {
      return null;
    }
  },

  /**
   * @param {string} key
   * @param {unknown} value null to forget it
   * @returns {boolean} whether it was kept
   */
  set(key, value) {
    try {
      if (value === null) localStorage.removeItem(this.prefix + key);
      else localStorage.setItem(this.prefix + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },

  /** @param {string} start */
  keys(start) {
    try {
      const own = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix + start));
      return own.map((key) => key.slice(this.prefix.length));
    } catch {
      return [];
    }
  },
};
