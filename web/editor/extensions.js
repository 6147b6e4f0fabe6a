// How CodeMirror behaves in a file: its language, keys and aids.

import * as cm from "../vendor/codemirror.js";
import { look } from "./look.js";
import { help } from "./names.js";
import { say } from "./page.js";

/** Each syntax, with its files' extensions and the indent that its starter has. */
const SYNTAXES = [
  { files: /\.py$/i, syntax: cm.python, indent: 4 },
  { files: /\.(m?js|json)$/i, syntax: cm.javascript, indent: 2 },
  { files: /\.rs$/i, syntax: cm.rust, indent: 4 },
  { files: /\.([ch](c|h|pp|xx|\+\+)?|in[cl])$/i, syntax: cm.cpp, indent: 2 },
];

/** CodeMirror's own words, and the keys of ours. */
const PHRASES = {
  Find: "find",
  Replace: "find-replacement",
  next: "find-next",
  previous: "find-previous",
  all: "find-all",
  "match case": "find-case",
  regexp: "find-regexp",
  "by word": "find-word",
  replace: "find-replace",
  "replace all": "find-replace-all",
  close: "close",
  "Go to line": "go-to-line",
  go: "go",
  Completions: "completions",
  Diagnostics: "problems",
  "$ unchanged lines": "unchanged",
};
const phrases = Object.fromEntries(Object.entries(PHRASES).map(([theirs, key]) => [theirs, say(key, { count: "$" })]));

/**
 * In the middle of a line Tab types spaces, as in other editors; elsewhere it indents the lines.
 * @param {cm.EditorView} view
 */
function tab(view) {
  const { state } = view;
  const { empty, head } = state.selection.main;
  if (!empty || state.readOnly || !state.sliceDoc(state.doc.lineAt(head).from, head).trim()) return cm.indentMore(view);
  view.dispatch(state.replaceSelection(state.facet(cm.indentUnit)), { userEvent: "input" });
  return true;
}

/**
 * Left to replace a selection itself, Chromium tries an inline style, against the content security policy.
 * @param {InputEvent} event
 * @param {cm.EditorView} view
 */
function typeOver({ inputType, data: text, isComposing }, view) {
  const { state } = view;
  const { from, to } = state.selection.main;
  if (inputType !== "insertText" || !text || isComposing || from === to || state.readOnly) return false;
  const typed = () => state.update(state.replaceSelection(text), { userEvent: "input.type", scrollIntoView: true });
  if (!state.facet(cm.EditorView.inputHandler).some((handle) => handle(view, from, to, text, typed))) view.dispatch(typed());
  return true;
}

/**
 * After a name that is typed in full, Enter starts a new line instead of completing it to itself.
 * @param {cm.EditorView} view
 */
function dropIdleCompletion(view) {
  const { state } = view;
  const { head } = state.selection.main;
  const typed = state.sliceDoc(state.doc.lineAt(head).from, head).match(/\w*$/)?.[0];
  if (cm.selectedCompletion(state)?.label === typed) cm.closeCompletion(view);
  return false;
}

const common = [
  cm.Prec.highest(cm.keymap.of([{ key: "Enter", run: dropIdleCompletion }])),
  cm.EditorView.domEventHandlers({ beforeinput: typeOver }),
  cm.lintGutter(),
  cm.lineNumbers(),
  cm.highlightActiveLine(),
  cm.highlightActiveLineGutter(),
  cm.highlightSpecialChars(),
  cm.highlightSelectionMatches(),
  cm.drawSelection(),
  cm.history(),
  cm.indentOnInput(),
  cm.bracketMatching(),
  cm.closeBrackets(),
  cm.autocompletion({ icons: false }),
  cm.search({ top: true }),
  cm.EditorView.lineWrapping,
  cm.EditorView.scrollMargins.of(() => ({ bottom: 40 })),
  cm.EditorState.allowMultipleSelections.of(true),
  cm.EditorState.phrases.of(phrases),
  cm.keymap.of([
    // The page runs the draft on this key, which would otherwise insert a line too.
    { key: "Mod-Enter", run: () => true, shift: () => true },
    { key: "Ctrl-Enter", run: () => true },
    { key: "Tab", run: (view) => cm.acceptCompletion(view) || tab(view), shift: cm.indentLess },
    ...cm.closeBracketsKeymap,
    ...cm.defaultKeymap,
    ...cm.searchKeymap,
    ...cm.historyKeymap,
    ...cm.lintKeymap,
  ]),
  look,
];

/**
 * @param {string} language the draft's
 * @param {string} path
 * @returns {cm.Extension}
 */
export function extensions(language, path) {
  const known = SYNTAXES.find(({ files }) => files.test(path));
  return [
    common,
    known ? [known.syntax(), cm.indentUnit.of(" ".repeat(known.indent)), help(language)] : [],
    cm.EditorView.contentAttributes.of({ "aria-label": say("code-of", { name: path }), tabindex: "0" }),
  ];
}
