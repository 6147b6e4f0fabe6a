use stallmanite_rules::diplomacy::{ByPower, Order, Phase, Report, State};

use super::rule_settings;
use super::state::DiplomacyState;
use crate::game::Cursor;
use crate::{Reason, Replay, ReplayError};

/// Steps a replay through the rules.
#[derive(Clone, Debug)]
pub struct Playback<'a> {
    state: DiplomacyState,
    cursor: Cursor<'a>,
}

/// What happened in one phase.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// The phase that was played.
    pub phase: Phase,
    /// Each power's orders or the reason it lost the turn; `None` if it had no turn, or no bot.
    pub plays: ByPower<Option<Result<Vec<Order>, Reason>>>,
    /// Each order's result, then what the rules ordered for units that had no legal order.
    pub reports: Vec<Report>,
}

impl<'a> Playback<'a> {
    /// Spring 1901.
    pub fn new(replay: &'a Replay) -> Result<Playback<'a>, ReplayError> {
        let settings = rule_settings(replay.settings());
        let settings =
            settings.ok_or_else(|| ReplayError::damaged("it is not a Diplomacy game"))?;
        Ok(Playback {
            state: DiplomacyState::new(State::new(settings), replay.opening().occupied),
            cursor: Cursor::new(replay.description().seats(), &replay.tracks),
        })
    }

    /// The game as the next phase starts. Its `turn` is the number that journals give that phase.
    pub fn state(&self) -> &State {
        &self.state.now
    }

    /// Plays the next phase, or returns `None` after the last.
    pub fn step(&mut self) -> Result<Option<Turn>, ReplayError> {
        let Some(mut plays) = self.cursor.next(&self.state)? else { return Ok(None) };
        let phase = self.state.now.position().phase();
        self.state.adjudicate(&plays);
        let plays = ByPower::from_fn(|power| plays[power as usize].take());
        Ok(Some(Turn { phase, plays, reports: self.state.reports.clone() }))
    }
}
