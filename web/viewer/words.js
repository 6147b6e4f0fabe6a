import catalogue from "./catalogue.js";
import { phraseBook } from "./phrases.js";

/** @typedef {ReturnType<typeof wordsFor>} Words */
/** @typedef {{message: string, key?: ?string, parts?: Record<string, Cause>}} Cause */

/**
 * The viewer's text in the page's language, which is English unless it is French, and what stands for each seat.
 * @param {string} tag such as `fr-BE`
 * @param {{seatNames: string[], colours: string[]}} game
 */
export function wordsFor(tag, { seatNames, colours } = { seatNames: [], colours: [] }) {
  const language = /^fr\b/i.test(tag) ? "fr" : "en";
  const [cardinals, ordinals] = [new Intl.PluralRules(language), new Intl.PluralRules(language, { type: "ordinal" })];
  const number = new Intl.NumberFormat(language).format;

  /**
   * @param {string} key
   * @param {Record<string, string | number>} values for the message's variables
   * @param {string} category which of its plural forms
   * @returns {string | undefined}
   */
  function message(key, values = {}, category = "other") {
    const found = catalogue[language][key];
    const text = typeof found === "object" ? (found[category] ?? found.other) : found;
    return text?.replace(/\{(\w+)\}/g, (_, name) => `${values[name]}`);
  }

  /** @type {(key: string, values?: Record<string, string | number>, category?: string) => string} */
  const say = (key, values, category) => message(`viewer-${key}`, values, category) ?? key;
  /** @param {string} name */
  const seat = (name) => message(`seat-${name}`) ?? name.replace(/^./u, (first) => first.toUpperCase());
  // No two seats share an initial: those that would in this language go by their own names', or else by number.
  const initials = [seatNames.map(seat), seatNames]
    .map((names) => names.map(([first]) => first.toUpperCase()))
    .find((letters) => new Set(letters).size === letters.length);
  /** @type {(cause: Cause) => string} */
  const cause = ({ message: english, key, parts = {} }) =>
    message(`cause-${key}`, Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, cause(part)]))) ??
    english;
  const known = language === "en" ? [] : Object.keys(catalogue.en).filter((key) => key.startsWith("said-"));
  const said = phraseBook(known.map((key) => [`${catalogue.en[key]}`, `${catalogue[language][key]}`]));

  return {
    language,
    say,
    seat,
    cause,
    number,
    /** @type {(reason: string) => string} why a turn was lost */
    reason: (reason) => message(`reason-${reason}`) ?? reason,
    /** @type {(text: string) => string} for what the rules, the sandbox or a runtime say in English */
    translate: (text) => message(`phrase-${text.toLowerCase().replace(/[^a-z]+/g, "-")}`) ?? said(text),
    compact: new Intl.NumberFormat(language, { notation: "compact", maximumSignificantDigits: 3 }).format,
    /** @type {(key: string, count: number) => string} */
    count: (key, count) => say(key, { n: number(count) }, cardinals.select(count)),
    /** @type {(rank: number) => string} */
    ordinal: (rank) => say("rank", { rank }, ordinals.select(rank)),
    /** @type {(name: string) => string} */
    initial: (name) => initials?.[seatNames.indexOf(name)] ?? `${seatNames.indexOf(name) + 1}`,
    /** @type {(name: string) => string} */
    colour: (name) => colours[seatNames.indexOf(name)],
    /**
     * A drawing's symbols, each with its meaning.
     * @param {string} drawing
     */
    legend(drawing) {
      const rows = [];
      for (let row = 1; message(`legend-${drawing}-${row}`); row++) {
        rows.push(["", "-means"].map((end) => message(`legend-${drawing}-${row}${end}`) ?? ""));
      }
      return rows;
    },
  };
}
