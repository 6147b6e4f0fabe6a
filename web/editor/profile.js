// The table of a run's fuel by function.

import { element, part, say } from "./page.js";

/**
 * @typedef {object} Profile
 * @property {number} fuel
 * @property {number} turns
 * @property {{name: string, self: number, total: number}[]} functions
 */

/** @param {Profile | null} profile */
export function showProfile(profile) {
  const table = part("profile-table");
  table.hidden = !profile;
  if (!profile) return;
  const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent", minimumFractionDigits: 1 });
  /** @param {number} fuel */
  const cells = (fuel) => [
    element("td", { class: "number" }, say("number", { count: Math.round(fuel / Math.max(profile.turns, 1)) })),
    element("td", { class: "number muted" }, percent.format(fuel / Math.max(profile.fuel, 1))),
  ];
  const rows = profile.functions.map(({ name, self, total }) =>
    element("tr", {}, element("th", { scope: "row" }, element("code", {}, name)), ...cells(self), ...cells(total)),
  );
  table.querySelector("tbody")?.replaceChildren(...rows);
}
