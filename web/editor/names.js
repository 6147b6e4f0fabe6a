// Completion and help for the SDK's names, which the server reads from the SDK itself, and for the library's.

import { EditorState, hoverTooltip, syntaxTree } from "../vendor/codemirror.js";
import { element, setup } from "./page.js";

/**
 * `owner` is the module or type that comes before the name, and is empty for none.
 * @typedef {{owner: string, name: string, signature: string, help: string}} Name
 */

/** @type {Map<string, Promise<Name[]>>} */
const loaded = new Map();

/** @type {Map<string, Name[]>} */
const inLibrary = new Map();

/**
 * @param {string} language
 * @param {Name[]} names
 */
export function setLibraryNames(language, names) {
  inLibrary.set(language, names);
}

/** @param {string} language */
async function load(language) {
  const names =
    loaded.get(language) ??
    fetch(`/editor/names/${setup.abi}/${language}`)
      .then((response) => response.json())
      .catch(() => (loaded.delete(language), []));
  loaded.set(language, names);
  return [...(await names), ...(inLibrary.get(language) ?? [])];
}

/**
 * The names that can be written at a place, going by what is before it.
 * @param {Name[]} names
 * @param {EditorState} state
 * @param {number} at where the name starts
 */
function inReach(names, state, at) {
  if (/Comment|String/.test(syntaxTree(state).resolveInner(at, 1).name)) return [];
  const [, before, joint] = state.sliceDoc(Math.max(0, at - 80), at).match(/(\w*)(\.|::|->)$/) ?? [];
  if (!joint) return names.filter(({ owner }) => !owner);
  const members = names.filter(({ owner }) => before && owner === before);
  if (members.length > 0 || joint === "::" || /^\d/.test(before)) return members;
  // The type of a value is not known here, so the fields and methods of all are offered.
  const modules = new Set(names.filter(({ signature }) => !signature).map(({ name }) => name));
  return names.filter(({ owner, name }) => owner && !modules.has(owner) && /^[a-z]/.test(name));
}

/** @param {Name} name */
function card({ name, signature, help }) {
  return element("div", { class: "help" }, element("code", {}, signature || name), help);
}

/** @param {string} language */
export function help(language) {
  /** @param {import("../vendor/codemirror.js").CompletionContext} context */
  async function complete(context) {
    const from = context.matchBefore(/\w*/)?.from ?? context.pos;
    const follows = context.matchBefore(/(\.|::|->)\w*/);
    if (from === context.pos && !follows && !context.explicit) return null;
    if (/Comment|String/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name)) return null;
    const names = inReach(await load(language), context.state, from);
    const distinct = [...new Map(names.reverse().map((name) => [name.name, name])).values()];
    const options = distinct.map((name) => ({ label: name.name, boost: 1, info: () => card(name) }));
    return { from, options, validFor: /^\w*$/ };
  }

  const hover = hoverTooltip(async ({ state }, at) => {
    const word = state.wordAt(at);
    if (!word) return null;
    const written = state.sliceDoc(word.from, word.to);
    const name = inReach(await load(language), state, word.from).find((it) => it.name === written);
    return name ? { pos: word.from, end: word.to, above: true, create: () => ({ dom: card(name) }) } : null;
  });
  const sources = [{ autocomplete: complete }];
  return [EditorState.languageData.of(() => sources), hover];
}
