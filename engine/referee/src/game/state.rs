use std::ops::Range;

use serde_json::value::RawValue;

use super::Frames;
use crate::{Crash, PlayError, Reason, TurnLog};

pub const MOST_SEATS: usize = 8;

/// A seat's actions in a replay, in its game's own encoding.
pub type Track = Vec<u8>;

/// A seat's action, or why it lost the turn.
pub type Play<Action> = Result<Action, Reason>;

/// One turn's, by seat. A seat that had no turn has none.
pub type Plays<Action> = [Option<Play<Action>>; MOST_SEATS];

/// A set of seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seats(u8);

impl Seats {
    #[inline]
    pub fn of(holds: impl Fn(usize) -> bool) -> Seats {
        Seats((0..MOST_SEATS).fold(0, |bits, seat| bits | u8::from(holds(seat)) << seat))
    }

    #[inline]
    pub fn contains(self, seat: usize) -> bool {
        self.0 >> seat & 1 == 1
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let seat = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(seat)
        })
    }
}

/// A game in progress: its main part, or the tie-break that follows.
pub trait State: Sized {
    type Action: PartialEq;

    /// Whether its rules run in the sandbox. Each seat then has a view of its own, and a step may
    /// take long enough to be mistaken for a bot's time.
    const IS_SANDBOXED: bool = false;

    /// The number of the next turn, from 0.
    fn turn(&self) -> u32;

    fn most_turns(&self) -> u32;

    /// The seats whose bots take part.
    fn seated(&self) -> Seats;

    /// Those of them that act now, together; `None` once it is over.
    fn to_move(&self) -> Option<Seats>;

    /// The view as it is before the first turn.
    fn first_view(&self) -> Vec<u8>;

    /// Turns the last view into the one that `seat` has now, and returns the part that changed.
    fn show(&self, seat: usize, view: &mut Vec<u8>) -> Range<usize>;

    /// What a script, by its main file, would misread in the view that `seat` has now.
    fn misreading(&self, _seat: usize, _script: &str) -> Option<String> {
        None
    }

    /// What a bot meant by the bytes that the game's host calls left as its answer.
    fn action(seat: usize, answer: &[u8]) -> Self::Action;

    fn step(&mut self, plays: &Plays<Self::Action>) -> Result<(), PlayError>;

    /// The actions that the last step turned into lost turns. They follow from the actions, so a
    /// replay holds the action and claims nothing of it.
    fn overruled(&self) -> &[Overruled] {
        &[]
    }

    /// The actions so far that crashed the rules.
    fn take_crashes(&mut self, _seats: &[String]) -> Vec<Crash> {
        Vec::new()
    }

    /// What the rules have printed so far.
    fn take_log(&mut self) -> Vec<TurnLog> {
        Vec::new()
    }

    /// Lines for a seat's log, about the last step.
    fn remarks(&self, _seat: usize) -> Vec<String> {
        Vec::new()
    }

    /// What follows a finished main game, if its first place is tied.
    fn tiebreak(&self) -> Option<Self> {
        None
    }

    /// The whole game's result, for each of its seats.
    fn placings(&self) -> Vec<Option<Placing>>;

    /// A seat's score so far, or 0 if it has none yet.
    fn score(&self, seat: usize) -> i64 {
        self.placings().swap_remove(seat).map_or(0, |placing| placing.score)
    }

    /// Steps, and adds the frame of that turn.
    fn step_and_draw(
        &mut self,
        plays: &Plays<Self::Action>,
        frames: &mut Frames,
    ) -> Result<(), PlayError>;

    /// Adds the final position, and whatever the header lacks.
    fn draw_end(&mut self, frames: &mut Frames) -> Result<(), PlayError>;

    fn write(play: &Play<Self::Action>, track: &mut Track);

    /// Takes the next play off the front of a track.
    fn read(seat: usize, track: &mut &[u8]) -> Option<Play<Self::Action>>;

    /// What a seat gives now, with its verb: "action in turn 7 is".
    fn name_turn(&self) -> String {
        format!("action in turn {} is", self.turn())
    }

    fn describe(action: &Self::Action) -> String;

    /// These two are what docs/export.md describes, so a field that is released stays.
    fn position(&self, seats: &[String]) -> Box<RawValue>;

    fn action_as_json(action: &Self::Action) -> Box<RawValue>;
}

/// An action that counts as a lost turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overruled {
    pub seat: usize,
    /// The last step's, unless the action did its harm only later.
    pub turn: u32,
    pub reason: Reason,
    /// For the bot's author.
    pub cause: String,
}

/// How an occupied seat did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placing {
    pub rank: u32,
    pub score: i64,
    pub tallies: Vec<(&'static str, i64)>,
}

/// The part of a result that follows from the actions and the rules alone.
#[derive(Clone, Debug, Default)]
pub struct Ending {
    pub tiebreak: bool,
    /// For each of the game's seats.
    pub placings: Vec<Option<Placing>>,
    /// The turns that each seat had in the main game.
    pub turns: [u32; MOST_SEATS],
    /// The turns that each seat lost in the main game, for each of [`Reason::ALL`].
    pub lost: [[u32; Reason::ALL.len()]; MOST_SEATS],
}

impl Ending {
    #[inline]
    pub fn count<Action>(&mut self, seat: usize, play: &Play<Action>) {
        if !self.tiebreak {
            self.turns[seat] += 1;
            if let Err(reason) = play {
                self.lost[seat][*reason as usize] += 1;
            }
        }
    }

    #[inline]
    pub fn count_overruled(&mut self, overruled: &[Overruled]) {
        for Overruled { seat, reason, .. } in overruled.iter().filter(|_| !self.tiebreak) {
            self.lost[*seat][*reason as usize] += 1;
        }
    }
}
