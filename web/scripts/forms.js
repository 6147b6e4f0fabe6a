// What scripts add to forms, all of which also work without them.

import { follow } from "./live.js";
import { parse, update } from "./regions.js";

/**
 * A browser cannot read a chosen file that has changed since. This empties the first such field, and names its file.
 * @param {HTMLFormElement} form
 */
async function findChanged(form) {
  for (const input of form.querySelectorAll("input")) {
    const file = input.files?.[0];
    try {
      await file?.slice(0, 1).arrayBuffer();
    } catch {
      input.value = "";
      return file?.name;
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

export function enhanceForms() {
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement)) return;
    const question = event.submitter?.dataset.confirm;
    if (question && !confirm(question)) {
      event.preventDefault();
    } else if (form.dataset.inPlace) {
      event.preventDefault();
      sendInPlace(form, event.submitter);
    }
  });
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
