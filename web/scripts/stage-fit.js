// Makes the stage's slide as large as fits. One that does not fit at the smallest size is shown a page at a time.

/** In pixels: what the back of a room can read, and the gap that stage.css leaves between columns. */
const [SMALLEST, GAP] = [20, 20];

const stage = /** @type {HTMLElement} */ (document.querySelector(".stage"));
const counter = /** @type {HTMLElement} */ (document.getElementById("stage-page"));
const slide = () => stage.querySelector(".slide");
let page = 0;

/** @param {Element} shown */
const stride = (shown) => shown.getBoundingClientRect().width + GAP;

function pageCount() {
  const shown = slide();
  return shown && stage.classList.contains("paged") ? Math.ceil((shown.scrollWidth - GAP) / stride(shown)) : 1;
}

/** @param {number} wanted brought within the pages that there are */
export function showPage(wanted) {
  const [shown, pages] = [slide(), pageCount()];
  page = Math.max(0, Math.min(wanted, pages - 1));
  shown?.scrollTo(page * stride(shown), 0);
  counter.textContent = pages > 1 ? `${page + 1} / ${pages}` : "";
}

/**
 * Says whether there was such a page.
 * @param {number} step
 */
export function turnPage(step) {
  const before = page;
  showPage(page + step);
  return page !== before;
}

/** @param {HTMLElement} card */
export function showPageOf(card) {
  const shown = slide();
  if (shown) showPage(Math.floor((card.offsetLeft + GAP / 2) / stride(shown)));
}

export function fit() {
  const shown = slide();
  stage.classList.remove("paged");
  if (shown) {
    const overflows = () => shown.scrollHeight > shown.clientHeight || shown.scrollWidth > shown.clientWidth;
    let size = Math.min(innerHeight / 11, innerWidth / 20);
    do {
      stage.style.setProperty("--size", `${Math.max(SMALLEST, size)}px`);
      size *= 0.94;
    } while (overflows() && size > SMALLEST * 0.94);
    stage.classList.toggle("paged", overflows());
  }
  showPage(page);
}
