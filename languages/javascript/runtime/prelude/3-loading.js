// From a bot's files to its `play`.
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

/** @param {Record<string, unknown>} exported @param {string} file */
function entryOf(exported, file) {
  const { play } = exported;
  const place = () => placeOf(file, /\b(function\s*\*?|const|let|var)\s+play\b/);
  if (typeof play === "function" && play.length > 0) {
    const advice = 'Write `export function play()`, and ask the "stallmanite" module about the game';
    throw new BadSource(`play must take no arguments. ${advice}`, ...place());
  }
  if (typeof play === "function" && play.constructor.name.includes("Generator")) {
    throw new BadSource("play must be a plain function, with no `*` or `yield`", ...place());
  }
  if (typeof play === "function") return play;
  if (play !== undefined) throw new BadSource(`play must be a function, not a ${typeof play}`, ...place());
  if (place()[1]) throw new BadSource("play is not exported by name. Write `export function play()`", ...place());
  const problem = "there is no function called play, which the referee calls once a turn";
  const functions = Object.keys(exported).filter((name) => typeof exported[name] === "function");
  const meant = functions.find((name) => /pla[yi]|main/i.test(name)) ?? functions[0];
  if (!meant || meant === "default") throw new BadSource(`${problem}. Write \`export function play()\``, file, 0);
  throw new BadSource(`${problem}. Should ${meant} be called play?`, ...placeOf(file, new RegExp(`export.*\\b${meant}\\b`)));
}
