//! `game.toml`.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use serde::Deserialize;
use serde_json::Value;
use stallmanite_cause::{Cause, cause};
use toml::Spanned;

use super::setting::{Setting, WrittenSetting};
use crate::budget::Budget;
use crate::error::quoted;
use crate::game::MOST_SEATS;
use crate::{Diagnostic, Limits};

pub const FILE: &str = "game.toml";
/// The house bot that a new bot meets first.
pub const FIRST_OPPONENT: &str = "random";
const MOST_TURNS: u32 = 20_000;
const MOST_RULES_FUEL: u64 = 10_000_000_000;
const MOST_SETTINGS: usize = 32;
const MOST_SYMBOLS: usize = 24;
const MOST_PHRASES: usize = 200;
/// JSON numbers are exact up to here in every language.
pub const LARGEST_INTEGER: i64 = (1 << 53) - 1;

/// For seats whose names are no colour's. They differ even to those who confuse red and green.
const COLOURS: [(&str, &str); 10] = [
    ("red", "#f4655a"),
    ("blue", "#569cf7"),
    ("yellow", "#f5c531"),
    ("green", "#3fbd7f"),
    ("purple", "#b48cf2"),
    ("orange", "#f59a45"),
    ("cyan", "#4fd0d9"),
    ("pink", "#e39bd3"),
    ("white", "#eef1f5"),
    ("black", "#5c6470"),
];

/// What a package says of its game.
#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    /// The game's name, on the command line and in JSON.
    pub name: String,
    /// The names of its seats.
    pub seats: Vec<String>,
    /// Each seat's colour, as `#rrggbb`.
    pub colours: Vec<String>,
    /// The fewest that can play.
    pub fewest_seats: usize,
    /// The most steps in a game. Past it the game fails.
    pub most_turns: u32,
    pub(crate) budget: Budget,
    /// The rules' fuel for a step, or for a frame. Past it the game fails.
    pub rules_fuel: u64,
    /// The width and height of the drawing.
    pub picture: [u32; 2],
    /// The house bots that contestants may download, besides `random`.
    pub public_bots: Vec<String>,
    /// In the file's order.
    pub settings: Vec<Setting>,
    english: Texts,
    french: Texts,
    text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Texts {
    title: Option<String>,
    description: Option<String>,
    /// What each symbol of the drawing means.
    #[serde(default)]
    legend: BTreeMap<Spanned<String>, String>,
    /// What the drawing and the starters say, with its translation.
    #[serde(default)]
    phrases: BTreeMap<Spanned<String>, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: Spanned<String>,
    title: Option<Spanned<String>>,
    description: Option<Spanned<String>>,
    seats: Spanned<Vec<String>>,
    colours: Option<Spanned<Vec<String>>>,
    fewest_seats: Option<Spanned<i64>>,
    most_turns: Spanned<i64>,
    turn_ms: Option<Spanned<i64>>,
    bank_ms: Option<Spanned<i64>>,
    fuel: Option<Spanned<i64>>,
    memory_mib: Option<Spanned<i64>>,
    rules_fuel: Option<Spanned<i64>>,
    picture: Option<Spanned<[i64; 2]>>,
    #[serde(default)]
    legend: BTreeMap<Spanned<String>, String>,
    fr: Option<Spanned<Texts>>,
    #[serde(default)]
    public_bots: Vec<String>,
    #[serde(default)]
    settings: BTreeMap<Spanned<String>, WrittenSetting>,
}

/// What is wrong, and where in the text.
pub(super) type Mistake = (Range<usize>, Cause);

impl Manifest {
    /// Reads the text of a `game.toml`.
    pub fn parse(text: &str) -> Result<Manifest, Diagnostic> {
        let written = toml::from_str(text).map_err(|error| {
            let place = error.span().unwrap_or(0..0);
            let plain =
                text.get(place.clone()).and_then(|given| wrong_kind(error.message(), given));
            (place, plain.unwrap_or_else(|| Cause::said(quoted(error.message(), 300))))
        });
        written.and_then(|written| Manifest::check(written, text)).map_err(|(place, message)| {
            // A missing field is the whole file's fault.
            let is_whole = place.start == 0 && message.to_string().starts_with("missing field");
            let line = 1 + text.as_bytes()[..place.start].iter().filter(|&&b| b == b'\n').count();
            Diagnostic::new(FILE, if is_whole { 0 } else { line as u32 }, message)
        })
    }

