// The dialog that asks for one line of text.

import { part } from "./page.js";

/**
 * Stays open for as long as `take` answers with a problem. Resolves when it closes.
 * @param {object} question
 * @param {string} question.title
 * @param {string} question.label
 * @param {string} question.value
 * @param {string} question.confirm
 * @param {(typed: string) => string} [question.hint]
 * @param {Promise<string>} [question.better] takes the place of `value`, unless the visitor has typed by then
 * @param {(typed: string) => string | void | Promise<string | void>} take
 */
export function ask({ title, label, value, confirm, hint = () => "", better }, take) {
  const [dialog, input] = [part("ask", HTMLDialogElement), part("ask-text", HTMLInputElement)];
  const submit = part("ask-confirm", HTMLButtonElement);
  for (const [id, text] of Object.entries({ title, label, confirm, problem: "" })) {
    part(`ask-${id}`).textContent = text;
  }
  part("ask-cancel").onclick = () => dialog.close();
  dialog.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    const problem = await Promise.resolve(take(input.value.trim())).finally(() => (submit.disabled = false));
    part("ask-problem").textContent = problem ?? "";
    if (problem) input.focus();
    else dialog.close();
  };
  const explain = (input.oninput = () => void (part("ask-hint").textContent = hint(input.value.trim())));
  const offer = (/** @type {string} */ text) => {
    if (input.value !== text) {
      input.value = text;
      input.select();
    }
    explain();
  };
  offer(value);
  better?.then((text) => dialog.open && input.oninput === explain && offer(input.value === value ? text : input.value));
  dialog.showModal();
  input.select();
  return new Promise((closed) => (dialog.onclose = closed));
}
