use stallmanite_rules::conveyor::{Action, BySeat, Event, State};

use super::rule_settings;
use super::state::ConveyorState;
use crate::game::{Cursor, State as _};
use crate::{Reason, Replay, ReplayError};

/// Steps the main game of a replay, or its sudden death, through the rules.
#[derive(Clone, Debug)]
pub struct Playback<'a> {
    state: ConveyorState,
    cursor: Cursor<'a>,
}

/// What happened in one turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// Each seat's action or the reason it lost the turn; `None` for an empty seat.
    pub plays: BySeat<Option<Result<Action, Reason>>>,
    /// What came of them, in order.
    pub events: Vec<Event>,
}

impl<'a> Playback<'a> {
    /// The start of the main game.
    pub fn new(replay: &'a Replay) -> Result<Playback<'a>, ReplayError> {
        let settings = rule_settings(replay.settings());
        let settings = settings.ok_or_else(|| ReplayError::damaged("it is not a conveyor game"))?;
        Ok(Playback {
            state: ConveyorState::new(settings, replay.seed(), replay.opening().occupied),
            cursor: Cursor::new(replay.description().seats(), &replay.tracks),
        })
    }

    /// The position that the next turn starts from.
    pub fn state(&self) -> &State {
        &self.state.now
    }

    /// Plays the next turn, or returns `None` after the last.
    pub fn step(&mut self) -> Result<Option<Turn>, ReplayError> {
        let Some(plays) = self.cursor.next(&self.state)? else { return Ok(None) };
        let mut events = Vec::new();
        self.state.step_observed(&plays, |event| events.push(event));
        Ok(Some(Turn { plays: BySeat::from_fn(|seat| plays[seat as usize]), events }))
    }

    /// Once the main game has been stepped to its end: the start of its sudden death, if any.
    pub fn sudden_death(&self) -> Option<Playback<'a>> {
        Some(Playback { state: self.state.tiebreak()?, cursor: self.cursor.tiebreak() })
    }
}
