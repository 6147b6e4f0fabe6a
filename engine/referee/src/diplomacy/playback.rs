use stallmanite_rules::diplomacy::{ByPower, Order, Phase, Power, Report, State};

use super::rule_settings;
use super::score::Score;
use super::track::{self, Play};
use crate::outcome::Verdict;
use crate::{Reason, Replay, ReplayError};

/// Steps a replay through the rules.
#[derive(Clone, Debug)]
pub struct Playback<'a> {
    state: State,
    score: Score,
    /// What is left of each seat's track.
    tracks: ByPower<&'a [u8]>,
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

impl Turn {
    pub(super) fn play(state: &mut State, plays: ByPower<Option<Play>>) -> Turn {
        let phase = state.position().phase();
        let orders: Vec<Order> = plays.0.iter().flatten().flatten().flatten().copied().collect();
        Turn { phase, plays, reports: state.step(&orders).to_vec() }
    }
}

impl<'a> Playback<'a> {
    /// Spring 1901.
    pub fn new(replay: &'a Replay) -> Result<Playback<'a>, ReplayError> {
        let settings = rule_settings(replay.settings());
        let settings =
            settings.ok_or_else(|| ReplayError::damaged("it is not a Diplomacy game"))?;
        if replay.tracks.len() != Power::ALL.len() {
            return Err(ReplayError::damaged("it does not have orders for seven seats"));
        }
        Ok(Playback {
            state: State::new(settings),
            score: Score::new(|power| replay.modules()[power as usize].is_some()),
            tracks: ByPower::from_fn(|power| replay.tracks[power as usize].as_slice()),
        })
    }

    /// The game as the next phase starts. Its `turn` is the number that journals give that phase.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Plays the next phase, or returns `None` after the last.
    pub fn step(&mut self) -> Result<Option<Turn>, ReplayError> {
        if self.state.is_over() {
            return Ok(None);
        }
        let phase = self.state.position().phase();
        let mut plays = ByPower::default();
        for power in self.score.asked(&self.state) {
            let missing =
                || ReplayError::damaged(format!("{power}'s orders for {phase} are missing"));
            plays[power] = Some(track::read(&mut self.tracks[power], power).ok_or_else(missing)?);
        }
        let turn = Turn::play(&mut self.state, plays);
        self.score.count(&turn);
        Ok(Some(turn))
    }
}

pub fn judge(replay: &Replay) -> Result<Verdict, ReplayError> {
    let mut playback = Playback::new(replay)?;
    while playback.step()?.is_some() {}
    if playback.tracks.0.iter().any(|rest| !rest.is_empty()) {
        return Err(ReplayError::damaged("it has orders for phases that the rules do not play"));
    }
    Ok(playback.score.verdict(&playback.state))
}

/// A replay that cannot be stepped through is left for [`judge`] to refuse.
pub fn first_difference(recorded: &Replay, again: &Replay) -> Option<String> {
    let (mut recorded, mut again) = (Playback::new(recorded).ok()?, Playback::new(again).ok()?);
    loop {
        let (one, other) = (recorded.step().ok()??, again.step().ok()??);
        if let Some(power) =
            Power::ALL.into_iter().find(|&power| one.plays[power] != other.plays[power])
        {
            let [recorded, again] = [&one, &other].map(|turn| describe(turn.plays[power].as_ref()));
            let phase = one.phase;
            return Some(format!(
                "{power}'s orders for {phase} are {recorded} in the replay, but the bot gives {again}"
            ));
        }
    }
}

fn describe(play: Option<&Play>) -> String {
    match play {
        Some(Err(reason)) => format!("a lost turn ({reason})"),
        Some(Ok(orders)) if !orders.is_empty() => {
            orders.iter().map(Order::to_string).collect::<Vec<_>>().join(", ")
        }
        _ => "none".to_owned(),
    }
}
