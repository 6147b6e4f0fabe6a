// The list of bots that a run can be played against.

import { call, tolerate } from "./api.js";
import { contestPath, element, kept, notify, part, say, setup } from "./page.js";

/** @typedef {{id: number, bot: string, owner: string, games: number, rating: number}} Row */

/** A shorter list needs no search field. */
const SEARCHED = 10;

export class Opponents {
  #rows = setup.board;
  /** @type {number[]} by id, which a rename leaves alone */
  #chosen = [];
  #filter = part("opponent-filter", HTMLInputElement);

  constructor() {
    const house = this.#rows.filter(({ owner }) => owner === "house").sort((a, b) => (a.bot < b.bot ? -1 : 1));
    const remembered = this.#rows.filter(({ id }) => kept.get("opponents")?.includes(id));
    this.#chosen = (remembered.length > 0 ? remembered : house).slice(0, setup.seats - 1).map(({ id }) => id);
    this.#list();

    const menu = part("opponents", HTMLDetailsElement);
    menu.addEventListener("toggle", () => menu.open && this.refresh().catch(tolerate));
    menu.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      menu.open = false;
      menu.querySelector("summary")?.focus();
    });
    for (const type of ["click", "focusin"]) {
      addEventListener(type, (event) => event.composedPath().includes(menu) || (menu.open = false));
    }
    this.#filter.addEventListener("input", () => this.#show());
  }

  /** In the order of their seats, which a change of rating or name leaves alone. */
  get ids() {
    return this.#chosen.toSorted((a, b) => a - b);
  }

  get names() {
    return this.ids.flatMap((id) => this.#rows.find((row) => row.id === id)?.bot ?? []);
  }

  /** Takes up new bots and new names, and lets go of the bots that have left. */
  async refresh() {
    /** @type {{items: Row[]}} */
    const { items } = await call("GET", `${contestPath}/leaderboard?limit=1000`);
    const names = (/** @type {Row[]} */ rows) => rows.map(({ id, bot }) => `${id} ${bot}`).sort().join();
    // Drawn again, the list would lose the keyboard's place.
    if (names(items) === names(this.#rows)) return;
    const gone = this.#rows.filter(({ id }) => this.#chosen.includes(id) && !items.some((row) => row.id === id));
    if (gone.length > 0) notify("opponents", say("opponent-gone", { name: gone.map(({ bot }) => bot).join(", ") }));
    this.#chosen = this.#chosen.filter((id) => items.some((row) => row.id === id));
    this.#rows = items;
    this.#list();
  }

  #list() {
    const labels = this.#rows.map(({ id, bot, owner, games, rating }) => {
      const box = element("input", { type: "checkbox", value: bot });
      box.checked = this.#chosen.includes(id);
      box.addEventListener("change", () => {
        this.#chosen = box.checked ? [...this.#chosen, id] : this.#chosen.filter((other) => other !== id);
        kept.set("opponents", this.#chosen);
        this.#show();
      });
      const facts = element("span", { class: "muted" }, [owner, games > 0 && `${Math.round(rating)}`].filter(Boolean).join(" · "));
      return element("label", { class: "check" }, box, element("span", {}, element("bdi", {}, bot), " ", facts));
    });
    part("opponent-list").replaceChildren(...labels);
    this.#filter.hidden = labels.length < SEARCHED;
    this.#show();
  }

  #show() {
    const list = part("opponent-list");
    const wanted = this.#filter.hidden ? "" : this.#filter.value.trim().toLowerCase();
    for (const row of list.querySelectorAll("label")) row.hidden = !row.textContent?.toLowerCase().includes(wanted);
    for (const box of list.querySelectorAll("input")) box.disabled = !box.checked && this.#chosen.length >= setup.seats - 1;
    part("opponent-names").textContent = this.names.join(", ") || say("house-bots");
  }
}
