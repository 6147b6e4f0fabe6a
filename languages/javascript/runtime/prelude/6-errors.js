// Says what ended a turn, in the bot's own files and lines.
/* global BadSource, ES_MODULE, games, inspect, placeOf */
/* exported explain */

const FRAME = /^ {4}at (?:(.*?) \((.*):(\d+):(\d+)\)|(.*):(\d+):(\d+))$/;

/**
 * The fields of a report, as shared/script.h has them.
 * @param {unknown} thrown
 * @param {unknown} backtrace Where it was thrown, for what is no `Error`.
 * @param {string} game
 */
function explain(thrown, backtrace, game) {
  if (thrown instanceof BadSource) return [thrown.message, "", "", thrown.file, thrown.line, 0];
  const isError = thrown instanceof Error;
  let headline = isError ? String(thrown) : `Uncaught ${inspect(thrown)}`;
  const paths = native.paths();

  // QuickJS gives no place for a name that a module does not export.
  const [, name, from] = /^SyntaxError: Could not find export '(.*)' in module '(.*)'$/.exec(headline) ?? [];
  if (name) {
    if (from === "stallmanite" && name in games) headline = `this is a ${name} bot, and the game here is ${game.split("/")[1]}`;
    const pattern = new RegExp(name === "default" ? "^import\\s+\\w" : `\\b${name}\\b(?=[^;]*\\bfrom\\b)`, "m");
    const places = paths.filter((path) => path !== from).map((path) => placeOf(path, pattern));
    return [headline, "", "", ...(places.find(([, line]) => line) ?? [paths[0], 0]), 0];
  }
  if (/^ReferenceError: (require|module|exports) is not defined$/.test(headline)) {
    headline += `. ${ES_MODULE}`;
  }

  const lines = [headline];
  const frames = [];
  for (const line of String((isError && thrown.stack) || backtrace).split("\n")) {
    const [, called = "", ...rest] = FRAME.exec(line) ?? [];
    const place = rest.filter(Boolean);
    if (!paths.includes(place[0])) continue;
    lines.push(line);
    frames.push(called, ...place);
  }
  return [headline, lines.join("\n"), ...frames];
}
