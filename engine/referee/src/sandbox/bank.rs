//! A seat's extra fuel for the whole game.

/// A turn runs on its own fuel and a loan from the bank, as one sum, and repays what is left.
#[derive(Clone, Copy, Default)]
pub struct Bank {
    /// Without the loan.
    kept: u64,
    lent: u64,
}

impl Bank {
    /// What is left of a turn's own fuel, when `left` remains of the sum.
    #[inline]
    pub fn own_left(&self, left: u64) -> u64 {
        left.saturating_sub(self.lent)
    }

    /// What is left of the bank, likewise.
    #[inline]
    pub fn left(&self, left: u64) -> u64 {
        self.kept + self.lent.min(left)
    }
}
