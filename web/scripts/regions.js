// Updates the page's live regions from a newer copy of the page. All markup comes from the server's templates.

import { morph } from "./morph.js";
import { localiseTimes } from "./times.js";

export const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {Response} response */
export async function parse(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  localiseTimes(page);
  return page;
}

/**
 * Runs `change`, then lets the rows that it moved glide to their new places.
 * @param {() => void} change
 */
function glide(change) {
  const rows = calm.matches ? [] : [...document.querySelectorAll("tr")].filter((row) => row.id);
  const before = rows.map((row) => row.offsetTop);
  change();
  const moves = rows.map((row, index) => ({ row, distance: before[index] - row.offsetTop }));
  for (const { row, distance } of moves) {
    if (row.isConnected && distance !== 0) {
      row.animate({ translate: [`0 ${distance}px`, "0 0"] }, { duration: 600, easing: "ease-in-out" });
    }
  }
}

/**
 * Makes each element that `selector` finds like the one with the same id in `page`, then fires `updated`.
 * @param {Document} page
 * @param {string} selector
 */
export function update(page, selector) {
  const focused = document.activeElement;
  glide(() => {
    for (const region of document.querySelectorAll(selector)) {
      const fresh = page.getElementById(region.id);
      if (fresh) morph(region, fresh);
    }
  });
  // Moving a row takes the focus from it.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  document.dispatchEvent(new Event("updated"));
}
