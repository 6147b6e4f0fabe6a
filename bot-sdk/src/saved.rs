//! Values that the host keeps for the whole game, even through lost turns.

use crate::host;

/// Keeps an integer for the rest of the game, even if this turn is then lost.
///
/// A name over 64 bytes, or more than 1 MiB saved in all, is a bad call, which loses the turn.
#[inline]
pub fn save_int(name: &str, value: i32) {
    host::save_int(name, value);
}

/// The integer last saved under `name`, if there is one.
#[inline]
pub fn recover_int(name: &str) -> Option<i32> {
    host::recover_int(name)
}

/// Keeps a copy of `values`, as [`save_int`] keeps an integer and within the same limits. Arrays
/// and integers have separate names.
#[inline]
pub fn save_tab(name: &str, values: &[i32]) {
    host::save_tab(name, values);
}

/// A copy of the array last saved under `name`, if there is one.
#[inline]
pub fn recover_tab(name: &str) -> Option<Vec<i32>> {
    host::recover_tab(name)
}
