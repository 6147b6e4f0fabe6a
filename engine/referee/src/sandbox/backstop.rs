//! Stops bots whose fuel costs far more CPU time than it should.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Limits;
use crate::sys::{Tick, cpu_time, tick};

/// With little fuel, restarting a bot after each lost turn would alone pass for slowness.
const LEAST_PER_TURN: Duration = Duration::from_micros(500);
const SCRIPT_RESTART: Duration = Duration::from_millis(2);
const LEAST_PER_GAME: Duration = Duration::from_secs(1);
/// How far a bot may get ahead of what its turns so far allow. A game's limit on turns may be many
/// times those that a bot plays, and each may allow seconds.
const MOST_AHEAD: Duration = Duration::from_secs(10);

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

/// The CPU time that one bot may use in a game.
pub struct Allowance {
    nanoseconds_per_unit: u64,
    per_turn: Duration,
    most_turns: u32,
    /// A script's: to be compiled, rehearsed and started, and for its restarts.
    besides: Duration,
    spent: Duration,
}

impl Allowance {
    pub fn new(limits: &Limits, is_script: bool, most_turns: u32) -> Allowance {
        let time = |fuel: u64| Duration::from_nanos(fuel.saturating_mul(limits.backstop_ns));
        let starts = time(3 * limits.script_start_up_fuel()) + SCRIPT_RESTART * most_turns;
        Allowance {
            nanoseconds_per_unit: limits.backstop_ns,
            per_turn: time(limits.fuel).max(LEAST_PER_TURN),
            most_turns,
            besides: if is_script { starts } else { Duration::ZERO },
            spent: Duration::ZERO,
        }
    }

    /// Whether any is left, for a bot that has had so many turns and drawn so much from its bank.
    pub fn spend(&mut self, time: Duration, turns: u32, drawn: u64) -> bool {
        self.spent += time;
        let whole = self.per_turn.saturating_mul(self.most_turns).max(LEAST_PER_GAME);
        let so_far = self.per_turn.saturating_mul(turns).saturating_add(MOST_AHEAD);
        let banked = Duration::from_nanos(drawn.saturating_mul(self.nanoseconds_per_unit));
        self.spent < whole.min(so_far).saturating_add(banked + self.besides)
    }
}

/// Samples the thread's CPU clock.
///
/// Reading that clock costs more than a cheap turn, so it is read only when the kernel's tick has
/// moved, and the time goes to whichever bot was running. A long turn is thus billed in full, and
/// short ones in proportion.
pub struct Stopwatch {
    tick: Tick,
    cpu: Duration,
}

impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch { tick: tick(), cpu: cpu_time() }
    }

    /// The CPU time to bill to the turn that has just ended, if any.
    #[inline]
    pub fn lap(&mut self) -> Option<Duration> {
        (tick() != self.tick).then(|| {
            let before = std::mem::replace(self, Stopwatch::start());
            self.cpu.saturating_sub(before.cpu)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The turns that a compiled bot of connect-four plays, if each takes so many seconds.
    fn turns_played(seconds: u64, drawn_each_turn: u64) -> usize {
        let limits = Limits { fuel: 4_000_000_000, backstop_ns: 5, ..Limits::NOTHING };
        let (mut allowance, time) =
            (Allowance::new(&limits, false, 144), Duration::from_secs(seconds));
        let goes_on = |&turn: &u32| allowance.spend(time, turn, u64::from(turn) * drawn_each_turn);
        1 + (1..72).take_while(goes_on).count()
    }

    #[test]
    fn a_slow_bot_is_not_lent_the_time_of_turns_that_it_may_never_play() {
        assert_eq!([19, 26, 60].map(|seconds| turns_played(seconds, 0)), [72, 2, 1]);
    }

    #[test]
    fn fuel_from_the_bank_is_allowed_its_time() {
        assert_eq!(turns_played(60, 3 * 4_000_000_000), 72);
    }
}