    fn check(written: Written, text: &str) -> Result<Manifest, Mistake> {
        let (name, seats) = (&written.name, &written.seats);
        let wanted = cause!(
            "manifest-name",
            "name must be up to 40 small letters, digits and hyphens, as in \"my-game\""
        );
        require(name, Manifest::is_name(name.get_ref()), wanted)?;
        let count = seats.get_ref().len();
        require(
            seats,
            (1..=MOST_SEATS).contains(&count),
            cause!("manifest-seats", "seats must have 1 to 8 names"),
        )?;
        for (index, seat) in seats.get_ref().iter().enumerate() {
            let shown = quoted(seat, 40);
            let wanted = cause!(
                "manifest-seat",
                "the seat \"{shown}\" must be up to 20 letters, digits, hyphens and underscores",
                shown = shown.as_str()
            );
            require(seats, is_seat_name(seat), wanted)?;
            let mut earlier = seats.get_ref()[..index].iter();
            let is_new = earlier.all(|other| other.to_lowercase() != seat.to_lowercase());
            require(
                seats,
                is_new,
                cause!("manifest-seat-twice", "two seats are called \"{shown}\"", shown),
            )?;
        }
        if let Some(colours) = &written.colours {
            let all = colours.get_ref();
            let fit = all.len() == count && all.iter().all(|c| c.len() == 7 && is_colour(c));
            require(
                colours,
                fit,
                cause!("manifest-colours", "colours must have one \"#rrggbb\" for each seat"),
            )?;
        }
        if let Some(picture) = &written.picture {
            let fits = picture.get_ref().iter().all(|side| (1..=10_000).contains(side));
            require(
                picture,
                fits,
                cause!("manifest-picture", "picture must be a width and a height, from 1 to 10000"),
            )?;
        }
        let english = Texts {
            title: written.title.as_ref().map(|title| title.get_ref().clone()),
            description: written.description.as_ref().map(|text| text.get_ref().clone()),
            legend: written.legend,
            phrases: BTreeMap::new(),
        };
        let text_of = |field: &Option<Spanned<String>>| field.as_ref().map_or(0..0, Spanned::span);
        english.check(text_of(&written.title), text_of(&written.description))?;
        if let Some(french) = &written.fr {
            french.get_ref().check(french.span(), french.span())?;
        }
        let mut settings = Vec::from_iter(written.settings);
        settings.sort_by_key(|(name, _)| name.span().start);
        if let Some((name, _)) = settings.get(MOST_SETTINGS) {
            return Err((
                name.span(),
                cause!(
                    "manifest-settings",
                    "a game may have {most} settings",
                    most = MOST_SETTINGS
                ),
            ));
        }
        let fewest_seats = number("fewest_seats", written.fewest_seats, 1..=count as u64)?;
        let most_turns = number("most_turns", Some(written.most_turns), 1..=MOST_TURNS.into())?;
        let most_turns = most_turns.expect("it is given") as u32;
        let budget = Budget::of_game(
            number("turn_ms", written.turn_ms, 1..=Limits::MAX_TURN_MS)?,
            number("fuel", written.fuel, 1..=Limits::MAX_FUEL)?,
            most_turns,
        );
        let bank_ms = number("bank_ms", written.bank_ms, 0..=Limits::MAX_BANK_MS)?;
        let memory_mib = number("memory_mib", written.memory_mib, 1..=Limits::MAX_MEMORY_MIB)?;
        let rules_fuel = number("rules_fuel", written.rules_fuel, 1..=MOST_RULES_FUEL)?;
        Ok(Manifest {
            fewest_seats: fewest_seats.map_or(count, |fewest| fewest as usize),
            most_turns,
            budget: Budget {
                bank_ms: bank_ms.unwrap_or(budget.bank_ms),
                memory_mib: memory_mib.unwrap_or(budget.memory_mib),
                ..budget
            },
            rules_fuel: rules_fuel.unwrap_or(100_000_000),
            picture: written.picture.map_or([800, 600], |it| it.get_ref().map(|side| side as u32)),
            settings: settings.into_iter().map(Setting::read).collect::<Result<_, _>>()?,
            colours: written
                .colours
                .map_or_else(|| colours_for(seats.get_ref()), Spanned::into_inner),
            name: written.name.into_inner(),
            seats: written.seats.into_inner(),
            public_bots: written.public_bots,
            english,
            french: written.fr.map(Spanned::into_inner).unwrap_or_default(),
            text: text.to_owned(),
        })
    }

