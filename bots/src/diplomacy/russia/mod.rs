//! The strategy of the paper *Züge Russland*, as `docs/diplomacy-russia.md` states it.
//!
//! The paper is about Russia. In another seat the bot skips the opening and uses the general
//! attack direction. Its log names the rule behind each order.

// In the paper's order, which `rustfmt` keeps where blank lines part them.
mod opening;

mod terms;

mod movement;

mod cooperation;
mod matching;

mod priorities;
mod two_turn_rule;

mod direction;

mod retreats;

mod winter;

use stallmanite_sdk::diplomacy::{self, FIRST_YEAR, Order, Power, Stage};
use stallmanite_sdk::log;

use terms::Board;

/// Plays one turn.
pub fn play() {
    let board = Board::new(diplomacy::power(), diplomacy::position());
    let phase = board.position.phase();
    let is_opening = board.me == Power::Russia && phase.year == FIRST_YEAR;
    match phase.stage {
        Stage::Spring if is_opening => opening::spring(&board),
        Stage::Autumn if is_opening => opening::autumn(&board),
        Stage::Spring | Stage::Autumn => movement::play(&board),
        Stage::SpringRetreats | Stage::AutumnRetreats => retreats::play(&board),
        Stage::Winter if board.position.removals_due(board.me) > 0 => winter::remove(&board),
        Stage::Winter if is_opening => opening::winter(&board),
        Stage::Winter => winter::build(&board),
    }
}

fn give(order: Order, rule: &str) {
    log!("{order}: {rule}");
    diplomacy::order(order);
}
