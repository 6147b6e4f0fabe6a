// The drafts, one for each language, and which of them is in the code pane.

import { dataIn, takeBack, textOf, textsIn } from "./changes.js";
import { Code } from "./code.js";
import { Draft } from "./draft.js";
import { button, clock, kept, notify, part, say, setup } from "./page.js";

/** @typedef {import("./page.js").BotFile} BotFile */

/** How many steps have an Undo on show. The history has the earlier ones. */
const MOST_UNDOS = 3;

/** It passes on the events of the draft on show, and fires `language` when that is another. */
export class Workspace extends EventTarget {
  drafts = new Map(Object.keys(setup.starters).map((language) => [language, new Draft(language)]));
  code = new Code(part("code"), (texts, cuts) => this.draft[cuts ? "cut" : "edit"]([...texts, ...dataIn(this.draft.files)]));
  /** @type {BotFile[] | undefined} what the draft is being compared with */
  others;
  /** @type {Promise<void> | undefined} the files that are on their way into a draft */
  sending;
  #picker = part("language", HTMLSelectElement);
  #steps = 0;

  constructor() {
    super();
    for (const draft of this.drafts.values()) {
      draft.addEventListener("status", () => draft === this.draft && this.dispatchEvent(new Event("status")));
      draft.addEventListener("replaced", (event) => {
        if (draft !== this.draft) return;
        this.code.update(textsIn(draft.files));
        this.dispatchEvent(new CustomEvent("replaced", { detail: /** @type {CustomEvent} */ (event).detail }));
      });
      this.#tellOfUpload(draft);
    }
    const asked = new URLSearchParams(location.search).get("language");
    const unsaved = [...this.drafts.values()].find((draft) => draft.unsaved);
    const [[upload], [stored]] = [setup.uploads, setup.drafts];
    const newer = upload && (!stored || new Date(upload.uploaded_at) > new Date(stored.saved_at)) ? upload : undefined;
    const wishes = [asked, unsaved?.language, newer?.language, kept.get("language"), stored?.language, ...this.drafts.keys()];
    this.draft = /** @type {Draft} */ (wishes.map((language) => this.drafts.get(language)).find(Boolean));
    if (setup.own.length > 0 && setup.uploads.length === 0 && this.draft.isStarter) {
      notify("closed-bot", say("closed-bot", { name: setup.own[0].name }), { language: this.draft.language });
    }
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
   * Changes the draft's files in a way that loses nothing.
   * @param {BotFile[]} files
   */
  edit(files) {
    this.draft.edit(files);
    this.code.update(textsIn(files));
  }

  /**
   * Puts other files in the draft. The history keeps those that it had, and Undo brings them back.
   * @param {BotFile[]} files
   * @param {string} reason for the history
   * @param {string} news
   */
  replace(files, reason, news) {
    const { language, files: before } = this.draft;
    const subject = `undo-${++this.#steps}`;
    const undo = () => {
      notify(subject);
      const now = this.draft.files;
      this.#put(takeBack(before, files, now), "restore");
      const back = textsIn(this.draft.files).find(({ path }) => textOf(now, path) === undefined);
      if (back) this.code.show(back.path);
    };
    this.#put(files, reason);
    notify(`undo-${this.#steps - MOST_UNDOS}`);
    notify(subject, news, { actions: [button(say("undo"), undo)], language });
  }

  /**
   * Marks in the code how the draft differs from other files. With none, stops.
   * @param {{title: string, files: BotFile[], restore?: boolean}} [other]
   */
  compare(other) {
    this.others = other?.files;
    this.code.compare(other && textsIn(other.files));
    notify("comparing");
    if (!other) return;
    const { title: name, files } = other;
    const restore = button(say("restore"), () => this.replace(files, "restore", say("restored", { name })));
    const stop = button(say("close"), () => (this.compare(), this.code.focus()));
    const actions = other.restore ? [restore, stop] : [stop];
    notify("comparing", say("comparing", { name }), { actions, stays: true, reveal: true });
  }

  /**
   * @param {BotFile[]} files
   * @param {string} reason
   */
  #put(files, reason) {
    this.compare();
    this.draft.keep(reason);
    this.edit(files);
    this.code.focus();
  }

  /**
   * Says so if the bot was handed in from elsewhere since the draft was saved, as Submit would undo that.
   * @param {Draft} draft
   */
  #tellOfUpload(draft) {
    const { language, upload } = draft;
    if (!upload || !draft.isBehind) return;
    const subject = `behind-${language}`;
    const name = say("version-of", { name: upload.name, count: upload.version });
    const actions = [
      button(say("compare"), () => this.compare({ title: name, files: upload.files, restore: true })),
      button(say("take-upload"), () => (notify(subject), this.replace(upload.files, "restore", say("restored", { name })))),
    ];
    notify(subject, say("behind", { name, time: clock(upload.uploaded_at) }), { actions, language });
  }

  #show() {
    const { language, files } = this.draft;
    for (const subject of ["replaced", "comparing", "conflict"]) notify(subject);
    for (const notice of part("notices").querySelectorAll("[data-language]")) {
      notice.toggleAttribute("hidden", notice.getAttribute("data-language") !== language);
    }
    this.#picker.value = language;
    kept.set("language", language);
    history.replaceState(null, "", `?language=${language}`);
    this.others = undefined;
    this.code.open(language, textsIn(files));
  }
}
