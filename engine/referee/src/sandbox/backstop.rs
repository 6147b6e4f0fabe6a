//! Stops bots whose fuel costs far more CPU time than it should.

use std::time::Duration;

use rustix::time::{ClockId, Timespec, clock_gettime};
use serde::{Deserialize, Serialize};

use crate::Limits;

/// With little fuel, restarting a bot after each lost turn would alone pass for slowness.
const LEAST_PER_TURN: Duration = Duration::from_micros(500);
const SCRIPT_RESTART: Duration = Duration::from_millis(2);
const LEAST_PER_GAME: Duration = Duration::from_secs(1);

#[cfg(target_os = "linux")]
const TICKS: ClockId = ClockId::MonotonicCoarse;
#[cfg(not(target_os = "linux"))]
const TICKS: ClockId = ClockId::Monotonic;

/// The turn from which the CPU backstop stopped a bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TooSlow {
    /// The seat's index.
    pub seat: usize,
    /// The first turn it lost.
    pub turn: u32,
    /// Whether that was in the tie-break.
    pub tiebreak: bool,
}

/// What decides that a bot is too slow.
#[derive(Clone, Copy)]
pub enum Pace<'a> {
    /// This machine's CPU clock.
    Clocked,
    /// A replay, which another machine's clock must not overrule.
    Recorded(&'a [TooSlow]),
}

/// The CPU time that one bot may use in a game of at most `turns` turns.
pub fn allowance(limits: &Limits, turns: u32) -> Duration {
    let per_turn = Duration::from_nanos(limits.fuel * limits.backstop_ns).max(LEAST_PER_TURN);
    per_turn.saturating_mul(turns).max(LEAST_PER_GAME)
}

/// What a script may use besides: to be compiled, rehearsed and started, and for its restarts.
pub fn script_allowance(limits: &Limits, turns: u32) -> Duration {
    Duration::from_nanos(3 * limits.script_start_up_fuel() * limits.backstop_ns)
        + SCRIPT_RESTART.saturating_mul(turns)
}

/// Samples the thread's CPU clock.
///
/// Reading that clock costs more than a cheap turn, so it is read only when the kernel's tick has
/// moved, and the time goes to whichever bot was running. A long turn is thus billed in full, and
/// short ones in proportion.
pub struct Stopwatch {
    tick: Timespec,
    cpu: Duration,
}

impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch { tick: clock_gettime(TICKS), cpu: cpu_time() }
    }

    /// The CPU time to bill to the turn that has just ended, if any.
    #[inline]
    pub fn lap(&mut self) -> Option<Duration> {
        (clock_gettime(TICKS) != self.tick).then(|| {
            let before = std::mem::replace(self, Stopwatch::start());
            self.cpu.saturating_sub(before.cpu)
        })
    }
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
