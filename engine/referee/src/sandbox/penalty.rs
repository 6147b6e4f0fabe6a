//! The turns that a bot loses without being run, after losing turn after turn.
//!
//! Each restart has the kernel map and clear every page again, which can take six times as long as
//! a whole turn's fuel. So the pages are billed, and the bot sits out the turns that pay for them.

use super::fault::Fault;
use crate::Limits;

/// Turns lost in a row before memory is billed.
const FREE_LOSSES: u32 = 16;
/// Pages of 64 KiB that are never billed: a compiler's stack and a small heap.
const FREE_PAGES: u64 = 24;

#[derive(Default)]
pub struct Penalty {
    has_played: bool,
    /// In a row.
    losses: u32,
    debt: u64,
    last: Option<Fault>,
}

impl Penalty {
    #[inline]
    pub fn note_success(&mut self) {
        (self.has_played, self.losses, self.debt) = (true, 0, 0);
    }

    pub fn note_loss(&mut self, fault: &Fault, pages: u64, page_price: u64) {
        self.losses += 1;
        self.last = Some(fault.clone());
        if self.losses > FREE_LOSSES {
            self.debt += pages.saturating_sub(FREE_PAGES) * page_price;
        }
    }

    /// The fault to lose this turn with, if the bot is given up, owes a whole turn's fuel, or cannot
    /// afford to start.
    pub fn sit_out(&mut self, limits: &Limits, can_afford: bool) -> Option<Fault> {
        if can_afford && (self.has_played || !(1..=self.losses).contains(&limits.give_up_after)) {
            self.debt = self.debt.checked_sub(limits.fuel)?;
        }
        self.losses += 1;
        self.last.clone()
    }
}
