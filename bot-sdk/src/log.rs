//! The turn's log.

use std::fmt;

/// Adds a line to this turn's log, formatted as by `println!`.
///
/// Only the bot's owner and admins see it. By default a log is cut at 4 KiB a turn and 256 KiB a
/// game; the turn stands.
///
/// ```
/// # stallmanite_sdk::conveyor::testing::Game::new(1).play_turn(|_| {
/// let plans = 12;
/// stallmanite_sdk::log!("tried {plans} plans");
/// # });
/// ```
#[doc(alias("printf", "cout", "cerr", "println"))]
#[macro_export]
macro_rules! log {
    () => {
        $crate::log!("")
    };
    ($($format:tt)+) => {
        $crate::__private::log_line(::core::format_args!($($format)+))
    };
}

/// Formats the whole line first, since each call to the host has a price.
pub fn log_line(text: fmt::Arguments) {
    let mut line = fmt::format(text);
    line.push('\n');
    crate::host::log(&line);
}
