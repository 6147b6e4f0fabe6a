use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Game, Lineup};

/// Why a bot lost a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It crashed or panicked.
    Trap,
    /// It used the whole of the turn's fuel.
    OutOfFuel,
    /// It recursed too deeply.
    Stack,
    /// It called the API with arguments that have no answer.
    BadCall,
    /// It called `exit`.
    Exit,
    /// It had already used up the game's CPU time.
    TooSlow,
}

impl Reason {
    /// Every reason. Replays store a reason as its place here, so the list only grows.
    pub const ALL: [Reason; 6] =
        [Self::Trap, Self::OutOfFuel, Self::Stack, Self::BadCall, Self::Exit, Self::TooSlow];

    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        ["trap", "out_of_fuel", "stack", "bad_call", "exit", "too_slow"][self as usize]
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A game's result, as `play --json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// The game.
    pub game: Game,
    /// Its seed.
    pub seed: u64,
    /// The winning seat, or `None` for a draw.
    pub winner: Option<String>,
    /// Whether first place was tied, and went to a tie-break.
    pub tiebreak: bool,
    /// The occupied seats, in order. Their figures leave out the tie-break.
    pub seats: Vec<SeatOutcome>,
}

/// One seat's result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatOutcome {
    /// The seat's name.
    pub seat: String,
    /// The bot's name.
    pub bot: String,
    /// One more than the number of seats ahead of it.
    pub rank: u32,
    /// Its score.
    pub score: i64,
    /// The game's own figures, such as `delivered` and `dropped`.
    #[serde(flatten)]
    pub tallies: BTreeMap<String, i64>,
    /// Fuel billed over all turns. A lost turn is billed its whole budget; start-up is not billed.
    pub fuel: u64,
    /// How many turns it lost.
    pub lost_turns: u32,
    /// The same, by reason.
    pub lost_reasons: BTreeMap<Reason, u32>,
}

/// How a bot did in one game, over all the seats it had.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BotResult {
    /// One more than the number of bots ahead of it.
    pub rank: u32,
    /// Its mean score.
    pub score: f64,
}

impl Outcome {
    /// The result at the seat with this index in [`Game::seats`], unless it was empty.
    pub fn seat(&self, index: usize) -> Option<&SeatOutcome> {
        let name = self.game.seats().get(index)?;
        self.seats.iter().find(|seat| seat.seat == *name)
    }

    /// Each bot's result, by its index in the `lineup` that the game was played with.
    pub fn by_bot(&self, lineup: &Lineup) -> Vec<BotResult> {
        (self.game.definition().by_bot)(self, lineup)
    }

    /// Whether the CPU backstop stopped a bot, so that another machine may give another game.
    pub fn has_too_slow(&self) -> bool {
        self.seats.iter().any(|seat| seat.lost_reasons.contains_key(&Reason::TooSlow))
    }
}

/// The part of an outcome that follows from the actions and the rules alone.
#[derive(Debug)]
pub(crate) struct Verdict {
    pub tiebreak: bool,
    /// For each of the game's seats.
    pub placings: Vec<Option<Placing>>,
}

#[derive(Debug)]
pub(crate) struct Placing {
    pub rank: u32,
    pub score: i64,
    pub tallies: Vec<(&'static str, i64)>,
    pub lost_reasons: BTreeMap<Reason, u32>,
}

impl Verdict {
    /// `entrant` gives an occupied seat's bot name and fuel.
    pub fn into_outcome(
        self,
        game: Game,
        seed: u64,
        entrant: impl Fn(usize) -> (String, u64),
    ) -> Outcome {
        let seat = |(index, placing): (usize, Option<Placing>)| {
            let Placing { rank, score, tallies, lost_reasons } = placing?;
            let (bot, fuel) = entrant(index);
            Some(SeatOutcome {
                seat: game.seats()[index].to_owned(),
                bot,
                rank,
                score,
                tallies: tallies
                    .into_iter()
                    .map(|(name, value)| (name.to_owned(), value))
                    .collect(),
                fuel,
                lost_turns: lost_reasons.values().sum(),
                lost_reasons,
            })
        };
        let seats: Vec<_> = self.placings.into_iter().enumerate().filter_map(seat).collect();
        let mut first = seats.iter().filter(|seat| seat.rank == 1);
        let winner = first.next().filter(|_| first.next().is_none()).map(|seat| seat.seat.clone());
        Outcome { game, seed, winner, tiebreak: self.tiebreak, seats }
    }
}
