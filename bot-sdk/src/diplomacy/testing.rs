//! Runs bots natively, for `cargo test` and debuggers.
//!
//! Set up a position and ask for orders, or play a whole game:
//!
//! ```
//! use stallmanite_sdk::diplomacy::testing::Game;
//! use stallmanite_sdk::diplomacy::{self, Phase, Position, Power, Province, Unit};
//!
//! fn play() {
//!     let _ = diplomacy::order_text("Mar-Spa");
//! }
//!
//! let mut position = Position::empty(Phase::FIRST);
//! position.place(Unit::army(Power::France, Province::Mar)).unwrap();
//! let orders = Game::at(1, position).ask(Power::France, play);
//! assert_eq!(orders[0].to_string(), "A MAR - SPA");
//!
//! // France plays, and the other six hold.
//! let centres = Game::new(1).play(|power| if power == Power::France { play() });
//! assert_eq!(centres[Power::France], 4);
//! ```
//!
//! A seed gives the same game as in the sandbox, with these differences:
//!
//! - Fuel is not metered; see [`fuel_left`](crate::fuel_left).
//! - A panic or a bad call fails the test, where the sandbox would only lose the turn.
//! - The powers share the program's `static` items.

use stallmanite_rules::diplomacy::{Settings, State};

use super::{ByPower, Order, Position, Power, Report, host};
use crate::host::{Guest, seeded_stream};

const DEFAULT_FUEL: u64 = 50_000_000;

/// A game of Diplomacy on this thread, with no sandbox.
pub struct Game {
    state: State,
    guests: ByPower<Guest>,
    fuel: u64,
}

impl Game {
    /// Spring 1901, in a game that ends in 1920.
    pub fn new(seed: u64) -> Game {
        Game::at(seed, Position::opening())
    }

    /// A game taken up at `position`, with no history, that ends in 1920.
    pub fn at(seed: u64, position: Position) -> Game {
        let guest =
            |power| Guest::new(Box::new(seeded_stream(seed, &format!("bot/{}", power as u8))));
        let state = State::from_position(Settings::default(), position);
        Game { state, guests: ByPower::from_fn(guest), fuel: DEFAULT_FUEL }
    }

    /// The same game, ending in another year. Call it before playing.
    ///
    /// # Panics
    ///
    /// If the year is not from 1901 to 2100.
    #[track_caller]
    pub fn until(self, last_year: u16) -> Game {
        let settings = Settings::new(last_year).expect("the last year must be from 1901 to 2100");
        Game { state: State::from_position(settings, self.position().clone()), ..self }
    }

    /// Sets what [`fuel_left`](crate::fuel_left) counts down from each turn: 50,000,000 by default.
    pub fn set_fuel(&mut self, fuel: u64) {
        self.fuel = fuel;
    }

    /// The board as it stands.
    pub fn position(&self) -> &Position {
        self.state.position()
    }

    /// Whether a power has won alone, or the last autumn has been played.
    pub fn is_over(&self) -> bool {
        self.state.is_over()
    }

    /// Runs `bot` as `power` and returns its orders, without playing them. What it saves stays.
    pub fn ask(&mut self, power: Power, bot: impl FnOnce()) -> Vec<Order> {
        host::play_turn(&self.state, power, || self.guests[power].play_turn(self.fuel, bot))
    }

    /// Plays one phase and returns each order's result. `bots` is called for each power that has
    /// a turn, as that power's bot.
    pub fn play_phase(&mut self, mut bots: impl FnMut(Power)) -> &[Report] {
        let mut orders = Vec::new();
        for power in Power::ALL {
            if self.position().has_turn(power) {
                orders.extend(self.ask(power, || bots(power)));
            }
        }
        self.state.step(&orders)
    }

    /// Plays the remaining phases as [`play_phase`](Game::play_phase) does, and returns each
    /// power's number of centres.
    pub fn play(&mut self, mut bots: impl FnMut(Power)) -> ByPower<usize> {
        while !self.is_over() {
            self.play_phase(&mut bots);
        }
        ByPower::from_fn(|power| self.position().centres(power).len())
    }

    /// What the power's bot logged when it last ran.
    pub fn log(&self, power: Power) -> &str {
        self.guests[power].log()
    }
}
