//! Diplomacy: order your units each phase, and own 18 supply centres.
//!
//! A turn is a phase in which your power has something to order. Read the [`position`], and call
//! [`order`] once for each unit:
//!
//! ```
//! use stallmanite_sdk::diplomacy::{self, Provinces};
//!
//! fn play() {
//!     let (me, position) = (diplomacy::power(), diplomacy::position());
//!     let wanted = Provinces::CENTRES - position.centres(me);
//!     for unit in position.units_of(me) {
//!         if let Some(centre) = unit.steps().find(|to| wanted.contains(to.province())) {
//!             diplomacy::order(unit.move_to(centre));
//!         }
//!     }
//! }
//! # let orders = diplomacy::testing::Game::new(1).ask(diplomacy::Power::Turkey, play);
//! # assert_eq!(orders[0].to_string(), "A CON - BUL");
//! ```
//!
//! | for | use |
//! |---|---|
//! | legal orders | [`Position::legal_orders`], [`Position::legal_builds`], [`Position::check`] |
//! | the map | [`Unit::steps`], [`Unit::reach`], [`Unit::distance`], [`Province::neighbours`] |
//! | retreats | [`Position::dislodged`], [`Position::retreats`] |
//! | winter | [`Position::builds_due`], [`Position::build_sites`], [`Position::removals_due`] |
//! | what the others did | [`last_movement`], [`recent_orders`] |
//! | trying moves | clone the position, and call [`Position::advance`] with every power's orders |
//!
//! A unit with no legal order holds, or disbands if it is dislodged. The log says why, and the
//! turn is not lost.

#[cfg_attr(target_arch = "wasm32", path = "host/wasm.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "host/native.rs")]
pub(crate) mod host;
#[cfg(not(target_arch = "wasm32"))]
pub mod testing;

use stallmanite_rules::diplomacy::view::encode_order;
pub use stallmanite_rules::diplomacy::{
    ByPower, CENTRES_TO_WIN, Coast, FIRST_YEAR, Illegal, Location, Misplaced, Order, Phase,
    Position, Power, Province, Provinces, ProvincesIter, Report, Stage, Terrain, TextError, Unit,
    UnitKind, Verdict,
};

/// The power this bot plays.
#[inline]
#[doc(alias = "seat")]
pub fn power() -> Power {
    host::with_view(|view| view.power())
}

/// The phase being played.
#[inline]
pub fn phase() -> Phase {
    host::with_view(|view| view.phase())
}

/// How many phases have been played, with or without this power.
#[inline]
pub fn turn() -> u32 {
    host::with_view(|view| view.turn())
}

/// The game ends after this year's autumn, unless a power wins sooner.
#[inline]
pub fn last_year() -> u16 {
    host::with_view(|view| view.last_year())
}

/// A copy of the board, yours to change. Each call builds it again, so keep it for the turn.
pub fn position() -> Position {
    host::with_view(|view| view.position())
}

/// One report for each unit of the last movement phase, of every power. It is empty in spring 1901.
pub fn last_movement() -> Vec<Report> {
    host::with_view(|view| {
        view.reports().filter(|(phase, _)| phase.is_movement()).map(|(_, report)| report).collect()
    })
}

/// The [`last_movement`], then the retreats, builds and removals since, each with its phase.
/// Illegal orders are left out.
#[doc(alias = "last_phase")]
pub fn recent_orders() -> Vec<(Phase, Report)> {
    host::with_view(|view| view.reports().collect())
}

/// Gives an order. A later one for the same unit replaces it. Builds and removals count in the
/// sequence given, and more than 100 orders are a bad call.
#[inline]
pub fn order(order: Order) {
    host::order(encode_order(order));
}

/// Gives an order written as players write it, such as `A Par-Bur`, and returns what it read.
pub fn order_text(text: &str) -> Result<Order, TextError> {
    Order::parse(text, power(), &position()).inspect(|&read| order(read))
}