    /// Whether a game may be called so.
    pub fn is_name(name: &str) -> bool {
        is_word(name, '-')
    }

    /// Whether contestants may download the house bot of this name. The others are secret.
    pub fn is_public_bot(&self, name: &str) -> bool {
        name == FIRST_OPPONENT || self.public_bots.iter().any(|public| public == name)
    }

    /// A problem at the line that gives a key.
    pub fn fault_at(&self, key: &str, problem: Cause) -> Diagnostic {
        let line = self.text.lines().position(|line| line.trim_start().starts_with(key));
        Diagnostic::new(FILE, line.map_or(0, |at| at as u32 + 1), problem)
    }

    /// Its name for people, in a language (`en` or `fr`) if it has that one.
    pub fn title(&self, language: &str) -> &str {
        self.say(language, |texts| &texts.title).unwrap_or(&self.name)
    }

    /// A sentence about it, likewise. It may be empty.
    pub fn description(&self, language: &str) -> &str {
        self.say(language, |texts| &texts.description).unwrap_or_default()
    }

    /// The symbols of its drawing with their meanings, likewise, in the file's order.
    pub fn legend(&self, language: &str) -> Vec<(&str, &str)> {
        let in_french = language == "fr" && !self.french.legend.is_empty();
        let mut rows = Vec::from_iter(&if in_french { &self.french } else { &self.english }.legend);
        rows.sort_by_key(|(symbol, _)| symbol.span().start);
        rows.into_iter()
            .map(|(symbol, means)| (symbol.get_ref().as_str(), means.as_str()))
            .collect()
    }

    /// The phrases of its drawing and its starters, each with its translation into a language.
    pub fn phrases(&self, language: &str) -> Vec<(&str, &str)> {
        let all = &if language == "fr" { &self.french } else { &self.english }.phrases;
        all.iter().map(|(phrase, translated)| (&**phrase.get_ref(), &**translated)).collect()
    }

    /// What it was read from.
    pub fn text(&self) -> &str {
        &self.text
    }

    fn say(&self, language: &str, part: fn(&Texts) -> &Option<String>) -> Option<&str> {
        let french = part(&self.french).as_deref().filter(|_| language == "fr");
        french.or(part(&self.english).as_deref())
    }
}

/// Says what kind of value was wanted, where the parser's `message` names a Rust type.
fn wrong_kind(message: &str, given: &str) -> Option<Cause> {
    let (_, expected) = message.strip_prefix("invalid ")?.rsplit_once(", expected ")?;
    let wanted = match expected {
        "i64" => cause!("wanted-integer", "a whole number of at most 18 digits"),
        "a string" => cause!("wanted-text", "a text in quotes"),
        "a sequence" => cause!("wanted-list", "a list in [brackets]"),
        "an array of length 2" => cause!("wanted-pair", "a list of two whole numbers"),
        _ if expected == "a map" || expected.starts_with("struct ") => {
            cause!("wanted-table", "a [table] of keys and values")
        }
        _ => return None,
    };
    Some(cause!(
        "manifest-kind",
        "this must be {wanted}, not {given}",
        wanted,
        given = quoted(given, 40)
    ))
}

