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
import { extensions } from "./extensions.js";
import { button, say } from "./page.js";

/** @typedef {import("./page.js").SourceFile} SourceFile */
/** @typedef {{file: string, line: number, column: number, message: string}} Diagnostic */

/** On changes that the draft already has. */
const known = Annotation.define();
const comparison = new Compartment();

/** It fires `files` when the list of files, their marks or the one on show has changed. */
export class Code extends EventTarget {
  /** The file on show. */
  path = "";
  /** @type {Diagnostic[]} */
  diagnostics = [];
  /** @type {SourceFile[] | undefined} what the files are being compared with */
  others;
  /** @type {Map<string, EditorState>} */
  #states = new Map();
  #language = "";
  #edited;
  #view;

  /**
   * @param {HTMLElement} host
   * @param {(files: SourceFile[]) => void} edited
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
        if (transactions.some((it) => it.docChanged && !it.annotation(known))) edited(this.files);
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
    [this.#language, this.diagnostics, this.others] = [language, [], undefined];
    this.#states = new Map(files.map(({ path, text }) => [path, this.#state(path, text)]));
    this.show(files[0].path);
  }

  /**
   * Takes up the draft's files, as an edit that keeps the cursor's place and can be undone.
   * @param {SourceFile[]} files
   */
  update(files) {
    for (const { path, text } of files) {
      const old = this.#states.get(path)?.doc.toString();
      if (old === undefined || old === text) continue;
      const changes = diff(old, text, { timeout: 200 }).map(({ fromA, toA, fromB, toB }) => {
        return { from: fromA, to: toA, insert: text.slice(fromB, toB) };
      });
      this.#apply(path, { changes, annotations: [known.of(true), isolateHistory.of("full")] });
    }
    this.#states = new Map(files.map(({ path, text }) => [path, this.#states.get(path) ?? this.#state(path, text)]));
    this.show(this.#states.has(this.path) ? this.path : files[0].path);
  }

  /**
   * Adds, renames or removes files.
   * @param {SourceFile[]} files
   */
  rearrange(files) {
    this.update(files);
    this.#edited(files);
  }

  /** @param {string} path one of the files, or one that only the other side of a comparison has */
  show(path) {
    this.path = path;
    const state = this.#states.get(path) ?? this.#state(path, "", EditorState.readOnly.of(true));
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
    if (this.others) this.#view.dispatch({ effects: comparison.reconfigure(merge()) });
    this.dispatchEvent(new Event("files"));
  }

  /** @param {SourceFile[]} [others] */
  compare(others) {
    this.others = others;
    const paths = [this.path, ...this.#states.keys()].filter((path) => this.#states.has(path));
    this.show(paths.find((path) => this.differs(path)) ?? paths[0]);
  }

  /** @param {string} path whether it is not as on the other side of the comparison */
  differs(path) {
    const other = this.others?.find((file) => file.path === path);
    return this.others !== undefined && other?.text !== this.#states.get(path)?.doc.toString();
  }

  /** @param {Diagnostic[]} diagnostics marked in place of the last */
  mark(diagnostics) {
    this.diagnostics = diagnostics;
    for (const [path, state] of this.#states) {
      const own = diagnostics.filter(({ file }) => file === path);
      const marks = own.map((it) => ({ ...span(state, it), message: it.message, severity: /** @type {const} */ ("error") }));
      this.#apply(path, setDiagnostics(state, marks));
    }
    this.dispatchEvent(new Event("files"));
  }

  /** @param {Diagnostic} diagnostic */
  goTo(diagnostic) {
    if (!this.#states.has(diagnostic.file)) return;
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
    return EditorState.create({ doc, extensions: [extensions(this.#language, path), comparison.of([]), more] });
  }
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
