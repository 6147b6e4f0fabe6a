//! A bot's fuel in real terms, and what it can cost.

use std::time::Duration;

use stallmanite_referee::{Limits, Roughly};
use stallmanite_types::Contest;

use crate::terminal::thousands;

/// What a bot has to think with.
pub fn describe(limits: &Limits) -> String {
    let [python, cpp] = [limits.turn_in_python(), limits.turn_in_cpp()].map(Roughly::from);
    let [turn, bank, most] =
        [limits.turn_ms, limits.bank_ms, limits.most_drawn_ms()].map(thousands);
    let turn = format!(
        "A turn lasts {turn} ms on a bot's clock, and does a laptop's work of about {python} of \
         Python, or {cpp} of C++."
    );
    match limits.bank_ms {
        0 => turn,
        _ => format!(
            "{turn}\nEach bot has a bank of {bank} ms for the game, of which one turn may draw {most} ms."
        ),
    }
}

/// What a contest costs if each game takes so much CPU time.
pub fn cost(game: Duration) -> String {
    let games = Contest::LADDER_GAMES;
    let [game, ladder] = [game, game.saturating_mul(games)].map(Roughly::from);
    format!("about {game} of CPU time, and an upload's {games} ladder games {ladder}")
}
