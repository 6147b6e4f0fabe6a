// What has changed between two states of a draft, line by line. Nothing here touches the page.

import { diff } from "../vendor/codemirror.js";

/** @typedef {import("./page.js").BotFile} BotFile */

/** @param {BotFile[]} files */
export const textsIn = (files) => files.filter((file) => "text" in file);

/** @param {BotFile[]} files */
export const dataIn = (files) => files.filter((file) => "sha256" in file);

/**
 * A list of files as the server takes it.
 * @param {BotFile[]} files
 */
export function parted(files) {
  return { files: textsIn(files), data: dataIn(files) };
}

/**
 * Something that the server gave, with its `data` among its `files`.
 * @param {any} stored
 */
export function joined({ data, ...stored }) {
  return { ...stored, files: [...stored.files, ...data] };
}

/** @param {BotFile} file */
const content = (file) => ("text" in file ? file.text : file.sha256);

/**
 * @param {BotFile[] | undefined} a
 * @param {BotFile[] | undefined} b
 */
export function same(a, b) {
  return a?.length === b?.length && !a?.some((file, at) => file.path !== b?.[at].path || content(file) !== content(b[at]));
}

/**
 * @param {BotFile[]} files
 * @param {string} path
 */
export function textOf(files, path) {
  const file = files.find((file) => file.path === path);
  return file && "text" in file ? file.text : undefined;
}

/**
 * A file's text, or a data file's digest.
 * @param {BotFile[]} files
 * @param {string} path
 */
export function contentOf(files, path) {
  const file = files.find((file) => file.path === path);
  return file && content(file);
}

/**
 * Whether two files could not lie side by side on every system.
 * @param {string} a
 * @param {string} b
 */
export function clashes(a, b) {
  const [first, second] = [`${a}/`.toLowerCase(), `${b}/`.toLowerCase()];
  return first.startsWith(second) || second.startsWith(first);
}

/**
 * The runs of lines in `a` that `b` has replaced.
 * @param {string[]} a
 * @param {string[]} b
 */
function hunks(a, b) {
  // The library compares characters, so each distinct line stands as one, below the surrogates.
  const distinct = [...new Set([...a, ...b])];
  if (distinct.length > 0xd800) return [{ fromA: 0, toA: a.length, fromB: 0, toB: b.length }];
  const letters = new Map(distinct.map((line, at) => [line, String.fromCharCode(at)]));
  const [first, second] = [a, b].map((lines) => lines.map((line) => letters.get(line)).join(""));
  return diff(first, second, { timeout: 200 });
}

/**
 * Where a line of `before` is in `now`. If it was itself edited, that is the line most like it.
 * @param {string} before
 * @param {string} now
 * @param {number} line from 1
 */
export function followLine(before, now, line) {
  if (before === now) return line;
  const [a, b] = [before.split("\n"), now.split("\n")];
  const at = line - 1;
  const isAlone = (/** @type {string[]} */ lines) => lines.filter((other) => other === a[at]).length === 1;
  if (isAlone(a) && isAlone(b)) return b.indexOf(a[at]) + 1;
  const hunk = hunks(a, b).findLast(({ fromA }) => fromA <= at);
  if (!hunk || at >= hunk.toA) return line + (hunk ? hunk.toB - hunk.toA : 0);
  const scores = b.slice(hunk.fromB, hunk.toB).map((other) => likeness(a[at].trim(), other.trim()));
  const best = scores.reduce((found, score, index) => (score > scores[found] ? index : found), 0);
  return Math.min(hunk.fromB + best + 1, b.length);
}

/**
 * How many characters two lines share at their ends.
 * @param {string} a
 * @param {string} b
 */
function likeness(a, b) {
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a.at(-1 - end) === b.at(-1 - end)) end++;
  return start + end;
}

/**
 * Whether `before` has a line that none of `others` has.
 * @param {BotFile[]} before
 * @param {BotFile[]} others
 */
export function losesLines(before, others) {
  const lines = (/** @type {BotFile[]} */ files) => files.flatMap((file) => content(file).split("\n").map((line) => line.trim()));
  const left = new Set(["", ...lines(others)]);
  return lines(before).some((line) => !left.has(line));
}

/**
 * Applies to `base` the changes of both sides. Where they meet, the new lines of both are kept.
 * @param {string} base
 * @param {string[]} sides
 */
function merge(base, ...sides) {
  const lines = base.split("\n");
  const stays = lines.map(() => true);
  /** @type {Map<number, string[]>} the passages that go before each line */
  const added = new Map();
  for (const side of sides.map((text) => text.split("\n"))) {
    for (const { fromA, toA, fromB, toB } of hunks(lines, side)) {
      stays.fill(false, fromA, toA);
      if (toB === fromB) continue;
      const [passage, others] = [side.slice(fromB, toB).join("\n"), added.get(fromA) ?? []];
      // What was put above a line stays above what replaces that line.
      added.set(fromA, toA === fromA ? [passage, ...others] : [...others, passage]);
    }
  }
  const before = (/** @type {number} */ at) => [...new Set(added.get(at))];
  return [...lines.flatMap((line, at) => (stays[at] ? [...before(at), line] : before(at))), ...before(lines.length)].join("\n");
}

/**
 * Undoes the step from `before` to `after`, and keeps all that has been written since.
 * @param {BotFile[]} before
 * @param {BotFile[]} after
 * @param {BotFile[]} now
 * @returns {BotFile[]}
 */
export function takeBack(before, after, now) {
  /** @type {BotFile[]} */
  const files = [];
  for (const file of now) {
    const { path } = file;
    const [was, put] = [textOf(before, path), textOf(after, path)];
    const earlier = before.find((other) => other.path === path);
    if (was !== undefined && put !== undefined && "text" in file) files.push({ path, text: merge(put, was, file.text) });
    else if (contentOf(after, path) !== content(file)) files.push(file);
    else if (earlier) files.push(earlier);
  }
  for (const file of before) {
    const { path } = file;
    const put = contentOf(after, path);
    const isThere = put === undefined ? contentOf(files, path) === content(file) : put === content(file) || contentOf(now, path) !== undefined;
    if (!isThere) files.push({ ...file, path: freePath(path, files) });
  }
  // The bot starts in the first file.
  const main = before[0].path === after[0].path ? now[0].path : before[0].path;
  const order = [main, ...[...before, ...files].map(({ path }) => path)];
  const places = new Map(order.map((path, at) => /** @type {const} */ ([path, at])).reverse());
  const place = (/** @type {BotFile} */ { path }) => places.get(path) ?? 0;
  return textsIn(files).length > 0 ? files.sort((a, b) => place(a) - place(b)) : before;
}

/**
 * The path, with a number if one of the files has it.
 * @param {string} path
 * @param {BotFile[]} files
 */
export function freePath(path, files) {
  const taken = new Set(files.map((file) => file.path.toLowerCase()));
  let free = path;
  for (let number = 2; taken.has(free.toLowerCase()); number++) free = path.replace(/(\.\w+)?$/, `_${number}$1`);
  return free;
}
