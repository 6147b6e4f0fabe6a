use stallmanite_rules::conveyor::{Action, BySeat, Event, Seat, State};

use super::leg::Leg;
use super::{rule_settings, track};
use crate::game::Track;
use crate::outcome::Verdict;
use crate::{Reason, Replay, ReplayError};

/// Steps the main game of a replay, or its sudden death, through the rules.
#[derive(Clone, Debug)]
pub struct Playback<'a> {
    leg: Leg,
    /// This leg's four, then any that follow.
    tracks: &'a [Track],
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
        let occupied = BySeat::from_fn(|seat| replay.modules()[seat as usize].is_some());
        Ok(Playback {
            leg: Leg::new(settings, replay.seed(), occupied, false),
            tracks: &replay.tracks,
        })
    }

    /// The position that the next turn starts from.
    pub fn state(&self) -> &State {
        &self.leg.state
    }

    /// Plays the next turn, or returns `None` after the last.
    pub fn step(&mut self) -> Result<Option<Turn>, ReplayError> {
        if self.leg.is_over() {
            return Ok(None);
        }
        let turn = self.leg.state.turn() as usize;
        let mut plays = BySeat::default();
        for seat in Seat::ALL.into_iter().filter(|&seat| self.leg.seats(seat)) {
            let byte = self.tracks.get(seat as usize).and_then(|track| track.get(turn));
            let missing =
                || ReplayError::damaged(format!("{} has no action in turn {turn}", seat.name()));
            plays[seat] = Some(byte.and_then(|&byte| track::decode(byte)).ok_or_else(missing)?);
        }
        let mut events = Vec::new();
        let actions = BySeat::from_fn(|seat| plays[seat].and_then(Result::ok).unwrap_or_default());
        self.leg.step(actions, |event| events.push(event));
        Ok(Some(Turn { plays, events }))
    }

    /// Once the main game has been stepped to its end: the start of its sudden death, if any.
    pub fn sudden_death(&self) -> Option<Playback<'a>> {
        let leg = self.leg.tiebreak().filter(|_| self.leg.is_over())?;
        Some(Playback { leg, tracks: self.tracks.get(4..).unwrap_or_default() })
    }

    /// Steps to the end, and returns how many recorded actions that took.
    fn finish(&mut self) -> Result<usize, ReplayError> {
        let mut actions = 0;
        while let Some(turn) = self.step()? {
            actions += turn.plays.0.iter().flatten().count();
        }
        Ok(actions)
    }
}

pub fn judge(replay: &Replay) -> Result<Verdict, ReplayError> {
    let mut main = Playback::new(replay)?;
    let mut actions = main.finish()?;
    let mut tiebreak = main.sudden_death();
    if let Some(tiebreak) = &mut tiebreak {
        actions += tiebreak.finish()?;
    }
    if actions != replay.tracks.iter().map(Vec::len).sum::<usize>() {
        return Err(ReplayError::damaged("it has actions for turns that the rules do not play"));
    }
    Ok(main.leg.verdict(tiebreak.as_ref().map(|playback| &playback.leg), &replay.tracks))
}
