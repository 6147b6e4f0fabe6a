//! What `--logs` asks for.

use std::ops::RangeInclusive;

use anyhow::Result;
use stallmanite_referee::{Description, Played};

use crate::exit;

#[derive(Default)]
pub struct Logged {
    /// By index.
    pub seats: Vec<usize>,
    /// Whether what a package's rules printed is wanted.
    pub rules: bool,
    /// With none, every turn is wanted.
    turns: Vec<RangeInclusive<u32>>,
}

/// `7`, `10-20`, `10-` or `-20`, or the same with `..`.
fn range(word: &str) -> Option<RangeInclusive<u32>> {
    let (first, last) = word.split_once("..").or(word.split_once('-')).unwrap_or((word, word));
    let bound = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    Some(bound(first, 0)?..=bound(last, u32::MAX)?).filter(|_| !word.is_empty())
}

impl Logged {
    pub fn read(game: &Description, words: Option<&[String]>) -> Result<Logged> {
        let (mut logged, seats) = (Logged::default(), game.seats());
        for word in words.unwrap_or_default().iter().map(|word| word.trim()) {
            match (seats.iter().position(|seat| seat.eq_ignore_ascii_case(word)), range(word)) {
                (Some(seat), _) => logged.seats.push(seat),
                _ if word.eq_ignore_ascii_case("rules") && game.sha256().is_some() => {
                    logged.rules = true
                }
                (None, Some(turns)) if !turns.is_empty() => logged.turns.push(turns),
                _ if word.starts_with(|c: char| c.is_ascii_digit()) => {
                    return Err(exit::usage(format!(
                        "{word} is no range of turns: write one as 100-120, the lower first"
                    )));
                }
                _ => {
                    return Err(exit::usage(format!(
                        "there is no seat {word}; the seats are {}",
                        seats.join(", ")
                    )));
                }
            }
        }
        if words.is_some() && !logged.wants_any() {
            logged.rules = true;
            logged.seats.extend(0..seats.len());
        }
        Ok(logged)
    }

    pub fn wants_any(&self) -> bool {
        self.rules || !self.seats.is_empty()
    }

    pub fn has_turn(&self, turn: u32) -> bool {
        self.turns.is_empty() || self.turns.iter().any(|turns| turns.contains(&turn))
    }

    /// Refuses a range that starts after the game has ended.
    pub fn expect_played(&self, played: &Played) -> Result<()> {
        let turns = played.journals.iter().flatten().map(|journal| journal.fuel.len() as u32).max();
        let last = turns.unwrap_or_default().saturating_sub(1);
        match self.turns.iter().map(|turns| *turns.start()).find(|&first| first > last) {
            Some(first) => Err(exit::usage(format!(
                "there is no turn {first}: this game's turns are 0 to {last}"
            ))),
            None => Ok(()),
        }
    }
}
