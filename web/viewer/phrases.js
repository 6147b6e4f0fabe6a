// Translating sentences that were written in English, by recognising them. server/site/src/said.rs does the same.

/** A sentence may come after this many labels, such as `ValueError: `. */
const MOST_LABELS = 4;
const GAP = /\{(\w+)\}/g;

/**
 * What fills a pattern's gaps in a text, if that is all of the text. Each gap takes as little as it can.
 * @param {string[]} pattern its words, with each gap's name between two of them
 * @param {string} text
 */
function fit([start, ...rest], text) {
  if (!text.startsWith(start)) return undefined;
  /** @type {Map<string, string>} */
  const values = new Map();
  let at = start.length;
  for (let index = 0; index < rest.length; index += 2) {
    const words = rest[index + 1];
    const end = index + 2 < rest.length ? text.indexOf(words, at + 1) : text.length - words.length;
    if (end <= at || !text.startsWith(words, end)) return undefined;
    values.set(rest[index], text.slice(at, end));
    at = end + words.length;
  }
  return at === text.length ? values : undefined;
}

/**
 * Gives a function that translates a text's sentences, and leaves those that it does not know.
 * @param {[string, string][]} phrases each in English and then translated, with `{gaps}`
 */
export function phraseBook(phrases) {
  // The one with most words of its own is the likeliest.
  const words = (/** @type {string} */ english) => english.replace(GAP, "").length;
  const book = phrases
    .toSorted(([a], [b]) => words(b) - words(a))
    .map(([english, translation]) => ({ pattern: english.split(GAP), translation }));

  /**
   * @param {string} text
   * @param {boolean} isOuter a phrase may fill a gap, but no deeper
   * @returns {string | undefined}
   */
  function phrase(text, isOuter = true) {
    for (const { pattern, translation } of book) {
      const values = fit(pattern, text);
      if (!values) continue;
      return translation.replace(GAP, (gap, name) => {
        const value = values.get(name) ?? gap;
        return (isOuter && phrase(value, false)) || value;
      });
    }
    return undefined;
  }

  /** @param {string} text */
  function sentence(text) {
    const labels = text.split(": ", MOST_LABELS + 1);
    let at = 0;
    for (const label of labels) {
      const said = phrase(text.slice(at));
      if (said) return text.slice(0, at) + said;
      at += label.length + 2;
    }
    return text;
  }

  const line = (/** @type {string} */ text) => text.split(". ").map(sentence).join(". ");
  return (/** @type {string} */ text) => (book.length > 0 ? text.split("\n").map(line).join("\n") : text);
}
