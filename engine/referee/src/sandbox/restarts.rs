//! What a script may spend on starting again.
//!
//! A start-up has far more fuel than a turn, and is not billed. A bot could lose a turn on purpose,
//! and think in the start-up that follows. So a game's restarts share one start-up's fuel, and less
//! than that once they have looked at the game. Each lost turn adds its own fuel to both sums, and a
//! bot that needs more than they hold sits out turns until they hold enough.

use wasmtime::{Caller, Result};

use super::{Host, fuel};
use crate::Limits;

#[derive(Clone, Copy)]
struct Purse {
    left: u64,
    /// What the last start-up took, or would have.
    needed: u64,
}

pub struct Restarts {
    all: Purse,
    /// For what follows the first look at the view or at a saved value.
    informed: Purse,
    has_started: bool,
    watch: Watch,
}

#[derive(Clone, Copy)]
enum Watch {
    Idle,
    Blind,
    /// It had `had` fuel when it looked, and was left `given`.
    Looked {
        had: u64,
        given: u64,
    },
}

impl Restarts {
    pub fn new(limits: &Limits) -> Restarts {
        let purse = |left| Purse { left, needed: 0 };
        let (all, informed) =
            (limits.script_start_up_fuel(), limits.with_files(0).script_start_up_fuel());
        Restarts {
            all: purse(all),
            informed: purse(informed),
            has_started: false,
            watch: Watch::Idle,
        }
    }

    /// Call it once for each lost turn. It says whether the bot can afford to start.
    pub fn earn(&mut self, fuel: u64) -> bool {
        let mut can_afford = true;
        for purse in [&mut self.all, &mut self.informed] {
            purse.left = purse.left.saturating_add(fuel);
            can_afford &= purse.left >= purse.needed;
        }
        can_afford
    }

    pub fn begin(&mut self) {
        self.watch = Watch::Blind;
    }

    /// Ends a start-up that began with `budget`, and has `left`.
    pub fn end(&mut self, budget: u64, left: u64) {
        let (blind, informed, was_cut) = match std::mem::replace(&mut self.watch, Watch::Idle) {
            Watch::Looked { had, given } => {
                (budget.saturating_sub(had), given.saturating_sub(left), left == 0 && given < had)
            }
            _ => (budget.saturating_sub(left), 0, false),
        };
        self.all.needed = blind + informed;
        self.informed.needed = informed << u8::from(was_cut);
        if std::mem::replace(&mut self.has_started, true) {
            self.all.left = self.all.left.saturating_sub(blind + informed);
            self.informed.left = self.informed.left.saturating_sub(informed);
        }
    }
}

/// For the host calls that tell a bot how its game stands.
#[inline]
pub fn note_look(caller: &mut Caller<Host>) -> Result<()> {
    if !matches!(caller.data().restarts.watch, Watch::Blind) {
        return Ok(());
    }
    let had = fuel::left(&mut *caller)?;
    let restarts = &mut caller.data_mut().restarts;
    let given = if restarts.has_started { had.min(restarts.informed.left) } else { had };
    restarts.watch = Watch::Looked { had, given };
    fuel::set(caller, given)
}
