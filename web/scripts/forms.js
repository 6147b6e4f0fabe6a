// What scripts add to forms, all of which also work without them.

import { follow } from "./live.js";
import { parse, update } from "./regions.js";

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
  };
  try {
    const pairs = [...fields].map(([name, value]) => [name, String(value)]);
    const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(pairs);
    const response = await fetch(form.action, { method: "POST", body });
    const page = await parse(response);
    if (answer && page.getElementById(answer.id)) {
      follow(page);
      update(page, `[data-live], #${answer.id}`);
      // A browser refuses to send a chosen file that has changed since, as it will have by the next upload.
      for (const input of form.querySelectorAll("input")) if (input.type === "file") input.value = "";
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
 * Lets a file be dropped anywhere on the page: a near miss would otherwise make the browser leave for the file.
 * @param {HTMLInputElement} input
 */
function acceptDrops(input) {
  const form = input.form;
  if (!form) return;
  const name = form.elements.namedItem("name");
  const suggestName = () => {
    const file = input.files?.[0];
    if (file && name instanceof HTMLInputElement && !name.value) name.value = file.name.replace(/\.[^.]*$/, "");
  };
  input.addEventListener("change", suggestName);

  /** @param {DragEvent} event */
  const wanted = ({ dataTransfer, target }) =>
    dataTransfer?.types.includes("Files") && (target === input || !(target instanceof HTMLInputElement && target.files));
  addEventListener("dragover", (event) => {
    if (!wanted(event)) return;
    event.preventDefault();
    form.classList.add("dragging");
  });
  addEventListener("dragleave", () => form.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    form.classList.remove("dragging");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!wanted(event) || files.length === 0) return;
    event.preventDefault();
    const chosen = new DataTransfer();
    chosen.items.add(files.find((file) => file.name.endsWith(".wasm")) ?? files[0]);
    input.files = chosen.files;
    suggestName();
    form.scrollIntoView({ block: "nearest" });
  });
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
  const drop = document.querySelector(".drop input");
  if (drop instanceof HTMLInputElement) acceptDrops(drop);
}
