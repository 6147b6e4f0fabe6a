use std::fmt;
use std::sync::Arc;

use super::{MAX_LOCAL_SIZE, MIN_LOCAL_SIZE, TURNS_PER_SECOND};

/// What an organiser may change about the game. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    local_size: i32,
    duration: u32,
    throw_intervals: Arc<[u32]>,
}

/// A setting that no game can be played with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidSetting {
    /// The setting's name.
    pub field: &'static str,
    /// What it must be instead.
    pub requirement: String,
}

impl fmt::Display for InvalidSetting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.field, self.requirement)
    }
}

impl std::error::Error for InvalidSetting {}

impl Default for Settings {
    fn default() -> Settings {
        Settings { local_size: 5, duration: 300, throw_intervals: [12, 8, 4].into() }
    }
}

impl Settings {
    /// The longest game, in seconds.
    pub const MAX_DURATION: u32 = 3600;
    /// The most rounds a game can have.
    pub const MAX_ROUNDS: usize = 256;

    /// Zones `local_size` wide, `duration` seconds of play, and one round for each interval.
    pub fn new(
        local_size: i32,
        duration: u32,
        throw_intervals: &[u32],
    ) -> Result<Settings, InvalidSetting> {
        let invalid = |field, requirement| Err(InvalidSetting { field, requirement });
        if !(MIN_LOCAL_SIZE..=MAX_LOCAL_SIZE).contains(&local_size) {
            return invalid(
                "local_size",
                format!("must be from {MIN_LOCAL_SIZE} to {MAX_LOCAL_SIZE}"),
            );
        }
        if !(1..=Self::MAX_DURATION).contains(&duration) {
            return invalid(
                "duration",
                format!("must be from 1 to {} seconds", Self::MAX_DURATION),
            );
        }
        let most_rounds = Self::MAX_ROUNDS.min((duration * TURNS_PER_SECOND) as usize);
        if !(1..=most_rounds).contains(&throw_intervals.len()) {
            let requirement =
                format!("must list from 1 to {most_rounds} intervals, one for each round");
            return invalid("throw_intervals", requirement);
        }
        if throw_intervals.iter().any(|&turns| turns < 1 || turns > i32::MAX as u32) {
            return invalid(
                "throw_intervals",
                format!("must each be from 1 to {} turns", i32::MAX),
            );
        }
        Ok(Settings::trusted(local_size, duration, throw_intervals.into()))
    }

    /// For values that the referee has checked; it keeps the messages out of bots' modules.
    pub(super) fn trusted(local_size: i32, duration: u32, throw_intervals: Arc<[u32]>) -> Settings {
        Settings { local_size, duration, throw_intervals }
    }

    /// Width of a zone, in cells.
    #[inline]
    pub fn local_size(&self) -> i32 {
        self.local_size
    }

    /// Length of the game, in seconds of its own clock.
    #[inline]
    pub fn duration(&self) -> u32 {
        self.duration
    }

    /// Turns between two throws, for each round.
    #[inline]
    pub fn throw_intervals(&self) -> &[u32] {
        &self.throw_intervals
    }

    /// Length of the game, in turns.
    #[inline]
    pub fn turns(&self) -> u32 {
        self.duration * TURNS_PER_SECOND
    }

    /// Where `turn` falls. The last round takes leftover turns and runs on past the end.
    #[inline]
    pub fn schedule(&self, turn: u32) -> Schedule {
        let rounds = self.throw_intervals.len() as u32;
        let share = self.turns() / rounds;
        let index = (turn / share).min(rounds - 1);
        let interval = self.throw_intervals[index as usize];
        let since_throw = (turn - index * share) % interval;
        let mut next_throw = if since_throw == 0 { 0 } else { interval - since_throw };
        if index + 1 < rounds {
            // Every round opens with a throw.
            next_throw = next_throw.min((index + 1) * share - turn);
        }
        Schedule { round: index + 1, next_throw }
    }
}

/// A turn's place in the rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Schedule {
    /// The round, from 1.
    pub round: u32,
    /// Turns until the next throw; 0 when it comes at the end of this turn.
    pub next_throw: u32,
}
