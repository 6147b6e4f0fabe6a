// Turns a package's bot, or its rules, into a function that the referee calls once a turn.
/* global games */
/* exported botTurn, rulesTurn */

const host = games.exchange;
delete games.exchange;
const { parse, stringify } = JSON;

class NotJson extends Error {
  /** @param {string} source The function that gave it. @param {string} message */
  constructor(source, message) {
    super(message);
    this.source = source;
  }
}

/** Refuses what `JSON.stringify` would silently change. @param {string} _key @param {unknown} value */
function strictly(_key, value) {
  if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`it holds ${value}`);
  const isPlain = typeof value === "object" ? !value || !(Symbol.toStringTag in value) : typeof value !== "function";
  if (isPlain && typeof value !== "symbol") return value;
  const kinds = "null, booleans, numbers, strings, arrays and plain objects";
  throw new TypeError(`it holds a ${Object(value).constructor?.name}, and JSON has only ${kinds}`);
}

/** @param {string} source @param {unknown} value @param {boolean} isStrict It is several times as slow. */
function encode(source, value, isStrict) {
  let text;
  try {
    text = stringify(value, isStrict ? strictly : undefined);
  } catch (error) {
    throw new NotJson(source, error instanceof Error ? error.message : "it threw");
  }
  if (text === undefined) throw new NotJson(source, `it is ${value === undefined ? "undefined" : `a ${typeof value}`}`);
  // Cutting a stranger's text short can leave half a character, which nothing else reads.
  return text.includes("\\ud") ? text.replace(/\\\\|\\ud[89a-f]../g, (it) => (it.length > 2 ? "\\ufffd" : it)) : text;
}

/** @param {Function} play */
const botTurn = (play) => () => {
  const action = play(parse(host.view())) ?? null;
  try {
    host.act(encode("play", action, typeof action !== "string"));
  } catch (error) {
    if (!(error instanceof NotJson)) throw error;
    host.badCall(`what play returns is not JSON: ${error.message}`);
  }
};

/** A set or an iterator will do for an array. @param {any} value */
const listed = (value) => (typeof value === "object" && value?.[Symbol.iterator] ? [...value] : value);

/** Answers the requests of docs/json-abi.md. The referee checks what comes back. @param {any} Game */
function rulesTurn(Game) {
  /** @type {any} */
  let game;
  let [count, isStrict] = [0, false];
  const scores = () => `,"scores":${encode("scores", listed(game.scores()), true)}`;
  /** @param {unknown} seat */
  const isSeat = (seat) => typeof seat === "number" && Number.isInteger(seat) && seat >= 0 && seat < count;

  /** @param {{ start?: { seats: number, settings: object, strict: boolean }, step?: object }} request */
  function answer({ start, step }) {
    if (start) {
      [count, isStrict] = [start.seats, start.strict];
      game = new Game(count, start.settings);
    } else if (!step) {
      return `{"shapes":${encode("draw", listed(game.draw()), false)}${scores()}}`;
    }
    const remarks = (step && game.step(step)) ?? null;
    const seats = listed(game.toMove() ?? []);
    const said = encode("step", remarks instanceof Map ? Object.fromEntries(remarks) : remarks, false);
    const reply = `{"to_move":${encode("toMove", seats, false)},"remarks":${said}`;
    if (!Array.isArray(seats) || !seats.every(isSeat)) return `${reply}}`;
    if (seats.length === 0) return `${reply}${scores()}}`;
    return `${reply},"views":[${seats.map((seat) => encode("view", game.view(seat), isStrict))}]}`;
  }

  return () => {
    try {
      host.reply(answer(parse(host.request())));
    } catch (error) {
      if (!(error instanceof NotJson)) throw error;
      host.reply(stringify({ fault: [error.source, error.message] }));
    }
  };
}
