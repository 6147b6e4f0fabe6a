// CodeMirror's colours. They are editor.css's variables, so they follow the page's theme.

import { EditorView, HighlightStyle, syntaxHighlighting, tags } from "../vendor/codemirror.js";

/**
 * @param {string} colour
 * @param {number} percent
 */
const tint = (colour, percent) => `color-mix(in srgb, var(--${colour}) ${percent}%, transparent)`;

const control = {
  padding: "1px 8px",
  border: "1px solid var(--line-strong)",
  borderRadius: "var(--radius)",
  background: "var(--surface)",
  color: "var(--ink)",
  font: "var(--text-xs) / 1.5 var(--font)",
};

const theme = EditorView.theme({
  "&": { height: "100%", backgroundColor: "var(--surface)", color: "var(--ink)", fontSize: "0.8125rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "1.5" },
  ".cm-content": { padding: "8px 0 30vh" },
  // The rest of a long line hangs to the right, so that it is not read as a statement of its own.
  ".cm-line": { paddingLeft: "calc(6px + 12ch)", textIndent: "-12ch" },
  ".cm-cursor": { borderLeft: "2px solid var(--accent-ink)" },
  ".cm-gutters": { border: "none", backgroundColor: "var(--surface)", color: "var(--muted)" },
  ".cm-activeLine, .cm-activeLineGutter": { backgroundColor: tint("ink", 5) },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: tint("accent", 30),
  },
  ".cm-selectionMatch, .cm-searchMatch": { backgroundColor: tint("yellow", 25) },
  ".cm-searchMatch-selected": { outline: "2px solid var(--accent-ink)", backgroundColor: "transparent" },
  "&.cm-focused .cm-matchingBracket": { backgroundColor: "transparent", outline: "1px solid var(--line-strong)" },
  // CodeMirror's own marks are `data:` images, which the content security policy forbids.
  ".cm-lintRange-error": { background: tint("bad", 14), textDecoration: "underline wavy var(--bad) 1px" },
  ".cm-lint-marker-error": { content: "normal", borderRadius: "50%", background: "var(--bad)", scale: "0.8" },
  ".cm-lintRange-warning": { background: tint("yellow", 18), textDecoration: "underline wavy var(--yellow) 1px" },
  ".cm-lint-marker-warning": { content: "normal", borderRadius: "2px", background: "var(--yellow)", scale: "0.7", rotate: "45deg" },
  ".cm-diagnostic": { font: "var(--text-s) / 1.4 var(--font-mono)" },
  ".cm-panels": { backgroundColor: "var(--paper)", color: "var(--ink)", fontFamily: "var(--font)" },
  ".cm-panels-top": { borderBottom: "1px solid var(--line)" },
  ".cm-button, .cm-textfield": control,
  ".cm-panel.cm-search [name=close]": { color: "var(--ink)" },
  ".cm-tooltip": {
    maxWidth: "36rem",
    border: "1px solid var(--line-strong)",
    borderRadius: "var(--radius)",
    backgroundColor: "var(--paper)",
    boxShadow: "0 4px 14px rgb(0 0 0 / 20%)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--font-mono)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "2px 8px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent)", color: "var(--on-accent)" },
  ".cm-completionDetail": { fontStyle: "normal", opacity: "0.8" },
  ".cm-tooltip.cm-completionInfo": { padding: "0" },
  ".help": { padding: "6px 10px", whiteSpace: "normal", font: "var(--text-s) / 1.4 var(--font)" },
  ".help code": { display: "block", marginBottom: "2px", fontFamily: "var(--font-mono)", fontWeight: "600" },
  "&.cm-merge-b .cm-changedLine": { backgroundColor: tint("good", 14) },
  "&.cm-merge-b .cm-changedText": { background: tint("good", 22) },
  ".cm-deletedChunk": { backgroundColor: tint("bad", 12) },
  "&.cm-merge-b .cm-deletedChunk .cm-deletedText": { background: tint("bad", 22) },
  ".cm-deletedChunk .cm-chunkButtons": { position: "static", float: "right" },
  ".cm-deletedChunk .cm-chunkButtons button[name]": { ...control, padding: "0 8px" },
  ".cm-deletedChunk .cm-chunkButtons button[name=accept]": { display: "none" },
  ".cm-collapsedLines": { background: "var(--sunken)", color: "var(--muted)" },
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.processingInstruction], color: "var(--code-keyword)" },
  { tag: [tags.string, tags.character, tags.regexp], color: "var(--code-string)" },
  { tag: [tags.number, tags.bool, tags.null, tags.escape], color: "var(--accent-ink)" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: "var(--code-function)" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.macroName], color: "var(--code-function)" },
  { tag: [tags.typeName, tags.className, tags.namespace], color: "var(--code-type)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

export const look = [theme, syntaxHighlighting(colours)];
