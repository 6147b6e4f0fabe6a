//! Looking at a game, or stopping it, from another thread.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::game::{Ending, Record, Track};
use crate::{Fixture, HostFault, Replay};

/// Give it to [`Referee::run_watched`](crate::Referee::run_watched). The game heeds it between turns.
#[derive(Default)]
pub struct Watch {
    is_wanted: AtomicBool,
    is_stopped: AtomicBool,
    latest: Mutex<Option<(Vec<Track>, Ending, u32)>>,
}

impl Watch {
    /// Ends the game with a [`HostFault`].
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// The game as it stood one turn after the last call, with its number of turns. That replay has
    /// [frames](Replay::frames_so_far), and no result that could be proved.
    pub fn so_far(&self, fixture: &Fixture) -> Option<(Replay, u32)> {
        self.is_wanted.store(true, Relaxed);
        let (tracks, ending, turns) = self.latest().take()?;
        let fuel = vec![0; tracks.len()];
        let record = Record { tracks, ending, fuel, ..Record::default() };
        Some((fixture.played(record, fixture.metering().ok()?).replay, turns))
    }

    /// `show` gives the game so far, or nothing in a tie-break.
    #[inline]
    pub(crate) fn heed(
        &self,
        show: impl FnOnce() -> Option<(Vec<Track>, Ending, u32)>,
    ) -> Result<(), HostFault> {
        if self.is_stopped.load(Relaxed) {
            return Err(HostFault("the game was stopped".into()));
        }
        if self.is_wanted.load(Relaxed) {
            self.is_wanted.store(false, Relaxed);
            *self.latest() = show();
        }
        Ok(())
    }

    fn latest(&self) -> MutexGuard<'_, Option<(Vec<Track>, Ending, u32)>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
