// A list of files in the code's place, in which a data file can be looked at and downloaded.

import { Failure, fetchBytes } from "./api.js";
import { button, element, notify, say, save } from "./page.js";

/** The largest file whose text is shown, in bytes. */
const LARGEST_PREVIEW = 64 << 10;
/** How many rows are drawn at a time. */
const PAGE = 200;

/** @param {number} bytes */
export function sizeOf(bytes) {
  if (bytes < 1024) return say("size-bytes", { count: bytes });
  const [key, unit] = bytes < 2 ** 20 ? ["size-kib", 2 ** 10] : ["size-mib", 2 ** 20];
  return say(key, { count: Math.round((10 * bytes) / unit) / 10 });
}

/**
 * Text as editors and spreadsheets save it, or nothing for other bytes.
 * @param {Uint8Array} bytes
 */
function textIn(bytes) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  const decoded = new TextDecoder(marked ?? "utf-8").decode(bytes);
  const text = marked || !decoded.includes("\ufffd") ? decoded : new TextDecoder("windows-1252").decode(bytes);
  return /[^\P{Cc}\t\n\r\f]/u.test(text) ? undefined : text;
}

/**
 * @param {string} address
 * @param {number} size
 */
async function preview(address, size) {
  try {
    const text = size <= LARGEST_PREVIEW ? textIn(await fetchBytes(address)) : undefined;
    return text ? element("pre", { class: "preview", tabindex: "0" }, text) : element("p", { class: "preview muted" }, say("no-preview"));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return element("p", { class: "preview bad" }, error.message);
  }
}

/**
 * A button that does something to one file.
 * @param {string} key of its label
 * @param {string} path
 * @param {() => unknown} action
 */
export function actionOn(key, path, action) {
  return button(say(key), action, { class: "plain", "aria-label": `${say(key)} ${path}` });
}

/**
 * @param {HTMLElement} name
 * @param {number} size
 * @param {HTMLElement[]} more
 */
export function row(name, size, ...more) {
  return element("li", {}, name, element("span", { class: "size muted" }, sizeOf(size)), ...more);
}

/**
 * A data file's row. Its name opens a preview.
 * @param {{path: string, size: number}} file
 * @param {string} address of its content
 * @param {HTMLElement[]} more
 */
export function dataRow({ path, size }, address, ...more) {
  async function toggle() {
    name.ariaExpanded = `${name.ariaExpanded !== "true"}`;
    const shown = name.ariaExpanded === "true" ? await preview(address, size) : undefined;
    made.querySelector(".preview")?.remove();
    if (shown && name.ariaExpanded === "true") made.append(shown);
  }
  async function download() {
    try {
      save(new Blob([await fetchBytes(address)]), path.replace(/^.*\//, ""));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      notify("download", error.message, { tone: "bad" });
    }
  }
  const name = button(path, toggle, { class: "link name", "aria-expanded": "false" });
  const made = row(name, size, actionOn("download", path, download), ...more);
  return made;
}

/**
 * Puts the first rows in a list, and a button that adds the next ones.
 * @param {HTMLElement} list
 * @param {(() => HTMLElement)[]} rows
 */
export function fill(list, rows) {
  const from = (/** @type {number} */ start) => {
    const drawn = rows.slice(start, start + PAGE).map((draw) => draw());
    const rest = rows.length - start - PAGE;
    if (rest <= 0) return drawn;
    const more = element("li");
    more.append(button(say("more-files", { count: rest }), () => more.replaceWith(...from(start + PAGE))));
    return [...drawn, more];
  };
  list.replaceChildren(...from(0));
}
