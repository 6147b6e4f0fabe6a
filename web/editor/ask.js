// The dialog that asks for one line of text.

import { part } from "./page.js";

/**
 * Stays open for as long as `take` answers with a problem. Resolves when it closes.
 * @param {{title: string, label: string, value: string, confirm: string, hint?: string}} question
 * @param {(typed: string) => string | void | Promise<string | void>} take
 */
export function ask({ title, label, value, confirm, hint = "" }, take) {
  const [dialog, input] = [part("ask", HTMLDialogElement), part("ask-text", HTMLInputElement)];
  const submit = part("ask-confirm", HTMLButtonElement);
  for (const [id, text] of Object.entries({ title, label, hint, confirm, problem: "" })) {
    part(`ask-${id}`).textContent = text;
  }
  part("ask-cancel").onclick = () => dialog.close();
  dialog.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    const problem = await take(input.value.trim());
    submit.disabled = false;
    part("ask-problem").textContent = problem ?? "";
    if (problem) input.focus();
    else dialog.close();
  };
  input.value = value;
  dialog.showModal();
  input.select();
  return new Promise((closed) => (dialog.onclose = closed));
}
