//! The loop that steps a replay's actions through the rules.

use super::{Ending, Frames, Play, Plays, State, Track};
use crate::{PlayError, ReplayError};

/// Why a replay cannot be played through.
#[derive(Debug, thiserror::Error)]
pub enum PlaybackError {
    #[error(transparent)]
    Replay(#[from] ReplayError),
    #[error(transparent)]
    Play(#[from] PlayError),
}

/// A place in a replay's tracks.
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    seats: &'a [String],
    /// What is left of each seat's track.
    rest: Vec<&'a [u8]>,
    /// The tie-break's tracks, while this is in the main game.
    later: &'a [Track],
}

impl<'a> Cursor<'a> {
    pub fn new(seats: &'a [String], tracks: &'a [Track]) -> Cursor<'a> {
        let (now, later) = tracks.split_at(seats.len().min(tracks.len()));
        Cursor { seats, rest: now.iter().map(Vec::as_slice).collect(), later }
    }

    /// The start of the tie-break.
    pub fn tiebreak(&self) -> Cursor<'a> {
        Cursor::new(self.seats, self.later)
    }

    /// The plays of the next turn, or `None` if `state` is over.
    #[inline]
    pub fn next<S: State>(&mut self, state: &S) -> Result<Option<Plays<S::Action>>, ReplayError> {
        let Some(to_move) = state.to_move() else { return Ok(None) };
        let mut plays = Plays::default();
        for seat in to_move.iter() {
            let play = self.rest.get_mut(seat).and_then(|track| S::read(seat, track));
            let missing = || format!("{}'s {} missing", self.seats[seat], state.name_turn());
            plays[seat] = Some(play.ok_or_else(|| ReplayError::damaged(missing()))?);
        }
        Ok(Some(plays))
    }

    fn is_spent(&self) -> bool {
        self.rest.iter().all(|rest| rest.is_empty())
    }

    fn expect_end(&self, is_last: bool) -> Result<(), ReplayError> {
        if self.rest.len() < self.seats.len() {
            return Err(ReplayError::damaged("it does not have actions for every seat"));
        }
        if !self.is_spent() || is_last && !self.later.is_empty() {
            return Err(ReplayError::damaged(
                "it has actions for turns that the rules do not play",
            ));
        }
        Ok(())
    }
}

pub fn play_back<S: State>(
    mut state: S,
    seats: &[String],
    tracks: &[Track],
    mut frames: Option<&mut Frames>,
) -> Result<Ending, PlaybackError> {
    let (mut cursor, mut ending) = (Cursor::new(seats, tracks), Ending::default());
    let is_unfinished = frames.as_ref().is_some_and(|frames| frames.is_unfinished);
    loop {
        while !(is_unfinished && cursor.is_spent())
            && let Some(plays) = cursor.next(&state)?
        {
            for (seat, play) in plays.iter().enumerate() {
                play.iter().for_each(|play| ending.count(seat, play));
            }
            match &mut frames {
                Some(frames) => {
                    state.step_and_draw(&plays, frames)?;
                    frames.end_turn(&plays, state.overruled());
                }
                None => state.step(&plays)?,
            }
            ending.count_overruled(state.overruled());
        }
        let tiebreak = if is_unfinished { None } else { state.tiebreak() };
        cursor.expect_end(tiebreak.is_none())?;
        let Some(tiebreak) = tiebreak else { break };
        (state, cursor, ending.tiebreak) = (tiebreak, cursor.tiebreak(), true);
    }
    ending.placings = state.placings();
    if let Some(frames) = frames {
        state.draw_end(frames)?;
    }
    Ok(ending)
}

/// Names the first action in which a replay differs from the same game played `again`.
pub fn first_difference<S: State>(
    mut state: S,
    seats: &[String],
    recorded: &[Track],
    again: &[Track],
) -> Result<Option<String>, PlaybackError> {
    let [mut recorded, mut again] = [recorded, again].map(|tracks| Cursor::new(seats, tracks));
    let describe = |play: &Option<Play<S::Action>>| match play {
        Some(Ok(action)) => S::describe(action),
        Some(Err(reason)) => format!("a lost turn ({reason})"),
        None => "nothing".to_owned(),
    };
    loop {
        while let Some((one, other)) = recorded.next(&state)?.zip(again.next(&state)?) {
            if let Some(seat) = (0..seats.len()).find(|&seat| one[seat] != other[seat]) {
                let (turn, one, other) =
                    (state.name_turn(), describe(&one[seat]), describe(&other[seat]));
                let seat = &seats[seat];
                return Ok(Some(format!(
                    "{seat}'s {turn} {one} in the replay, but the bot gives {other}"
                )));
            }
            state.step(&one)?;
        }
        let Some(tiebreak) = state.tiebreak() else { return Ok(None) };
        (state, recorded, again) = (tiebreak, recorded.tiebreak(), again.tiebreak());
    }
}
