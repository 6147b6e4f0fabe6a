//! Actions in a replay: a track for each seat, then four more if there was a sudden death. A track
//! has one byte for each turn, and an empty seat's has none.

use std::collections::BTreeMap;

use stallmanite_rules::conveyor::{Action, Seat};

use crate::{Reason, Replay};

/// The code of the first reason for a lost turn. Actions have their ABI codes, below it.
const LOST: u8 = 8;

#[inline]
pub fn encode(play: Result<Action, Reason>) -> u8 {
    play.map_or_else(|reason| LOST + reason as u8, Action::code)
}

#[inline]
pub fn decode(byte: u8) -> Option<Result<Action, Reason>> {
    match byte.checked_sub(LOST) {
        None => Action::from_code(byte.into()).map(Ok),
        Some(reason) => Reason::ALL.get(usize::from(reason)).copied().map(Err),
    }
}

pub fn lost_reasons(track: &[u8]) -> BTreeMap<Reason, u32> {
    let mut counts = BTreeMap::new();
    for reason in track.iter().filter(|&&byte| byte >= LOST).filter_map(|&byte| decode(byte)?.err())
    {
        *counts.entry(reason).or_default() += 1;
    }
    counts
}

pub fn first_difference(recorded: &Replay, again: &Replay) -> Option<String> {
    let byte =
        |replay: &Replay, track: usize, turn: usize| replay.tracks.get(track)?.get(turn).copied();
    let turns = recorded.tracks.iter().chain(&again.tracks).map(Vec::len).max()?;
    let (track, turn) = [0, 4]
        .into_iter()
        .flat_map(|first| {
            (0..turns).flat_map(move |turn| (first..first + 4).map(move |track| (track, turn)))
        })
        .find(|&(track, turn)| byte(recorded, track, turn) != byte(again, track, turn))?;
    let [recorded, again] =
        [recorded, again].map(|replay| match byte(replay, track, turn).and_then(decode) {
            None => "nothing".to_owned(),
            Some(Ok(Action::Move(direction))) => {
                format!("a move to the {direction:?}").to_lowercase()
            }
            Some(Ok(action)) => format!("a {action:?}").to_lowercase(),
            Some(Err(reason)) => format!("a lost turn ({reason})"),
        });
    let (seat, leg) = (Seat::NAMES[track % 4], if track < 4 { "" } else { " of the sudden death" });
    Some(format!(
        "{seat}'s action in turn {turn}{leg} is {recorded} in the replay, but the bot gives {again}"
    ))
}
