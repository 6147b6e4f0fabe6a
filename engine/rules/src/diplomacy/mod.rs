//! Diplomacy on the standard map, with no press.
//!
//! A [`Position`] is a plain value that adjudicates [`Order`]s, so a search copies it and tries
//! moves. A [`State`] is a whole game.
//!
//! ```
//! use stallmanite_rules::diplomacy::{Order, Position, Power, Province, Verdict};
//!
//! let mut position = Position::opening();
//! let orders = [
//!     Order::parse("Par-Bur", Power::France, &position)?,
//!     Order::parse("A Marseilles S Par -> Bur", Power::France, &position)?,
//!     Order::parse("A MUN - BUR", Power::Germany, &position)?,
//! ];
//! let reports = position.adjudicate(&orders);
//! assert_eq!(reports[2].verdict, Verdict::Bounced);
//! assert_eq!(position.unit_at(Province::Bur).unwrap().power, Power::France);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod borders;
mod check;
mod convoy;
mod distance;
pub mod encoding;
mod legal;
mod location;
mod movement;
mod order;
mod phase;
mod position;
mod power;
mod province;
mod provinces;
mod retreat;
pub mod sheet;
mod state;
mod text;
mod unit;
mod verdict;
pub mod view;
mod winter;

pub use location::{Coast, Location};
pub use order::Order;
pub use phase::{Phase, Stage};
pub use position::{Misplaced, Position};
pub use power::{ByPower, Power};
pub use province::{Province, Terrain};
pub use provinces::{Provinces, ProvincesIter};
pub use state::{Settings, State};
pub use text::TextError;
pub use unit::{Unit, UnitKind};
pub use verdict::{Illegal, Report, Verdict};

/// Changes whenever the same orders could give another game.
pub const RULES_VERSION: u32 = 1;

/// The year in which a game starts.
pub const FIRST_YEAR: u16 = 1901;
/// A power that owns this many centres wins alone.
pub const CENTRES_TO_WIN: usize = 18;
