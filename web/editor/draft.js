// Keeping one language's draft: in this browser at once, and on the server soon after.
//
// A save names the revision that it builds on, and the server refuses it if another came first.

import { Failure, call, tolerate } from "./api.js";
import { contentOf, dataIn, joined, losesLines, parted, same, textsIn } from "./changes.js";
import { draftHistory } from "./history.js";
import { contestPath, kept, setup, uniqueKey } from "./page.js";

/** @typedef {import("./page.js").BotFile} BotFile */
/** @typedef {import("./page.js").Stored} Stored */

/** How long typing waits to be saved, and a failed save to be tried again, in milliseconds. */
const [DELAY, RETRY] = [700, 3000];

/** Each tab keeps its unsaved work under a key of its own. */
const TAB = uniqueKey();

/** It fires `status` when its state changes, and `replaced` when its files came from elsewhere. */
export class Draft extends EventTarget {
  /** @type {Stored | undefined} the other side of a conflict, until someone chooses */
  rival;
  /** @type {Failure | undefined} why the last save failed */
  failure;
  /** Whether this browser holds a copy of what is not saved. */
  backedUp = true;
  /** @type {BotFile[]} the files of the revision that these build on */
  #base;
  #revision;
  /** @type {BotFile[] | undefined} a save whose answer never came, which may have arrived */
  #sent;
  /** @type {Promise<void> | undefined} the save that is under way */
  #saving;
  /** @type {BotFile[]} the last files that it put in the history */
  #safe = [];
  /** Whether the history may lack some of this visitor's own work. */
  #unkept = true;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {string} language */
  constructor(language) {
    super();
    const stored = setup.drafts.find((draft) => draft.language === language);
    this.language = language;
    const upload = (this.upload = setup.uploads.find((it) => it.language === language));
    this.files = this.#base = stored?.files ?? upload?.files ?? setup.starters[language];
    this.#revision = stored?.revision ?? 0;
    this.#recover();
    /** Whether it opened on other files than a version that was handed in since it was saved. */
    this.isBehind = false;
    if (!stored || !upload || new Date(upload.uploaded_at) < new Date(stored.saved_at)) return;
    if (this.isStarter) this.edit(upload.files);
    this.isBehind = upload.files.some(({ path }) => contentOf(this.files, path) !== contentOf(upload.files, path));
  }

  get isStarter() {
    return same(this.files, setup.starters[this.language]);
  }

  get unsaved() {
    return this.#sent !== undefined || !same(this.files, this.#base);
  }

  get #route() {
    return `${contestPath}/drafts/${this.language}`;
  }

  /** @param {BotFile[]} files */
  edit(files) {
    this.files = [...textsIn(files), ...dataIn(files)];
    this.#unkept = true;
    this.#changed();
    this.#timer ??= setTimeout(() => this.save(), DELAY);
  }

  /**
   * An edit that takes out whole lines. Ctrl+Z forgets them at a reload, so the history has them too.
   * @param {BotFile[]} files
   */
  cut(files) {
    this.#keepIfLost(files, "removal");
    this.edit(files);
  }

  /**
   * Puts the files in the history, as they stand.
   * @param {string} reason
   */
  keep(reason) {
    [this.#safe, this.#unkept] = [this.files, false];
    draftHistory.keep(this.language, reason, this.files);
  }

  /**
   * Puts files that were run or handed in in the history, whether or not they were ever saved.
   * @param {string} reason
   * @param {BotFile[]} files
   */
  keepSent(reason, files) {
    if (!same(files, setup.starters[this.language])) draftHistory.keep(this.language, reason, files);
  }

  /** Resolves when the server has answered, or failed to. */
  async save() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.rival || !this.unsaved) return;
    await (this.#saving ??= this.#send().finally(() => {
      this.#saving = undefined;
      this.#changed();
      if (this.unsaved) this.#timer ??= setTimeout(() => this.save(), this.failure ? RETRY : DELAY);
    }));
  }

  /** Takes up what another tab, computer or team mate has saved. */
  async refresh() {
    if (this.unsaved) return this.save();
    const revision = this.#revision;
    const drafts = await call("GET", `${contestPath}/drafts`).catch(tolerate);
    const stored = drafts?.items.find((/** @type {Stored} */ { language }) => language === this.language);
    if (this.#saving || this.rival || this.#revision !== revision || !stored || stored.revision === revision) return;
    this.#meet(joined(stored));
    this.#changed();
  }

  /** Ends a conflict: these files take the place of the other side's, which go to the history. */
  resolve() {
    if (!this.rival) return;
    draftHistory.keep(this.language, "conflict", this.rival.files);
    this.#buildOn(this.rival.revision, this.rival.files);
    this.rival = undefined;
    this.edit(this.files);
  }

  async #send() {
    try {
      // The very same files go again, so that the server's copy tells whether they had arrived.
      this.#sent ??= this.files;
      this.#changed();
      await call("PUT", this.#route, { revision: this.#revision, ...parted(this.#sent) }).then(
        ({ revision }) => this.#buildOn(revision, this.#sent ?? this.files),
        async (error) => this.#meet(error.status === 409 ? joined(await call("GET", this.#route)) : await Promise.reject(error)),
      );
      this.failure = undefined;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.failure = error;
      if (error.final) this.#sent = undefined;
    }
  }

  /**
   * @param {BotFile[]} files that are about to take these ones' place
   * @param {string} reason
   */
  #keepIfLost(files, reason) {
    if (losesLines(this.files, [...files, ...this.#safe])) this.keep(reason);
  }

  /** @param {Stored} stored a revision that this tab did not know of */
  #meet(stored) {
    if (same(stored.files, this.#sent) || same(stored.files, this.files)) {
      this.#buildOn(stored.revision, stored.files);
    } else if (this.unsaved) {
      this.rival = stored;
    } else {
      if (this.#unkept) this.#keepIfLost(stored.files, "conflict");
      this.files = stored.files;
      this.#buildOn(stored.revision, stored.files);
      this.dispatchEvent(new CustomEvent("replaced", { detail: stored }));
    }
  }

  /**
   * @param {number} revision
   * @param {BotFile[]} files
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
