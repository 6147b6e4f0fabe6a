//! The host's stand-in for native builds. A bad call panics, which fails the test that made it.

mod store;
mod stream;

use std::cell::RefCell;

use store::Store;
pub use stream::{Stream, seeded_stream};

/// What one call of `fuel_left` uses up, since native code is not metered.
const FUEL_PER_READING: u64 = 10_000;

/// What the host keeps for one seat through one game.
pub struct Guest(Option<Box<Account>>);

struct Account {
    random: Stream,
    store: Store,
    log: String,
    fuel_left: u64,
    budget: u64,
    turns: u64,
}

thread_local! {
    static PLAYING: RefCell<Option<Box<Account>>> = const { RefCell::new(None) };
}

impl Guest {
    /// `random` is its seat's stream.
    pub fn new(random: Stream) -> Guest {
        let (store, log) = Default::default();
        let account = Account { random, store, log, fuel_left: 0, budget: 0, turns: 0 };
        Guest(Some(Box::new(account)))
    }

    /// Runs `bot` as one turn of this seat, with `fuel` to spend.
    #[inline]
    pub fn play_turn(&mut self, fuel: u64, bot: impl FnOnce()) {
        /// Takes the account back even if the bot panics.
        struct Lent<'a>(&'a mut Guest);
        impl Drop for Lent<'_> {
            #[inline]
            fn drop(&mut self) {
                self.0.swap();
            }
        }

        if let Some(account) = &mut self.0 {
            account.log.clear();
            (account.fuel_left, account.budget) = (fuel, fuel);
            account.turns += 1;
        }
        self.swap();
        let _lent = Lent(self);
        bot();
    }

    /// Runs `bot` on a view as the referee writes it for `abi`, and returns the answer that the
    /// sandbox's host calls would have left.
    pub fn answer(&mut self, abi: &str, view: &[u8], fuel: u64, bot: impl FnOnce()) -> Vec<u8> {
        let turn = || self.play_turn(fuel, bot);
        match abi {
            "conveyor" => crate::conveyor::host::answer(view, turn),
            "diplomacy" => crate::diplomacy::host::answer(view, turn),
            _ => {
                turn();
                Vec::new()
            }
        }
    }

    /// The log of its last turn.
    pub fn log(&self) -> &str {
        self.0.as_ref().map_or("", |account| &account.log)
    }

    #[inline]
    fn swap(&mut self) {
        PLAYING.with_borrow_mut(|playing| std::mem::swap(playing, &mut self.0));
    }
}

#[inline]
fn with_account<T>(call: impl FnOnce(&mut Account) -> T) -> T {
    PLAYING.with_borrow_mut(|account| call(account.as_mut().unwrap_or_else(|| outside_a_turn())))
}

#[cold]
pub fn outside_a_turn() -> ! {
    panic!("the SDK answers only during a turn: run the bot with its game's `testing` module")
}

#[cold]
pub fn bad_call(message: &str) -> ! {
    panic!("bad call: {message}")
}

#[inline]
pub fn random(max: i32) -> i32 {
    if max < 1 {
        bad_call(&format!("random needs a max of at least 1, not {max}"));
    }
    with_account(|account| (account.random)(max as u32) as i32)
}

#[inline]
pub fn fuel_left() -> u64 {
    with_account(|account| {
        account.fuel_left = account.fuel_left.saturating_sub(FUEL_PER_READING);
        account.fuel_left
    })
}

#[inline]
pub fn bank_left() -> u64 {
    0
}

pub fn nanoseconds() -> u64 {
    const PER_TURN: u64 = 250_000_000;
    let left = fuel_left();
    with_account(|account| {
        if left == 0 {
            panic!("the turn's 250 ms are over");
        }
        account.turns * PER_TURN + (account.budget - left) * PER_TURN / account.budget
    })
}

#[inline]
pub fn param(_: &str, default: f64) -> f64 {
    default
}

#[inline]
pub fn save_int(name: &str, value: i32) {
    with_account(|account| account.store.save_int(name, value));
}

#[inline]
pub fn recover_int(name: &str) -> Option<i32> {
    with_account(|account| account.store.recover_int(name))
}

pub fn save_tab(name: &str, values: &[i32]) {
    with_account(|account| account.store.save_tab(name, values));
}

pub fn recover_tab(name: &str) -> Option<Vec<i32>> {
    with_account(|account| account.store.recover_tab(name))
}

/// Prints too, so that a failing test shows the log.
pub fn log(text: &str) {
    with_account(|account| account.log.push_str(text));
    print!("{text}");
}
