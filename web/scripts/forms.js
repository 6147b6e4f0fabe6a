// What scripts add to forms, all of which also work without them.

import { follow } from "./live.js";
import { parse, update } from "./regions.js";

/** A form that is on its way is not sent again within this many milliseconds. After that, it may have been stopped. */
const PATIENCE = 10_000;

/** @type {{form: HTMLFormElement, fields: string, at: number} | undefined} the form that is leaving the page */
let leaving;

/**
 * A browser cannot read a chosen file that has changed since. This empties the first such field, and names its file.
 * @param {HTMLFormElement} form
 */
async function findChanged(form) {
  for (const input of form.querySelectorAll("input")) {
    for (const file of input.files ?? []) {
      try {
        await file.slice(0, 1).arrayBuffer();
      } catch {
        input.value = "";
        input.dispatchEvent(new Event("input", { bubbles: true }));
        return file.name;
      }
    }
  }
  return undefined;
}

/**
 * Sends a `data-in-place` form without leaving the page, and shows the answer in the element that it names.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
async function sendInPlace(form, submitter) {
  if (form.ariaBusy === "true") return;
  const answer = document.getElementById(form.dataset.inPlace ?? "");
  const fields = new FormData(form, submitter);
  form.ariaBusy = "true";
  answer?.replaceChildren();
  /** @param {string | null | undefined} text */
  const complain = (text) => {
    answer?.replaceChildren(Object.assign(document.createElement("p"), { className: "notice bad", textContent: text }));
    answer?.scrollIntoView({ block: "nearest" });
  };
  try {
    const changed = await findChanged(form);
    if (changed) return complain(`${form.dataset.changed} ${changed}`);
    const pairs = [...fields].map(([name, value]) => [name, String(value)]);
    const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(pairs);
    const response = await fetch(form.action, { method: "POST", body });
    const page = await parse(response);
    if (answer && page.getElementById(answer.id)) {
      follow(page);
      update(page, `[data-live], #${answer.id}`);
      form.dispatchEvent(new Event("sent", { bubbles: true }));
    } else if (response.redirected) {
      location.assign(response.url);
    } else {
      complain(page.getElementById("problem")?.textContent ?? document.body.dataset.unreachable);
    }
  } catch {
    complain(document.body.dataset.unreachable);
  } finally {
    form.ariaBusy = "false";
  }
}

/**
 * What a form would send, as text.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
function fieldsOf(form, submitter) {
  return JSON.stringify([...new FormData(form, submitter)], (_, value) => (value instanceof File ? value.name : value));
}

export function enhanceForms() {
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement)) return;
    const question = event.submitter?.dataset.confirm;
    const fields = fieldsOf(form, event.submitter);
    // After a double click, the browser would show only the second answer: that the thing is done already.
    const repeated = leaving?.form === form && leaving.fields === fields && performance.now() < leaving.at + PATIENCE;
    if (repeated || (question && !confirm(question))) {
      event.preventDefault();
    } else if (form.dataset.inPlace) {
      event.preventDefault();
      sendInPlace(form, event.submitter);
    } else if (form.method === "post" && !event.defaultPrevented) {
      leaving = { form, fields, at: performance.now() };
    }
  });
  addEventListener("pageshow", () => (leaving = undefined));
  document.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
    // A preview follows its choices, so that what is imported is what was seen.
    if ("resend" in target.dataset) target.form?.requestSubmit();
    if (!(target instanceof HTMLInputElement && target.dataset.tickAll)) return;
    for (const box of document.querySelectorAll("input")) if (box.getAttribute("form") === target.dataset.tickAll) box.checked = target.checked;
  });
  for (const box of document.querySelectorAll("input")) if (box.dataset.tickAll) box.hidden = false;
  const invitation = document.getElementById("invitation");
  if (invitation instanceof HTMLAnchorElement) invitation.textContent = invitation.href;
}
