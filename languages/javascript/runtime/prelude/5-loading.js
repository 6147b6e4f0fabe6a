// From a bot's files to its `play`.
/* global botTurn, filesIn, rulesTurn */
/* exported BadSource, entryOf, ES_MODULE, placeOf, resolve, warnings */

const ES_MODULE = "A bot is an ES module: use `import` and `export`";
const MOST_WARNINGS = 20;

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
  const source = native.read(file, true) ?? "";
  return [file, lineAt(source, source.search(pattern))];
}

/** @param {string} source @param {number} at */
const lineAt = (source, at) => (at < 0 ? 0 : source.slice(0, at + 1).split("\n").length);

/** The paths that an import may mean. @param {string} importer @param {string} name */
function candidates(importer, name) {
  // A bare name is of the game's library, which the rules have in their own folder.
  if (!name.startsWith(".")) return ["/game/lib/", "/game/", "lib/"].map((folder) => folder + name);
  const parts = importer.split("/").slice(0, -1);
  for (const part of name.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  const path = parts.join("/");
  return path.startsWith("/") ? [path] : [path, `/game/${path}`, `/game/lib/${path}`];
}

/** What to do about an import that names nothing. @param {string} importer @param {string} name */
function insteadOf(importer, name) {
  if (/^(node:)?(fs|path|url)\b/.test(name)) return 'To read a file, use readText or readBytes from "stallmanite"';
  if (/tensorflow|brain\.js|onnx|synaptic|ml5/.test(name)) return "Train on your own computer, and import the weights as JSON";
  const others = filesIn("").filter((other) => other !== importer && /\.m?js$/.test(other));
  const own = others.length ? others.slice(0, 20).map((other) => `"./${other}"`).join(", ") : 'such as "./search.js"';
  return `A bot can import "stallmanite" and its own files, ${own}`;
}

/** The path of the file that an import names. @param {string} importer @param {string} name */
function resolve(importer, name) {
  if (name === "stallmanite") return name;
  const path = candidates(importer, name)
    .flatMap((stem) => [stem, `${stem}.js`, `${stem}.mjs`])
    .find((file) => native.size(file) >= 0);
  if (path && /\.(m?js|json)$/i.test(path)) return path;
  const problem = path
    ? `"${name}" is neither JavaScript nor JSON. ${insteadOf(importer, "fs")}`
    : `cannot find the module "${name}". ${insteadOf(importer, name)}`;
  // @ts-expect-error RegExp.escape is newer than the type checker's library.
  throw new BadSource(problem, ...placeOf(importer, new RegExp(`["']${RegExp.escape(name)}["']`)));
}

/** The imports that would fail later in a game: a message, a file and a line for each. */
function warnings() {
  // It passes over comments and strings, to the calls outside them.
  const CALL = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'|(?<![.\w$])(require|import)\s*\(\s*(?:["'](.*?)["']\s*\))?/g;
  const found = [];
  for (const file of native.paths().filter((path) => !path.startsWith("/"))) {
    const source = native.read(file, true) ?? "";
    if (!source.includes("require") && !/import\s*\(/.test(source)) continue;
    const hasOwn = /\b(function|const|let|var)\s+require\b/.test(source);
    for (const { 1: call, 2: name, index } of source.matchAll(CALL)) {
      try {
        if (call === "import" && name) resolve(file, name);
        if (call === "require" && !hasOwn) throw new Error(`require will fail when this line runs. ${ES_MODULE}`);
      } catch (error) {
        if (found.push([Object(error).message, file, lineAt(source, index)]) === MOST_WARNINGS) return found.flat();
      }
    }
  }
  return found.flat();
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
