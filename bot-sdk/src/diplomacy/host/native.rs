//! The stand-in for the Diplomacy imports in native builds.

use std::cell::RefCell;

use stallmanite_rules::diplomacy::view::{self, SIZE, View};
use stallmanite_rules::diplomacy::{Order, Power, State, sheet};

use crate::host::{bad_call, outside_a_turn};

struct Turn {
    view: [u8; SIZE],
    sheet: Vec<u8>,
}

thread_local!(static TURN: RefCell<Option<Turn>> = const { RefCell::new(None) });

/// Runs `bot` as `power`, and returns its orders.
pub fn play_turn(state: &State, power: Power, bot: impl FnOnce()) -> Vec<Order> {
    let mut view = [0; SIZE];
    view::write_power(power, &mut view);
    view::write_turn(state, &mut view);
    sheet::read(&answer(&view, bot), power)
}

/// The same on a view, and it returns the sheet of orders.
pub fn answer(view: &[u8], bot: impl FnOnce()) -> Vec<u8> {
    /// Ends the turn even if the bot panics.
    struct Ending;
    impl Drop for Ending {
        fn drop(&mut self) {
            TURN.set(None);
        }
    }

    assert!(TURN.with_borrow(Option::is_none), "a bot cannot play a test game inside its turn");
    let view = view.try_into().expect("a view keeps its size");
    TURN.set(Some(Turn { view, sheet: Vec::new() }));
    let _ending = Ending;
    bot();
    TURN.take().map_or_else(Vec::new, |turn| turn.sheet)
}

fn with_turn<T>(call: impl FnOnce(&mut Turn) -> T) -> T {
    TURN.with_borrow_mut(|turn| turn.as_mut().map(call)).unwrap_or_else(|| outside_a_turn())
}

pub fn with_view<T>(read: impl FnOnce(View) -> T) -> T {
    with_turn(|turn| read(View(&turn.view)))
}

pub fn order(code: u64) {
    if let Err(refusal) = with_turn(|turn| sheet::add(&mut turn.sheet, code)) {
        bad_call(&refusal.to_string());
    }
}
