// The visitor's own bots. They are known by id, since a team mate can rename one at any time.

import { Failure, call } from "./api.js";
import { contestPath, say, setup } from "./page.js";

/** @typedef {{id: number, name: string, version: number}} Bot */

export const own = {
  /** @type {Bot[]} as they were last seen */
  bots: setup.own,

  async refresh() {
    const { items } = await call("GET", `${contestPath}/bots?owner=${encodeURIComponent(setup.login)}`);
    this.bots = items;
  },

  /** @param {string} name */
  named(name) {
    return this.bots.find((bot) => bot.name.toLowerCase() === name.toLowerCase());
  },

  /**
   * Calls one of a bot's routes, under the name that it has now.
   * @param {number} id
   * @param {string} method
   * @param {string} rest of the route, after the name
   * @param {object} [content]
   */
  async call(id, method, rest, content) {
    await this.refresh();
    const bot = this.bots.find((it) => it.id === id);
    if (!bot) throw new Failure(404, { code: "withdrawn", message: say("withdrawn") });
    return call(method, botRoute(bot.name) + rest, content);
  },
};

/** @param {string} name */
export function botRoute(name) {
  return `${contestPath}/bots/${encodeURIComponent(name)}`;
}
