// Reading the bot's data files.
/* global common */
/* exported filesIn, readJson */

const MOST_NAMED = 8;

/** The paths of the files under a folder. @param {string} folder With its last slash, or "". @returns {string[]} */
const filesIn = (folder) =>
  (native.list(folder || ".") ?? []).flatMap((name) =>
    native.size(folder + name) < 0 ? filesIn(`${folder}${name}/`) : folder + name,
  );

/** @param {string} path @returns {never} */
function missing(path) {
  /** @param {string} file */
  const nameOf = (file) => file.split(/[/\\]/).pop()?.toLowerCase();
  const data = filesIn("").filter((file) => !/\.m?js$/.test(file));
  const close = data.find((file) => nameOf(file) === nameOf(String(path)));
  const listed = [...data.slice(0, MOST_NAMED), ...(data.length > MOST_NAMED ? ["..."] : [])].join(", ");
  const advice = close
    ? `The bot has a file "${close}": open it by that path, with the same capitals`
    : `Put the file in the folder of the bot, and hand in the whole folder${listed && `. Its data files are ${listed}`}`;
  throw new Error(`there is no file "${path}". ${advice}`);
}

/** @param {string} path */
function readText(path) {
  const text = native.read(path, true) ?? missing(path);
  if (text.includes("\ufffd")) throw new Error(`"${path}" is not UTF-8. Save it as UTF-8, or use readBytes`);
  return text.startsWith("\ufeff") ? text.slice(1) : text;
}

/** @param {string} path */
function readJson(path) {
  const text = readText(path);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SyntaxError(`"${path}" is not JSON: ${Object(error).message}`, { cause: error });
  }
}

Object.assign(common, {
  readText,
  readBytes: (/** @type {string} */ path) => native.read(path, false) ?? missing(path),
  listFiles: (folder = ".") => native.list(folder) ?? missing(folder),
});
