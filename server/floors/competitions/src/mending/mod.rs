//! Faults in a game's rules: telling staff of them, going on past them, and keeping what a mended
//! version leaves unchanged.

mod carry;
mod faults;
mod readers;

pub(crate) use carry::{may_carry, ruleset_changed};
