// The drafts' history. What is put in it waits in this browser until the server has it.

import { Failure, call } from "./api.js";
import { joined, parted } from "./changes.js";
import { contestPath, kept, setup, uniqueKey } from "./page.js";

/** @typedef {import("./page.js").BotFile} BotFile */
/** @typedef {{language: string, reason: string, files: BotFile[], saved_by: string, saved_at: string}} Item */

/** How long a failed sending waits to be tried again, in milliseconds. */
const RETRY = 3000;
/** Each item comes with all its files, so pages are short. */
const PAGE = 20;

/** @param {string} language */
const route = (language) => `${contestPath}/drafts/${language}/history`;

/** It fires `change` when an item is added, or reaches the server. */
class History extends EventTarget {
  /** @type {Map<string, Item>} by its key in this browser */
  #waiting = new Map();
  /** @type {Set<string>} those that the server will never take, such as a draft past its limit */
  #refused = new Set();
  #busy = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  constructor() {
    super();
    // Another tab may have just sent one.
    const left = kept.keys("history/").map((key) => ({ key, item: kept.get(key) })).filter(({ item }) => item);
    for (const { key, item } of left.sort((a, b) => a.item.saved_at.localeCompare(b.item.saved_at))) this.#waiting.set(key, item);
  }

  /** Whether closing the tab would lose something. */
  get atRisk() {
    return [...this.#waiting.keys()].some((key) => !kept.get(key));
  }

  /**
   * @param {string} language
   * @param {string} reason
   * @param {BotFile[]} files
   */
  keep(language, reason, files) {
    const key = `history/${uniqueKey()}`;
    const item = { language, reason, files, saved_by: setup.login, saved_at: new Date().toISOString() };
    this.#waiting.set(key, item);
    kept.set(key, item);
    this.dispatchEvent(new Event("change"));
    this.send();
  }

  /**
   * Those that only this browser has, newest first.
   * @param {string} language
   */
  waiting(language) {
    const own = [...this.#waiting.values()].filter((item) => item.language === language);
    return own.sort((a, b) => a.saved_at.localeCompare(b.saved_at)).reverse();
  }

  /**
   * A page of the server's, newest first.
   * @param {string} language
   * @param {string} [next] as the page before gave it
   * @returns {Promise<{items: Item[], next: string | null}>}
   */
  async read(language, next) {
    const page = await call("GET", route(language) + (next ? new URL(next, location.href).search : `?limit=${PAGE}`));
    return { ...page, items: page.items.map(joined) };
  }

  async send() {
    if (this.#busy) return;
    clearTimeout(this.#timer);
    this.#busy = true;
    try {
      for (const [key, item] of this.#waiting) if (!this.#refused.has(key)) await this.#send(key, item);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.#timer = setTimeout(() => this.send(), RETRY);
    } finally {
      this.#busy = false;
    }
  }

  /**
   * @param {string} key
   * @param {Item} item
   */
  async #send(key, { language, reason, files }) {
    try {
      await call("POST", route(language), { reason, ...parted(files) });
    } catch (error) {
      if (!(error instanceof Failure && error.final)) throw error;
      return void this.#refused.add(key);
    }
    this.#waiting.delete(key);
    kept.set(key, null);
    this.dispatchEvent(new Event("change"));
  }
}

export const draftHistory = new History();
