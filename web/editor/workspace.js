// The drafts, one for each language, and which of them is in the code pane.

import { Code } from "./code.js";
import { Draft } from "./draft.js";
import { button, kept, notify, part, say, setup } from "./page.js";

/** @typedef {import("./page.js").SourceFile} SourceFile */

/** It passes on the events of the draft on show, and fires `language` when that is another. */
export class Workspace extends EventTarget {
  drafts = new Map(Object.keys(setup.starters).map((language) => [language, new Draft(language)]));
  code = new Code(part("code"), (files) => this.draft.edit(files));
  #picker = part("language", HTMLSelectElement);

  constructor() {
    super();
    for (const draft of this.drafts.values()) {
      draft.addEventListener("status", () => draft === this.draft && this.dispatchEvent(new Event("status")));
      draft.addEventListener("replaced", (event) => {
        if (draft !== this.draft) return;
        this.code.update(draft.files);
        this.dispatchEvent(new CustomEvent("replaced", { detail: /** @type {CustomEvent} */ (event).detail }));
      });
    }
    const asked = new URLSearchParams(location.search).get("language");
    const unsaved = [...this.drafts.values()].find((draft) => draft.unsaved);
    const wishes = [asked, unsaved?.language, kept.get("language"), setup.drafts[0]?.language, ...this.drafts.keys()];
    this.draft = /** @type {Draft} */ (wishes.map((language) => this.drafts.get(language)).find(Boolean));
    this.#show();
    this.#picker.addEventListener("change", () => this.choose(this.#picker.value));
  }

  /** @param {string} language */
  choose(language) {
    const draft = this.drafts.get(language);
    if (!draft || draft === this.draft) return;
    this.draft = draft;
    this.#show();
    draft.refresh();
    for (const type of ["status", "language"]) this.dispatchEvent(new Event(type));
  }

  /**
   * Puts other files in the draft, with a way back.
   * @param {SourceFile[]} files
   * @param {string} news
   */
  replace(files, news) {
    const put = (/** @type {SourceFile[]} */ wanted) => {
      this.compare();
      this.draft.edit(wanted);
      this.code.update(wanted);
      this.code.focus();
      notify("replaced");
    };
    const before = this.draft.files;
    put(files);
    notify("replaced", news, { actions: [button(say("undo"), () => put(before))] });
  }

  /**
   * Marks in the code how the draft differs from other files. With none, stops.
   * @param {{title: string, files: SourceFile[], restore?: boolean}} [other]
   */
  compare(other) {
    this.code.compare(other?.files);
    notify("comparing");
    if (!other) return;
    const { title: name, files } = other;
    const restore = button(say("restore"), () => this.replace(files, say("restored", { name })));
    const stop = button(say("close"), () => (this.compare(), this.code.focus()));
    notify("comparing", say("comparing", { name }), { actions: other.restore ? [restore, stop] : [stop], stays: true });
  }

  #show() {
    const { language, files } = this.draft;
    for (const subject of ["replaced", "comparing", "conflict"]) notify(subject);
    this.#picker.value = language;
    kept.set("language", language);
    history.replaceState(null, "", `?language=${language}`);
    this.code.open(language, files);
  }
}