impl Texts {
    fn check(&self, title: Range<usize>, description: Range<usize>) -> Result<(), Mistake> {
        if let Some(symbol) = self.legend.keys().nth(MOST_SYMBOLS) {
            return Err((
                symbol.span(),
                cause!("manifest-legend", "a legend may have {most} symbols", most = MOST_SYMBOLS),
            ));
        }
        if let Some(phrase) = self.phrases.keys().nth(MOST_PHRASES) {
            return Err((
                phrase.span(),
                cause!(
                    "manifest-phrases",
                    "a game may translate {most} phrases",
                    most = MOST_PHRASES
                ),
            ));
        }
        let mut fields = vec![
            (Cause::verbatim("title"), self.title.as_ref(), 60, title),
            (Cause::verbatim("description"), self.description.as_ref(), 300, description),
        ];
        for (symbol, means) in &self.legend {
            fields.push((
                cause!("manifest-symbol", "a legend's symbol"),
                Some(symbol.get_ref()),
                60,
                symbol.span(),
            ));
            fields.push((
                cause!("manifest-meaning", "a symbol's meaning"),
                Some(means),
                300,
                symbol.span(),
            ));
        }
        for (english, translated) in &self.phrases {
            let name = || cause!("manifest-phrase", "a phrase");
            fields.extend(
                [english.get_ref(), translated].map(|it| (name(), Some(it), 300, english.span())),
            );
        }
        for (name, text, most, place) in fields {
            let Some(text) = text else { continue };
            if text.trim().is_empty()
                || text.chars().count() > most
                || text.contains(char::is_control)
            {
                let problem = cause!(
                    "manifest-line",
                    "{name} must be one line of 1 to {most} characters",
                    name,
                    most
                );
                return Err((place, problem));
            }
        }
        Ok(())
    }
}

/// A whole number that every language holds exactly, however it is spelled.
pub fn integer(value: &Value) -> Option<i64> {
    let number = value.as_f64().filter(|n| n.fract() == 0.0 && n.abs() <= LARGEST_INTEGER as f64);
    number.map(|number| number as i64)
}

/// `#` and hexadecimal digits, for red, green, blue and perhaps opacity.
pub fn is_colour(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or_default();
    matches!(digits.len(), 6 | 8) && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn require<T>(field: &Spanned<T>, holds: bool, message: Cause) -> Result<(), Mistake> {
    if holds { Ok(()) } else { Err((field.span(), message)) }
}

fn number(
    name: &str,
    given: Option<Spanned<i64>>,
    range: RangeInclusive<u64>,
) -> Result<Option<u64>, Mistake> {
    let Some(given) = given else { return Ok(None) };
    let number = u64::try_from(*given.get_ref()).ok().filter(|it| range.contains(it));
    let wanted = cause!(
        "manifest-number",
        "{name} must be from {least} to {most}, not {given}",
        name,
        least = *range.start(),
        most = *range.end(),
        given = given.get_ref().to_string()
    );
    require(&given, number.is_some(), wanted).map(|()| number)
}

pub(super) fn is_word(text: &str, joiner: char) -> bool {
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == joiner;
    text.len() <= 40 && text.starts_with(|c| c != joiner) && text.chars().all(allowed)
}

fn is_seat_name(name: &str) -> bool {
    let allowed = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    name.starts_with(char::is_alphanumeric)
        && name.chars().count() <= 20
        && name.chars().all(allowed)
}

/// A seat that is named after a colour has it, and the others have those that are left.
pub fn colours_for(seats: &[String]) -> Vec<String> {
    let has = |seat: &String, name: &str| seat.eq_ignore_ascii_case(name);
    let mut left = COLOURS.iter().filter(|(name, _)| !seats.iter().any(|seat| has(seat, name)));
    let colour = |seat| COLOURS.iter().find(|(name, _)| has(seat, name)).or_else(|| left.next());
    seats.iter().filter_map(colour).map(|&(_, colour)| colour.to_owned()).collect()
}
