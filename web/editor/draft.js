// Keeping one language's draft: in this browser at once, and on the server soon after.
//
// A save names the revision that it builds on, and the server refuses it if another came first.

import { Failure, call } from "./api.js";
import { contestPath, kept, setup } from "./page.js";

/** @typedef {import("./page.js").SourceFile} SourceFile */
/** @typedef {import("./page.js").Stored} Stored */

/** How long typing waits to be saved, and a failed save to be tried again, in milliseconds. */
const [DELAY, RETRY] = [700, 3000];

/** Each tab keeps its unsaved work under a key of its own. */
const TAB = crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * @param {SourceFile[] | undefined} a
 * @param {SourceFile[] | undefined} b
 */
export function same(a, b) {
  return a?.length === b?.length && !a?.some((file, at) => file.path !== b?.[at].path || file.text !== b[at].text);
}

/** It fires `status` when its state changes, and `replaced` when its files came from elsewhere. */
export class Draft extends EventTarget {
  /** @type {Stored | undefined} the other side of a conflict, until someone chooses */
  rival;
  /** @type {Failure | undefined} why the last save failed */
  failure;
  /** Whether this browser holds a copy of what is not saved. */
  backedUp = true;
  /** @type {SourceFile[]} the files of the revision that these build on */
  #base;
  #revision;
  /** @type {SourceFile[] | undefined} a save whose answer never came, which may have arrived */
  #sent;
  #busy = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {string} language */
  constructor(language) {
    super();
    const stored = setup.drafts.find((draft) => draft.language === language);
    this.language = language;
    this.files = this.#base = stored?.files ?? setup.starters[language];
    this.#revision = stored?.revision ?? 0;
    this.#recover();
  }

  get unsaved() {
    return this.#sent !== undefined || !same(this.files, this.#base);
  }

  get #route() {
    return `${contestPath}/drafts/${this.language}`;
  }

  /** @param {SourceFile[]} files */
  edit(files) {
    this.files = files;
    this.#changed();
    this.#timer ??= setTimeout(() => this.save(), DELAY);
  }

  async save() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#busy || this.rival || !this.unsaved) return;
    this.#busy = true;
    try {
      // The very same files go again, so that the server's copy tells whether they had arrived.
      this.#sent ??= this.files;
      this.#changed();
      await call("PUT", this.#route, { revision: this.#revision, files: this.#sent }).then(
        ({ revision }) => this.#buildOn(revision, this.#sent ?? this.files),
        async (error) => this.#meet(error.status === 409 ? await call("GET", this.#route) : await Promise.reject(error)),
      );
      this.failure = undefined;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.failure = error;
      if (error.status === 413 || error.status === 422) this.#sent = undefined;
    }
    this.#busy = false;
    this.#changed();
    if (this.unsaved) this.#timer ??= setTimeout(() => this.save(), this.failure ? RETRY : DELAY);
  }

  /** Takes up what another tab, computer or team mate has saved. */
  async refresh() {
    if (this.unsaved) return this.save();
    const revision = this.#revision;
    const { items } = await call("GET", `${contestPath}/drafts`).catch(() => ({ items: [] }));
    const stored = items.find((/** @type {Stored} */ { language }) => language === this.language);
    if (this.#busy || this.rival || this.#revision !== revision || !(stored?.revision > revision)) return;
    this.#meet(stored);
    this.#changed();
  }

  /**
   * Ends a conflict: `files` take the place of both sides.
   * @param {SourceFile[]} files
   */
  resolve(files) {
    if (this.rival) this.#buildOn(this.rival.revision, this.rival.files);
    this.rival = undefined;
    this.edit(files);
  }

  /** @param {Stored} stored a revision that this tab did not know of */
  #meet(stored) {
    if (same(stored.files, this.#sent) || same(stored.files, this.files)) {
      this.#buildOn(stored.revision, stored.files);
    } else if (this.unsaved) {
      this.rival = stored;
    } else {
      this.files = stored.files;
      this.#buildOn(stored.revision, stored.files);
      this.dispatchEvent(new CustomEvent("replaced", { detail: stored }));
    }
  }

  /**
   * @param {number} revision
   * @param {SourceFile[]} files
   */
  #buildOn(revision, files) {
    [this.#revision, this.#base, this.#sent] = [revision, files, undefined];
  }

  #changed() {
    const backup = { revision: this.#revision, files: this.files, sent: this.#sent, at: Date.now() };
    this.backedUp = kept.set(`unsaved/${this.language}/${TAB}`, this.unsaved ? backup : null);
    this.dispatchEvent(new Event("status"));
  }

  /** Takes over the latest work that a tab left unsaved. Any other waits for the next visit. */
  #recover() {
    const backups = kept.keys(`unsaved/${this.language}/`).map((key) => ({ key, ...kept.get(key) }));
    for (const { key, revision, files, sent } of backups.sort((a, b) => b.at - a.at)) {
      const isNews = files && !same(files, this.#base);
      if (isNews) {
        [this.#revision, this.#sent] = [revision, sent];
        this.edit(files);
      }
      if (this.backedUp) kept.set(key, null);
      if (isNews) return;
    }
  }
}
