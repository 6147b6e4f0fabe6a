//! A seat's extra fuel for the whole game, and what a turn that ran out is told.

use super::Host;
use super::fault::Fault;
use crate::budget::native_time;
use crate::{Limits, Roughly};
use stallmanite_cause::{Cause, cause};

/// A turn runs on its own fuel and a loan from the bank, as one sum, and repays what is left.
pub struct Bank {
    /// Without the loan.
    kept: u64,
    lent: u64,
    /// Whether a turn has drawn on it and then ended in time.
    has_helped: bool,
}

impl Bank {
    pub fn new(limits: &Limits) -> Bank {
        Bank { kept: limits.bank(), lent: 0, has_helped: false }
    }

    /// Between turns, all that it holds.
    #[inline]
    pub fn balance(&self) -> u64 {
        self.kept
    }

    /// What the next turn may draw.
    #[inline]
    pub fn offer(&self, budget: u64) -> u64 {
        self.kept.min(Limits::MOST_TURNS_DRAWN * budget)
    }

    /// What the present turn may draw.
    #[inline]
    pub fn lent(&self) -> u64 {
        self.lent
    }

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

impl Host {
    /// Returns all the fuel that the turn may use.
    #[inline]
    pub(super) fn begin_turn(&mut self) -> u64 {
        self.bank.lent = self.bank.offer(self.budget);
        self.bank.kept -= self.bank.lent;
        (self.clock.readings, self.clock.has_slept) = (0, false);
        self.budget + self.bank.lent
    }

    /// `left` is what remains of that.
    #[inline]
    pub(super) fn end_turn(&mut self, left: u64, is_lost: bool) {
        let drawn = self.bank.lent.saturating_sub(left);
        (self.bank.kept, self.bank.lent) = (self.bank.left(left), 0);
        if drawn > 0 {
            self.bank.has_helped |= !is_lost;
            self.clock.pass(self.clock.time_of(drawn, self.budget));
        }
    }

    /// For a turn that has used all of that. A bot that watches the clock, or whose searches have
    /// ended while its bank lasted, has no endless loop.
    #[cold]
    pub(super) fn explain_overrun(&self, limits: &Limits, is_script: bool) -> Cause {
        let (Bank { kept, lent, has_helped }, turn_ms) = (&self.bank, limits.turn_ms);
        let is_short = *lent < Limits::MOST_TURNS_DRAWN * self.budget;
        let advice = match () {
            () if self.clock.has_slept => {
                cause!(
                    "said-fuel-sleep",
                    "it ran out of fuel, which sleeping spends too: sleep less"
                )
            }
            () if self.clock.readings > 1 => {
                cause!(
                    "said-fuel-clock",
                    "it ran out of fuel while watching the clock: stop sooner"
                )
            }
            () if is_short && *has_helped => {
                cause!("said-fuel-search", "it ran out of fuel: search less")
            }
            () => Fault::out_of_fuel().message,
        };
        let turn =
            cause!("said-turn-lasts", "A turn lasts {ms} ms on the bot's clock", ms = turn_ms);
        let work = native_time(self.budget, is_script);
        let work = (work.as_millis() < u128::from(turn_ms / 2)).then(|| {
            let time = Roughly::from(work).to_string();
            cause!("said-turn-work", "Its fuel does about {time} of a laptop's work", time)
        });
        let bank = match (limits.bank_ms, kept) {
            (0, _) => None,
            (ms, 0) => {
                Some(cause!("said-bank-spent", "Its bank of {ms} ms for the game is spent", ms))
            }
            _ => Some(cause!(
                "said-bank-drawn",
                "It drew {ms} ms more from its bank, which is the most for one turn",
                ms = limits.most_drawn_ms()
            )),
        };
        let sentences = [advice, turn].into_iter().chain(work).chain(bank);
        Cause::said(Vec::from_iter(sentences.map(|it| it.to_string())).join(". "))
    }
}
