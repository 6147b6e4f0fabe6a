use serde::Serialize;

use crate::game::{Ending, Placing};
use crate::{BotResult, Description, Lineup, Reason, SeatOutcome};

/// A game's result, as `play --json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct GameResult {
    /// The game, which is written as its name.
    pub game: Description,
    /// Its seed.
    pub seed: u64,
    /// The winning seat, or `None` for a draw.
    pub winner: Option<String>,
    /// Whether first place was tied, and went to a tie-break.
    pub tiebreak: bool,
    /// The occupied seats, in order. Their figures leave out the tie-break.
    pub seats: Vec<SeatOutcome>,
}

impl GameResult {
    /// `entrant` gives an occupied seat's bot name and fuel.
    pub(crate) fn new(
        game: &Description,
        seed: u64,
        ending: Ending,
        entrant: impl Fn(usize) -> (String, u64),
    ) -> GameResult {
        let seat = |(index, placing): (usize, Option<Placing>)| {
            let Placing { rank, score, tallies } = placing?;
            let ((bot, fuel), lost) = (entrant(index), ending.lost[index]);
            Some(SeatOutcome {
                seat: game.seats()[index].clone(),
                bot,
                rank,
                score,
                tallies: tallies.into_iter().map(|(name, n)| (name.to_owned(), n)).collect(),
                fuel,
                lost_turns: lost.iter().sum(),
                lost_reasons: Reason::ALL.into_iter().zip(lost).filter(|(_, n)| *n > 0).collect(),
            })
        };
        let seats: Vec<_> = ending.placings.into_iter().enumerate().filter_map(seat).collect();
        let mut first = seats.iter().filter(|seat| seat.rank == 1);
        let winner = first.next().filter(|_| first.next().is_none()).map(|seat| seat.seat.clone());
        GameResult { game: game.clone(), seed, winner, tiebreak: ending.tiebreak, seats }
    }

    /// The result at the seat with this index in [`Description::seats`], unless it was empty.
    pub fn seat(&self, index: usize) -> Option<&SeatOutcome> {
        self.game.seat_among(&self.seats, index)
    }

    /// Each bot's result, by its index in the `lineup` that the game was played with.
    pub fn by_bot(&self, lineup: &Lineup) -> Vec<BotResult> {
        self.game.by_bot(&self.seats, lineup)
    }

    /// Whether the CPU backstop stopped a bot, so that another machine may give another game.
    pub fn has_too_slow(&self) -> bool {
        self.seats.iter().any(SeatOutcome::was_too_slow)
    }
}
