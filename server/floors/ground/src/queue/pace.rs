//! How soon a lane's work is done, and what it gives way to.

use chrono::{DateTime, TimeDelta, Utc};
use stallmanite_types::MatchKind;

use super::{LaneState, Payer};

/// The recent CPU seconds past which an account's work is done in spare time.
pub const ALLOWANCE: f64 = 40.;
/// Those past which an entry's new versions no longer go before the ladder's other games.
const EARLY_ALLOWANCE: f64 = 240.;
/// In so many seconds, use fades to 1/e. The function `faded` of the schema has it too.
const FADING: f64 = 300.;
/// What every payer is taken to have used, in seconds.
const LEAST: f64 = 0.05;

/// Each has threads of its own, so no work waits for a game of a slower pace to end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Someone is waiting for it, and is within the [`ALLOWANCE`].
    Prompt,
    /// It is for a whole contest: a tournament, or marking.
    Common,
    /// Someone is waiting for it, and has used more than that.
    Spare,
    /// No one is waiting for it.
    Idle,
}

impl Pace {
    pub const ALL: [Self; 4] = [Self::Prompt, Self::Common, Self::Spare, Self::Idle];

    /// Of work whose payer has lately used so many CPU seconds.
    pub fn of(kind: MatchKind, recent: f64) -> Self {
        match Payer::of(kind) {
            Payer::Account if recent > ALLOWANCE => Self::Spare,
            Payer::Account => Self::Prompt,
            Payer::Contest | Payer::Tournament => Self::Common,
            Payer::Entry => Self::Idle,
        }
    }

    /// The flag on its jobs.
    pub fn flag(self) -> &'static str {
        ["prompt", "common", "spare", "idle"][self as usize]
    }
}

impl LaneState {
    pub fn pace(&self) -> Pace {
        Pace::of(self.lane.kind, self.recent)
    }

    /// Whether it has one thread at most, so that no one person takes them all.
    pub fn takes_one_thread(&self) -> bool {
        let is_bulk_upload = self.lane.kind == MatchKind::Trial && self.pace() == Pace::Spare;
        self.lane.kind.is_urgent() && !is_bulk_upload
    }

    /// Among jobs of one pace, the lower goes first, whatever their places in line.
    pub(super) fn priority(&self) -> i16 {
        (self.lane.is_late || self.pace() == Pace::Idle && self.recent > EARLY_ALLOWANCE).into()
    }

    /// Use fades at one rate for all, so `now + FADING * ln(used)` orders lanes alike at any later
    /// time. That is a job's `run_at`, less a day so that it is always due.
    pub(super) fn place_in_line(&self) -> DateTime<Utc> {
        let behind = FADING * (self.recent + LEAST).ln();
        self.now - TimeDelta::days(1) + TimeDelta::microseconds((behind * 1e6) as i64)
    }
}
