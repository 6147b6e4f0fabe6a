//! English and French: choosing one, its messages, and how it writes numbers.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use axum::http::HeaderMap;
use fluent_templates::fluent_bundle::FluentValue;
use fluent_templates::{Loader, langid, static_loader};
use stallmanite_cause::Cause;
use stallmanite_viewer::preferred_language;

use crate::cookies::Cookie;

static_loader! {
    static MESSAGES = {
        locales: "../../web/locales",
        fallback_language: "en",
        customise: |bundle| bundle.set_use_isolating(false),
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    French,
}

impl Language {
    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::French => "fr",
        }
    }

    pub fn from_tag(tag: &str) -> Option<Self> {
        let primary = tag.trim().split('-').next()?;
        [Self::English, Self::French].into_iter().find(|it| primary.eq_ignore_ascii_case(it.tag()))
    }

    /// The visitor's choice, or else the browser's.
    pub fn of(headers: &HeaderMap) -> Self {
        let chosen = Cookie::Language.read(headers).and_then(Self::from_tag);
        chosen.or_else(|| Self::from_tag(preferred_language(headers))).unwrap_or_default()
    }

    pub fn message(self, key: impl Into<Cow<'static, str>>) -> Message {
        Message { language: self, key: key.into(), arguments: HashMap::new() }
    }

    /// A cause in this language, if it has a translation. English ones are written in the code.
    pub fn translate(self, cause: &Cause) -> Option<String> {
        let part = |part: &Cause| self.translate(part).unwrap_or_else(|| part.to_string());
        let parts = cause.parts().iter().map(|(name, it)| (*name, part(it)));
        match cause.key().filter(|_| self != Self::English)? {
            Cause::SAID => Some(self.said(&cause.to_string())),
            Cause::LINES => Some(parts.map(|(_, line)| line).collect::<Vec<_>>().join("\n")),
            key => {
                let family = if key.starts_with("said-") { "" } else { "cause-" };
                let message = self.message(format!("{family}{key}"));
                parts.fold(message, |message, (name, part)| message.with(name, part)).text()
            }
        }
    }

    /// A number with its thousands set apart and a fixed count of decimals.
    pub fn number(self, value: f64, decimals: usize) -> String {
        let (group, point) = match self {
            Self::English => (',', '.'),
            Self::French => ('\u{a0}', ','),
        };
        let digits = format!("{:.decimals$}", value.abs());
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let mut text = String::new();
        if value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit)) {
            text.push('−');
        }
        for (index, digit) in whole.chars().enumerate() {
            if index > 0 && (whole.len() - index) % 3 == 0 {
                text.push(group);
            }
            text.push(digit);
        }
        if decimals > 0 {
            text.push(point);
            text.push_str(fraction);
        }
        text
    }
}

/// Any of the number types that pages show. Templates pass some by value and some by reference.
pub trait Figure {
    fn figure(&self) -> f64;
}

macro_rules! figures {
    ($($number:ty),*) => {$(
        impl Figure for $number {
            fn figure(&self) -> f64 {
                *self as f64
            }
        }
    )*};
}
figures!(i32, i64, u32, u64, usize, f64);

impl<T: Figure> Figure for &T {
    fn figure(&self) -> f64 {
        T::figure(self)
    }
}

/// A message of `web/locales` with its arguments. It displays as plain text, which templates escape.
pub struct Message {
    language: Language,
    key: Cow<'static, str>,
    arguments: HashMap<Cow<'static, str>, FluentValue<'static>>,
}

impl Message {
    pub fn with(mut self, name: &'static str, value: impl fmt::Display) -> Self {
        self.arguments.insert(name.into(), value.to_string().into());
        self
    }

    /// Sets `$count`, which selects the plural, and `$n`, the same number as the language writes it.
    pub fn count(mut self, count: impl Figure) -> Self {
        self.arguments.insert("count".into(), count.figure().into());
        let written = self.language.number(count.figure(), 0);
        self.with("n", written)
    }

    /// The text, if there is a message by this key.
    pub fn text(&self) -> Option<String> {
        let language = match self.language {
            Language::English => langid!("en"),
            Language::French => langid!("fr"),
        };
        MESSAGES.try_lookup_with_args(&language, &self.key, &self.arguments)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.text() {
            Some(text) => formatter.write_str(&text),
            // The browser tests look for these brackets.
            None => write!(formatter, "⟦{}⟧", self.key),
        }
    }
}

#[cfg(test)]
mod tests {
    use axum::http::HeaderMap;
    use axum::http::header::ACCEPT_LANGUAGE;
    use stallmanite_cause::cause;

    use super::Language::{self, English, French};

    #[test]
    fn the_best_liked_language_wins() {
        for (header, language) in [
            ("fr-CA,fr;q=0.9,en;q=0.8", French),
            ("de, en;q=0.5, FR;q=0.7", French),
            ("en,fr", English),
            ("fr;q=0", English),
            ("fr;q=nan,;;", English),
            ("", English),
        ] {
            let headers = HeaderMap::from_iter([(ACCEPT_LANGUAGE, header.parse().unwrap())]);
            assert_eq!(Language::of(&headers), language, "{header}");
        }
    }

    #[test]
    fn numbers_are_written_as_the_language_writes_them() {
        assert_eq!(English.number(1234567.891, 2), "1,234,567.89");
        assert_eq!(French.number(-1234.5, 1), "−1\u{a0}234,5");
        assert_eq!(English.number(999.6, 0), "1,000");
        assert_eq!(English.number(-0.2, 0), "0");
    }

    #[test]
    fn a_cause_is_translated_with_its_parts_and_users_text_is_left_alone() {
        let taken = cause!("row-taken", "the login \"{login}\" is taken", login = "{ $row }");
        let cause =
            cause!("row", "row {row}: {problem}; no account was made", row = 3, problem = taken);
        let french = French.translate(&cause).unwrap().replace('\u{a0}', " ");
        assert_eq!(
            french,
            "ligne 3 : l’identifiant « { $row } » est déjà pris ; aucun compte n’a été créé"
        );
        assert_eq!(English.translate(&cause), None);
    }

    #[test]
    fn zero_is_plural_in_english_and_singular_in_french() {
        assert_eq!(English.message("games-count").count(0).to_string(), "0 games");
        assert_eq!(French.message("games-count").count(0).to_string(), "0 partie");
        assert_eq!(English.message("games-count").count(1200).to_string(), "1,200 games");
    }
}
