//! The stand-in for the conveyor imports in native builds.

use std::cell::{Cell, RefCell};

use stallmanite_rules::conveyor::State;
use stallmanite_rules::conveyor::view::{self, SIZE, View};

use super::testing::Mark;
use super::{Action, Pos, Rgb, Seat};
use crate::host::outside_a_turn;

thread_local! {
    static VIEW: RefCell<[u8; SIZE]> = const { RefCell::new([0; SIZE]) };
    /// The action so far, or `None` outside a turn.
    static ACTION: Cell<Option<Action>> = const { Cell::new(None) };
    static MARKS: RefCell<Vec<Mark>> = const { RefCell::new(Vec::new()) };
}

/// Writes the part of the view that all seats share.
#[inline]
pub fn show(state: &State) {
    assert!(ACTION.get().is_none(), "a bot cannot play a test game inside its turn");
    VIEW.with_borrow_mut(|buffer| view::write_turn(state, buffer));
}

/// Runs `bot` in `seat` of the state last shown, and replaces `marks` with those it draws.
#[inline]
pub fn play_turn(state: &State, seat: Seat, marks: &mut Vec<Mark>, bot: impl FnOnce()) -> Action {
    VIEW.with_borrow_mut(|buffer| view::write_settings(state.settings(), seat, buffer));
    play_shown(marks, bot)
}

pub fn answer(view: &[u8], bot: impl FnOnce()) -> Vec<u8> {
    VIEW.with_borrow_mut(|buffer| buffer.copy_from_slice(view));
    vec![play_shown(&mut Vec::new(), bot).code()]
}

#[inline]
fn play_shown(marks: &mut Vec<Mark>, bot: impl FnOnce()) -> Action {
    /// Ends the turn even if the bot panics.
    struct Turn<'a>(&'a mut Vec<Mark>);
    impl Drop for Turn<'_> {
        #[inline]
        fn drop(&mut self) {
            ACTION.set(None);
            MARKS.with_borrow_mut(|drawn| {
                if !(drawn.is_empty() && self.0.is_empty()) {
                    *self.0 = std::mem::take(drawn);
                }
            });
        }
    }

    ACTION.set(Some(Action::Pass));
    let _turn = Turn(marks);
    bot();
    ACTION.get().unwrap_or_default()
}

#[inline]
fn require_turn() {
    if ACTION.get().is_none() {
        outside_a_turn();
    }
}

#[inline]
pub fn with_view<T>(read: impl FnOnce(View) -> T) -> T {
    require_turn();
    VIEW.with_borrow(|buffer| read(View(buffer)))
}

#[inline]
pub fn act(action: Action) {
    require_turn();
    ACTION.set(Some(action));
}

pub fn mark(pos: Pos, colour: Rgb, text: &str) {
    require_turn();
    MARKS.with_borrow_mut(|marks| marks.push(Mark { pos, colour, text: text.to_owned() }));
}
