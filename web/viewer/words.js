import english from "./words/en.js";
import french from "./words/fr.js";
import frenchRules from "./words/fr-rules.js";

/** Three powers start with A in French, so these two keep their English initials, as players write them. */
const AMBIGUOUS = ["england", "germany"];

/** @typedef {ReturnType<typeof wordsFor>} Words */

/**
 * The viewer's text in the page's language, which is English unless it is French.
 * @param {string} tag such as `fr-BE`
 */
export function wordsFor(tag) {
  const language = /^fr\b/i.test(tag) ? "fr" : "en";
  /** @type {Record<string, string>} */
  const phrases = language === "fr" ? french : english;
  const [cardinals, ordinals] = [new Intl.PluralRules(language), new Intl.PluralRules(language, { type: "ordinal" })];
  const number = new Intl.NumberFormat(language).format;

  /**
   * @param {string} key
   * @param {Record<string, string | number>} values for the `{names}` in the phrase
   */
  const say = (key, values = {}) => (phrases[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => `${values[name]}`);

  return {
    say,
    number,
    /** @type {(text: string) => string} for what the rules say in English: provinces, and why orders fail */
    translate: (text) => (language === "fr" && frenchRules[text]) || text,
    compact: new Intl.NumberFormat(language, { notation: "compact", maximumSignificantDigits: 3 }).format,
    /** @type {(key: string, count: number) => string} */
    count: (key, count) =>
      say(`${key}.${cardinals.select(count) === "one" ? "one" : "other"}`, { count: number(count) }),
    /** @type {(rank: number) => string} */
    ordinal: (rank) => say(`rank.${ordinals.select(rank)}`, { rank }),
    /** @type {(seat: string) => string} */
    initial: (seat) => (AMBIGUOUS.includes(seat) ? seat : say(seat))[0].toUpperCase(),
  };
}
