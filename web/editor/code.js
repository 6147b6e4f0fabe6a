// The code pane: one CodeMirror view, and a state with its own history for each file.

import {
  Annotation,
  Compartment,
  EditorState,
  EditorView,
  diff,
  isolateHistory,
  setDiagnostics,
  unifiedMergeView,
} from "../vendor/codemirror.js";
import { followLine, textOf } from "./changes.js";
import { extensions } from "./extensions.js";
import { button, say } from "./page.js";

/** @typedef {import("./page.js").SourceFile} SourceFile */
/** @typedef {{file: string, line: number, column: number, message: string, isWarning?: boolean}} Diagnostic */

/** On changes that the draft already has. */
const known = Annotation.define();
const [comparison, ofPath] = [new Compartment(), new Compartment()];

/** It fires `files` when the list of files, their marks or the one on show has changed, and `change` at any edit. */
export class Code extends EventTarget {
  /** The file on show. */
  path = "";
  /** @type {"" | "data" | "library"} the list of files that is on show in the code's place */
  list = "";
  /** @type {SourceFile[] | undefined} what the files are being compared with */
  others;
  /** @type {Map<string, EditorState>} */
  #states = new Map();
  /** @type {Map<string, {path: string, states: Map<string, EditorState>}>} each other language, as it was left */
  #left = new Map();
  /** @type {Map<string, EditorState>} files that were removed, by language and path, for when they come back */
  #removed = new Map();
  /** @type {Map<Diagnostic, {path: string, text: string | undefined}>} each one's file, and the text that it was found in */
  #marks = new Map();
  /** @type {Map<string, string>} the text of each of the game's files, which can only be read */
  #library = new Map();
  #language = "";
  #edited;
  #view;

