// From a bot's files to its `play`.
/* global botTurn, rulesTurn */
/* exported BadSource, entryOf, placeOf, resolve */

/** A mistake that no running code made, so it brings its own place. */
class BadSource extends Error {
  /** @param {string} message @param {string} file @param {number} line */
  constructor(message, file, line) {
    super(message);
    this.file = file;
    this.line = line;
  }
}

/** A file and its first line that matches, or 0. @param {string} file @param {RegExp} pattern @returns {[string, number]} */
function placeOf(file, pattern) {
  const source = native.source(file);
  const at = source.search(pattern);
  return [file, at < 0 ? 0 : source.slice(0, at + 1).split("\n").length];
}

/** The path of the file that an import names. @param {string} importer @param {string} name */
function resolve(importer, name) {
  if (name === "stallmanite") return name;
  const parts = importer.split("/").slice(0, -1);
  for (const part of name.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  const paths = native.paths();
  const path = name.startsWith(".") && [parts.join("/"), `${parts.join("/")}.js`].find((p) => paths.includes(p));
  if (path) return path;
  const others = paths.filter((other) => other !== importer).map((other) => `"./${other}"`);
  const own = others.length ? others.join(", ") : 'such as "./search.js"';
  throw new BadSource(
    `cannot find the module "${name}". A bot can import "stallmanite" and its own files, ${own}`,
    // @ts-expect-error RegExp.escape is newer than the type checker's library.
    ...placeOf(importer, new RegExp(`["']${RegExp.escape(name)}["']`)),
  );
}

/** What the referee calls once a turn. @param {Record<string, unknown>} exported @param {string} file @param {string} game */
function entryOf(exported, file, game) {
  if (game.startsWith("rules/")) return rulesTurn(rulesOf(exported, file));
  return game.startsWith("json/") ? botTurn(playOf(exported, file, "view")) : playOf(exported, file, "");
}

/** @param {Record<string, unknown>} exported @param {string} file */
function rulesOf({ Game }, file) {
  const place = placeOf(file, /\bclass\s+Game\b/);
  if (typeof Game !== "function") throw new BadSource("there are no rules here. Write `export class Game`", ...place);
  const missing = ["toMove", "view", "step", "scores", "draw"].find((name) => !Game.prototype?.[name]);
  if (missing) throw new BadSource(`the class Game has no method called ${missing}`, ...place);
  return Game;
}

/** @param {Record<string, unknown>} exported @param {string} file @param {string} parameter */
function playOf(exported, file, parameter) {
  const written = `Write \`export function play(${parameter})\``;
  const { play } = exported;
  const place = () => placeOf(file, /\b(function\s*\*?|const|let|var)\s+play\b/);
  if (typeof play === "function" && parameter && play.length > 1) {
    throw new BadSource(`play must take one argument, the view. ${written}, and return your action`, ...place());
  }
  if (typeof play === "function" && !parameter && play.length > 0) {
    const advice = `${written}, and ask the "stallmanite" module about the game`;
    throw new BadSource(`play must take no arguments. ${advice}`, ...place());
  }
  if (typeof play === "function" && play.constructor.name.includes("Generator")) {
    throw new BadSource("play must be a plain function, with no `*` or `yield`", ...place());
  }
  if (typeof play === "function") return play;
  if (play !== undefined) throw new BadSource(`play must be a function, not a ${typeof play}`, ...place());
  if (place()[1]) throw new BadSource(`play is not exported by name. ${written}`, ...place());
  const problem = "there is no function called play, which the referee calls once a turn";
  const functions = Object.keys(exported).filter((name) => typeof exported[name] === "function");
  const meant = functions.find((name) => /pla[yi]|main/i.test(name)) ?? functions[0];
  if (!meant || meant === "default") throw new BadSource(`${problem}. ${written}`, file, 0);
  throw new BadSource(`${problem}. Should ${meant} be called play?`, ...placeOf(file, new RegExp(`export.*\\b${meant}\\b`)));
}
