//! The price of losing turn after turn with much memory.
//!
//! Each restart has the kernel map and clear every page again, which can take six times as long as
//! a whole turn's fuel. So the pages are billed, and the bot sits out the turns that pay for them.

use super::fault::Fault;

/// Turns lost in a row before memory is billed.
const FREE_LOSSES: u32 = 16;
/// Pages of 64 KiB that are never billed: a compiler's stack and a small heap.
const FREE_PAGES: u64 = 24;

#[derive(Default)]
pub struct Penalty {
    losses: u32,
    debt: u64,
    last: Option<Fault>,
}

impl Penalty {
    #[inline]
    pub fn note_success(&mut self) {
        (self.losses, self.debt) = (0, 0);
    }

    pub fn note_loss(&mut self, fault: &Fault, pages: u64, page_price: u64) {
        self.losses += 1;
        if self.losses > FREE_LOSSES {
            self.debt += pages.saturating_sub(FREE_PAGES) * page_price;
            self.last = Some(fault.clone());
        }
    }

    /// If a whole turn's `fuel` is owed, pays it, and gives the fault to lose that turn with.
    pub fn sit_out(&mut self, fuel: u64) -> Option<Fault> {
        self.debt = self.debt.checked_sub(fuel)?;
        self.last.clone()
    }
}
