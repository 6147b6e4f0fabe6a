//! The game's clock.

use std::ops::{Add, Sub};
use std::time::Duration;

/// Stands in for `std::time::Instant`, which panics in a bot.
///
/// The clock advances with the fuel used, and a turn lasts `turn_ms`, which is 250 by default. So a
/// search that watches it plays the same game on every machine.
///
/// ```
/// use std::time::Duration;
///
/// use stallmanite_sdk::Instant;
///
/// # stallmanite_sdk::conveyor::testing::Game::new(1).play_turn(|_| {
/// let start = Instant::now();
/// while start.elapsed() < Duration::from_millis(200) {
///     // Search.
/// }
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instant(Duration);

impl Instant {
    /// Reads the clock. In native code, each reading uses up 10,000 units of fuel.
    pub fn now() -> Instant {
        Instant(Duration::from_nanos(crate::host::nanoseconds()))
    }

    /// The time since then.
    pub fn elapsed(&self) -> Duration {
        Instant::now() - *self
    }

    /// The time from `earlier` to this, or zero if that is later.
    pub fn duration_since(&self, earlier: Instant) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

impl Add<Duration> for Instant {
    type Output = Instant;

    fn add(self, time: Duration) -> Instant {
        Instant(self.0 + time)
    }
}

impl Sub for Instant {
    type Output = Duration;

    fn sub(self, earlier: Instant) -> Duration {
        self.duration_since(earlier)
    }
}
