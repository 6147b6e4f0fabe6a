//! A bot's time and memory: what a game gives by default, and what fuel comes to in real terms.

use std::fmt;
use std::time::Duration;

use crate::Limits;

/// The fuel with which a compiled bot does what it would in a millisecond on an ordinary laptop.
/// The benchmark `time` measures it, and the next.
pub const FUEL_PER_MS: u64 = 16_000_000;
/// An interpreter's instructions are simple ones, of which a processor runs twice as many.
const SCRIPT_FACTOR: u64 = 2;
/// Where fuel is given by number, it is far less than a turn's time, and scripts are helped more.
const SCRIPT_FACTOR_BY_NUMBER: u64 = 10;
/// What the sandbox runs in a millisecond of CPU time.
const FUEL_PER_CPU_MS: u64 = 10_000_000;

const TURN_MS: u64 = 250;
/// A game that states no budget shares this among a bot's turns.
const GAME_MS: u64 = 10_000;
/// With this, a script has what every such game gave it in 0.2.0.
const LEAST_SHARE: u64 = 25_000_000;

/// What a game gives each bot unless a contest says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub turn_ms: u64,
    pub bank_ms: u64,
    pub fuel: u64,
    pub script_fuel_factor: u64,
    pub memory_mib: u64,
}

impl Budget {
    pub const fn of_fuel(fuel: u64) -> Budget {
        let script_fuel_factor = SCRIPT_FACTOR_BY_NUMBER;
        Budget { turn_ms: TURN_MS, bank_ms: 0, fuel, script_fuel_factor, memory_mib: 32 }
    }

    /// A manifest's. A longer search builds a larger tree, so memory follows from time too.
    pub fn of_game(turn_ms: Option<u64>, fuel: Option<u64>, most_turns: u32) -> Budget {
        let share = (GAME_MS * FUEL_PER_MS / u64::from(most_turns))
            .clamp(LEAST_SHARE, TURN_MS * FUEL_PER_MS);
        let unstated = Budget { script_fuel_factor: SCRIPT_FACTOR, ..Budget::of_fuel(share) };
        let budget = unstated.with(turn_ms, fuel);
        match fuel {
            Some(_) => budget,
            None => {
                let memory_mib = (budget.fuel / FUEL_PER_MS).next_power_of_two().clamp(32, 256);
                Budget { memory_mib, ..budget }
            }
        }
    }

    /// Fuel that is not given follows from a time that is.
    pub fn with(self, turn_ms: Option<u64>, fuel: Option<u64>) -> Budget {
        let (fuel, script_fuel_factor) = match (fuel, turn_ms) {
            (Some(fuel), _) => (fuel, SCRIPT_FACTOR_BY_NUMBER),
            (None, Some(turn_ms)) => (turn_ms * FUEL_PER_MS, SCRIPT_FACTOR),
            (None, None) => (self.fuel, self.script_fuel_factor),
        };
        Budget { turn_ms: turn_ms.unwrap_or(self.turn_ms), fuel, script_fuel_factor, ..self }
    }
}

/// About how much CPU time the sandbox takes to run so much fuel.
pub fn cpu_time(fuel: f64) -> Duration {
    Duration::from_secs_f64(fuel / FUEL_PER_CPU_MS as f64 / 1e3)
}

/// How long a laptop takes, outside the sandbox, over what a bot does with so much fuel.
pub(crate) fn native_time(fuel: u64, is_script: bool) -> Duration {
    let rate = FUEL_PER_MS * if is_script { SCRIPT_FACTOR } else { 1 };
    Duration::from_secs_f64(fuel as f64 / rate as f64 / 1e3)
}

/// These are of a contest's limits, not of a bot's own.
impl Limits {
    /// A script's fuel for a turn.
    pub fn script_fuel(&self) -> u64 {
        self.for_script(0).fuel
    }

    /// How long native C++ takes over what a compiled bot can do in a turn.
    pub fn turn_in_cpp(&self) -> Duration {
        native_time(self.fuel, false)
    }

    /// How long native CPython takes over what a script can do in a turn.
    pub fn turn_in_python(&self) -> Duration {
        native_time(self.script_fuel(), true)
    }

    /// About how much CPU time a game takes if scripts at so many `seats` spend their banks, and
    /// all their fuel in so many `turns` between them.
    pub fn cpu_of_game(&self, seats: usize, turns: u64) -> Duration {
        let script = self.for_script(0);
        let (own, banks) = (script.fuel as f64 * turns as f64, script.bank() as f64 * seats as f64);
        cpu_time(own + banks.min(own * Limits::MOST_TURNS_DRAWN as f64))
    }
}

/// A time to two or three digits, in the unit that suits it. The units are the same in French.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Roughly {
    /// So many units.
    pub value: f64,
    /// How many to show.
    pub decimals: usize,
    /// Its symbol.
    pub unit: &'static str,
}

impl From<Duration> for Roughly {
    fn from(time: Duration) -> Roughly {
        let (size, unit) = match time.as_secs_f64() {
            ..1e-4 => (1e-6, "µs"),
            ..1. => (1e-3, "ms"),
            ..100. => (1., "s"),
            ..6000. => (60., "min"),
            _ => (3600., "h"),
        };
        let value = time.as_secs_f64() / size;
        let most = usize::from(value < 10.) + usize::from(value < 1.);
        let digits = format!("{value:.most$}");
        let decimals = digits.split_once('.').map_or(0, |(_, it)| it.trim_end_matches('0').len());
        Roughly { value, decimals, unit }
    }
}

impl fmt::Display for Roughly {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.*} {}", self.decimals, self.value, self.unit)
    }
}
