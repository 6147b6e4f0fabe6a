// The tabs beside the code, and the bar between the two.

import { kept, part, reveal } from "./page.js";

/** The least and most of the width that the code may take, in percent. */
const [LEAST, MOST] = [25, 75];

const tabs = [...part("panel-tabs").querySelectorAll("button")];

/**
 * @param {string} id
 * @param {{stay?: boolean}} [options] to leave the page scrolled as it is
 */
export function showPanel(id, { stay = false } = {}) {
  if (!stay) reveal(part("panel-pane"));
  for (const tab of tabs) {
    const panel = tab.getAttribute("aria-controls") ?? "";
    tab.setAttribute("aria-selected", `${panel === id}`);
    tab.tabIndex = panel === id ? 0 : -1;
    // Not `hidden`: a panel keeps its size, and how far it was scrolled.
    part(panel).inert = panel !== id;
  }
}

export function arrangePanels() {
  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => showPanel(tab.getAttribute("aria-controls") ?? ""));
    tab.addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: tabs.length - 1, ArrowRight: 1 }[key];
      if (!step) return;
      const next = tabs[(index + step) % tabs.length];
      next.focus();
      next.click();
    });
  });
  part("to-code").addEventListener("click", () => reveal(part("code-pane")));

  const [bar, panes] = [part("divider"), part("panes")];
  let share = 50;
  const divide = (/** @type {number} */ wanted) => {
    share = Math.round(Math.min(MOST, Math.max(LEAST, wanted)));
    panes.style.setProperty("--code-share", `${share}%`);
    bar.setAttribute("aria-valuenow", `${share}`);
    kept.set("share", share);
  };
  divide(kept.get("share") ?? share);
  bar.addEventListener("keydown", ({ key }) => divide(share + ({ ArrowLeft: -5, ArrowRight: 5 }[key] ?? 0)));
  bar.addEventListener("pointerdown", (event) => (bar.setPointerCapture(event.pointerId), event.preventDefault()));
  bar.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (bar.hasPointerCapture(pointerId)) divide((100 * clientX) / panes.clientWidth);
  });
}

/**
 * Shows the API's tables in one language only.
 * @param {string} language
 */
export function narrowApi(language) {
  for (const cell of part("api").querySelectorAll("[data-language]")) {
    cell.toggleAttribute("hidden", cell.getAttribute("data-language") !== language);
  }
}
