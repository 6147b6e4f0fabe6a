//! What journals, runtimes and starters say in English, in the visitor's language.
//!
//! Released runtimes and stored journals have no keys, so their sentences are recognised: the
//! English of each `said-` message is the pattern. web/viewer/phrases.js does the same.

use std::cmp::Reverse;
use std::sync::LazyLock;

use stallmanite_referee::Description;

use crate::language::Language;

const SAID: &str = include_str!("../../../web/locales/en/said.ftl");
const STARTERS: &str = include_str!("../../../web/locales/en/starters.ftl");
/// A sentence may come after this many labels, such as `ValueError: `.
const MOST_LABELS: usize = 4;

struct Pattern {
    key: &'static str,
    start: &'static str,
    /// Each gap's name, and the words after it.
    gaps: Vec<(&'static str, &'static str)>,
}

/// The one with most words of its own is the likeliest, and comes first.
static PATTERNS: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    let read = |(key, text): (&'static str, &'static str)| {
        let mut pieces = text.split("{ $");
        let start = pieces.next().unwrap_or_default();
        Pattern { key, start, gaps: pieces.filter_map(|piece| piece.split_once(" }")).collect() }
    };
    let mut all: Vec<_> = messages(SAID).map(read).collect();
    all.sort_by_key(|it| {
        Reverse(it.start.len() + it.gaps.iter().map(|(_, words)| words.len()).sum::<usize>())
    });
    all
});

fn messages(file: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    file.lines().filter_map(|line| line.split_once(" = "))
}

impl Pattern {
    /// What fills its gaps, if it is all of the text. Each gap takes as little as it can.
    fn fit<'a>(&self, text: &'a str) -> Option<Vec<(&'static str, &'a str)>> {
        let (mut rest, mut values) = (text.strip_prefix(self.start)?, Vec::new());
        for &(name, words) in &self.gaps {
            let is_last = values.len() + 1 == self.gaps.len();
            let (value, after) =
                if is_last { (rest.strip_suffix(words)?, "") } else { rest.split_once(words)? };
            values.push((name, Some(value).filter(|value| !value.is_empty())?));
            rest = after;
        }
        rest.is_empty().then_some(values)
    }
}

impl Language {
    /// A text, with each of the sentences that are known in this language.
    pub fn said(self, text: &str) -> String {
        let sentence = |text: &str| {
            let labels = text.match_indices(": ").map(|(at, _)| at + 2).take(MOST_LABELS);
            let after = |at| Some(text[..at].to_owned() + &self.phrase(&text[at..], true)?);
            [0].into_iter().chain(labels).find_map(after).unwrap_or_else(|| text.to_owned())
        };
        let line = |text: &str| text.split(". ").map(sentence).collect::<Vec<_>>().join(". ");
        text.split('\n').map(line).collect::<Vec<_>>().join("\n")
    }

    /// A phrase may fill a gap of an outer one, but no deeper.
    fn phrase(self, text: &str, is_outer: bool) -> Option<String> {
        let (key, values) = PATTERNS.iter().find_map(|it| Some((it.key, it.fit(text)?)))?;
        let filled = values.into_iter().fold(self.message(key), |message, (name, value)| {
            let inner = is_outer.then(|| self.phrase(value, false)).flatten();
            message.with(name, inner.as_deref().unwrap_or(value))
        });
        filled.text()
    }

    /// The code of one of a game's starters, with its comments in this language.
    pub fn starter(self, game: &Description, code: &str) -> String {
        let own = game.manifest().into_iter().flat_map(|it| it.phrases(self.tag()));
        let own = own.filter(|(english, _)| english.ends_with('.'));
        let own = own.map(|(english, translated)| (english, translated.to_owned()));
        let common =
            messages(STARTERS).map(|(key, english)| (english, self.message(key).to_string()));
        own.chain(common)
            .fold(code.to_owned(), |code, (english, translated)| code.replace(english, &translated))
    }
}

#[cfg(test)]
mod tests {
    use stallmanite_kit::{Starter, games};
    use stallmanite_referee::{Compiler, Referee, Registry};

    use super::*;
    use crate::language::Language::{English, French};

    #[test]
    fn each_pattern_is_recognised_as_itself_after_a_label() {
        for (key, english) in messages(SAID) {
            let pattern = PATTERNS.iter().find(|it| it.key == key).unwrap();
            let filled = |language: Language| {
                let gaps = pattern.gaps.iter();
                gaps.fold(language.message(key), |it, (name, _)| it.with(name, "é{ $x }"))
            };
            let text = |language| format!("  code\nError: {}. Unknown", filled(language));
            assert_eq!(French.said(&text(English)), text(French), "{english}");
            assert_eq!(English.said(&text(English)), text(English));
        }
    }

    #[test]
    fn every_comment_of_every_starter_is_translated_and_its_code_is_not() {
        let referee =
            Referee::new(None, Compiler::InProcess, stallmanite_languages::runtime).unwrap();
        let examples = games::examples().iter().map(|it| referee.describe(it).unwrap());
        let all: Vec<_> = Registry::built_in().games().iter().cloned().chain(examples).collect();
        let mut comments = 0;
        for game in &all {
            for language in Starter::languages(game.abi()) {
                let starter = Starter::for_game(game, game.name(), language, "my-bot").unwrap();
                let (_, code) = starter.files().iter().find(|it| it.0 == starter.code()).unwrap();
                let english = String::from_utf8_lossy(code);
                let french = French.starter(game, &english);
                assert_eq!(english.lines().count(), french.lines().count());
                for (english, french) in english.lines().zip(french.lines()) {
                    let is_prose = english.trim_end_matches(['"', '*', '/', ' ']).ends_with('.');
                    assert_eq!(english != french, is_prose, "{game} in {language}: {english}");
                    comments += usize::from(is_prose);
                }
            }
        }
        assert!(comments > 60, "{comments}");
    }
}