  /**
   * @param {HTMLElement} host
   * @param {(files: SourceFile[], cuts?: boolean) => void} edited `cuts` if the edit took out a whole line
   */
  constructor(host, edited) {
    super();
    this.#edited = edited;
    // In a shadow root CodeMirror adopts its style sheets, which the content security policy allows.
    const root = host.attachShadow({ mode: "open" });
    this.#view = new EditorView({
      parent: root,
      root,
      dispatchTransactions: (transactions, view) => {
        view.update(transactions);
        if (this.#states.has(this.path)) this.#states.set(this.path, view.state);
        const edits = transactions.filter((it) => it.docChanged && !it.annotation(known));
        if (edits.length === 0) return;
        edited(this.files, edits.some(cutsLine));
        this.dispatchEvent(new Event("change"));
      },
    });
  }

  /** @returns {SourceFile[]} */
  get files() {
    return [...this.#states].map(([path, state]) => ({ path, text: state.doc.toString() }));
  }

  /**
   * @param {string} language
   * @param {SourceFile[]} files
   */
  open(language, files) {
    this.#left.set(this.#language, { path: this.path, states: this.#states });
    const { path = "", states = new Map() } = this.#left.get(language) ?? {};
    [this.#language, this.path, this.#states, this.others] = [language, path, states, undefined];
    this.list = "";
    this.#marks.clear();
    this.update(files);
  }

  /**
   * Takes up the draft's files, as an edit that keeps the cursor's place and can be undone.
   * @param {SourceFile[]} files
   */
  update(files) {
    const last = this.#states;
    const key = (/** @type {string} */ path) => `${this.#language}/${path}`;
    const state = (/** @type {SourceFile} */ { path, text }) => last.get(path) ?? this.#removed.get(key(path)) ?? this.#state(path, text);
    this.#states = new Map(files.map((file) => [file.path, state(file)]));
    for (const [path, state] of last) if (!this.#states.has(path)) this.#removed.set(key(path), state);
    for (const { path, text } of files) {
      const old = this.#states.get(path)?.doc.toString();
      if (old === undefined || old === text) continue;
      const changes = diff(old, text, { timeout: 200 }).map(({ fromA, toA, fromB, toB }) => {
        return { from: fromA, to: toA, insert: text.slice(fromB, toB) };
      });
      this.#apply(path, { changes, annotations: [known.of(true), isolateHistory.of("full")] });
    }
    this.#present(this.#states.has(this.path) || this.isInLibrary ? this.path : files[0].path);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Map<string, string>} texts by paths that start with `/` */
  setLibrary(texts) {
    const wasOnShow = this.isInLibrary;
    this.#library = texts;
    if (wasOnShow) this.#present(this.isInLibrary ? this.path : this.files[0].path);
    this.dispatchEvent(new Event("change"));
  }

  /** Whether the file on show is the game's. */
  get isInLibrary() {
    return this.#library.has(this.path);
  }

  /** @param {"data" | "library"} list */
  showList(list) {
    this.list = list;
    this.dispatchEvent(new Event("files"));
  }

  /** @param {SourceFile} file */
  add({ path, text }) {
    this.#states.set(path, this.#state(path, text));
    this.#rearranged(path);
  }

  /**
   * @param {string} old
   * @param {string} path
   */
  rename(old, path) {
    this.#apply(old, { effects: ofPath.reconfigure(extensions(this.#language, path)) });
    this.#states = new Map([...this.#states].map(([each, state]) => [each === old ? path : each, state]));
    for (const mark of this.#marks.values()) if (mark.path === old) mark.path = path;
    this.#rearranged(this.#states.has(path) ? path : this.path);
  }

  /** @param {string} path to show */
  #rearranged(path) {
    this.show(path);
    this.#edited(this.files);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {string} path one of the files, of the library, or of the other side of a comparison */
  show(path) {
    this.list = "";
    this.#present(path);
  }

  /** @param {string} path as for `show`, though a list may go on covering it */
  #present(path) {
    const text = this.#library.get(path);
    const isShown = path === this.path && text === this.#view.state.doc.toString();
    this.path = path;
    const state = this.#states.get(path) ?? (isShown ? this.#view.state : this.#state(path, text ?? "", EditorState.readOnly.of(true)));
    if (state !== this.#view.state) {
      this.#view.setState(state);
      this.#view.dispatch({ scrollIntoView: true });
    }
    const original = this.others?.find((file) => file.path === path)?.text ?? "";
    const revert = (/** @type {string} */ type, /** @type {(event: MouseEvent) => void} */ action) => {
      const made = button(say(`chunk-${type}`), () => {}, { name: type });
      made.addEventListener("click", action);
      return made;
    };
    const collapseUnchanged = { margin: 4, minSize: 8 };
    const merge = () => unifiedMergeView({ original, collapseUnchanged, mergeControls: !state.readOnly && revert });
    // Emptied first, or the merge view would keep its last original.
    this.#view.dispatch({ effects: comparison.reconfigure([]) });
    if (this.others && !this.isInLibrary) this.#view.dispatch({ effects: comparison.reconfigure(merge()) });
    this.dispatchEvent(new Event("files"));
  }

  /** @param {SourceFile[]} [others] */
  compare(others) {
    this.others = others;
    const paths = [this.path, ...this.#states.keys()].filter((path) => this.#states.has(path));
    const changed = paths.find((path) => this.differs(path));
    if (changed) this.show(changed);
    else this.#present(paths[0]);
  }

  /** @param {string} path whether it is not as on the other side of the comparison */
  differs(path) {
    const other = this.others?.find((file) => file.path === path);
    return this.others !== undefined && other?.text !== this.#states.get(path)?.doc.toString();
  }

  /** Those that are marked, where their lines are now. */
  get diagnostics() {
    return [...this.#marks.keys()].flatMap((diagnostic) => this.locate(diagnostic) ?? []);
  }

  /**
   * Marks them in place of the last.
   * @param {Diagnostic[]} found
   * @param {SourceFile[]} files as they were then
   */
  mark(found, files) {
    this.#marks = new Map(found.map((it) => [it, { path: it.file, text: textOf(files, it.file) }]));
    const { diagnostics } = this;
    for (const [path, state] of this.#states) {
      const own = diagnostics.filter(({ file }) => file === path);
      const severity = (/** @type {Diagnostic} */ { isWarning }) => (isWarning ? "warning" : "error");
      const marks = own.map((it) => ({ ...span(state, it), message: it.message, severity: /** @type {"warning" | "error"} */ (severity(it)) }));
      this.#apply(path, setDiagnostics(state, marks));
    }
    this.dispatchEvent(new Event("files"));
  }

  /**
   * Where a marked diagnostic's line is now, unless its file is in neither the draft nor the library.
   * @param {Diagnostic} diagnostic
   * @returns {Diagnostic | undefined}
   */
  locate(diagnostic) {
    const { path = "", text } = this.#marks.get(diagnostic) ?? {};
    const now = this.#states.get(path)?.doc.toString();
    // A compiler names the library's files as the package does.
    const file = diagnostic.file.replace(/^lib\//, "/game/lib/");
    if (text === undefined && this.#library.has(file)) return { ...diagnostic, file };
    if (text === undefined || now === undefined) return undefined;
    return { ...diagnostic, file: path, line: followLine(text, now, diagnostic.line) };
  }

  /** @param {Diagnostic} marked */
  goTo(marked) {
    const diagnostic = this.locate(marked);
    if (!diagnostic) return;
    this.show(diagnostic.file);
    const anchor = span(this.#view.state, diagnostic).from;
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.focus();
  }

  focus() {
    this.#view.focus();
  }

  /**
   * @param {string} path
   * @param {import("../vendor/codemirror.js").TransactionSpec} change
   */
  #apply(path, change) {
    const state = this.#states.get(path);
    if (state === this.#view.state) this.#view.dispatch(change);
    else if (state) this.#states.set(path, state.update(change).state);
  }

  /**
   * @param {string} path
   * @param {string} doc
   * @param {import("../vendor/codemirror.js").Extension} [more]
   */
  #state(path, doc, more = []) {
    return EditorState.create({ doc, extensions: [ofPath.of(extensions(this.#language, path)), comparison.of([]), more] });
  }
}

/**
 * Whether an edit takes out all the code of a line at once, as typing does not.
 * @param {import("../vendor/codemirror.js").Transaction} edit
 */
function cutsLine({ changes, startState: { doc } }) {
  let cuts = false;
  changes.iterChangedRanges((from, to) => {
    const lines = doc.sliceString(from, to).split("\n");
    const first = doc.lineAt(from).number;
    cuts ||= lines.some((part, at) => part.trim().length > 1 && part.trim() === doc.line(first + at).text.trim());
  });
  return cuts;
}

/**
 * The word that a diagnostic points at. At column 1, which also stands for none, the line's code.
 * @param {EditorState} state
 * @param {Diagnostic} diagnostic
 */
function span(state, { line: number, column }) {
  const line = state.doc.line(Math.max(1, Math.min(number, state.doc.lines)));
  if (column <= 1) return { from: line.to - line.text.trimStart().length, to: line.to };
  const from = line.from + [...line.text].slice(0, column - 1).join("").length;
  return { from, to: Math.max(state.wordAt(from)?.to ?? 0, Math.min(from + 1, line.to)) };
}
