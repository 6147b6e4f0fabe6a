//! Tables, brackets, standings and ratings, for any game.
//!
//! Nothing here keeps state or does I/O. The caller stores the pairings and their results, and a
//! [`Tournament`] says what is due next. A bot is its index in the seeding, 0 being the top seed.
//!
//! ```
//! use stallmanite_formats::{Format, Meeting, Options, Placing, Plan, Tally, Tournament};
//!
//! // Five bots, in a game of two seats whose tables play one game on each seed.
//! let plan = Plan::new(&Options::new(Format::SingleElimination), 5, 2, |_| 1)?;
//! let tournament = Tournament::new(plan, 2005);
//! let mut meetings = Vec::new();
//! loop {
//!     let pairings = tournament.next_pairings(&meetings);
//!     if pairings.is_empty() {
//!         break;
//!     }
//!     for mut table in pairings.into_iter().map(Meeting::new) {
//!         while let Some(leg) = tournament.legs_due(&table).pop() {
//!             // Here one would play on `leg.seed`. Let the better seed win.
//!             let placing = |&bot| Placing { rank: bot as u32 + 1, score: 0.0 };
//!             let mut tally = Tally::new(2);
//!             let seated = tournament.seating(&table.pairing, leg.number);
//!             tally.add_game(&seated.iter().map(placing).collect::<Vec<_>>());
//!             tournament.record(&mut table, leg.number, &tally);
//!         }
//!         meetings.push(table);
//!     }
//! }
//! let ranks: Vec<u32> = tournament.standings(&meetings).iter().map(|line| line.rank).collect();
//! assert_eq!(ranks, [1, 2, 3, 3, 5]);
//! # Ok::<(), stallmanite_formats::PlanError>(())
//! ```

mod comparison;
mod double_elimination;
mod format;
mod groups;
mod knockout;
mod ladder;
mod lot;
mod pairing;
mod plan;
mod ratings;
mod round_robin;
mod standings;
mod swiss;
mod tally;
mod tournament;
mod verdict;

pub use comparison::{Comparison, Interval};
pub use format::{Format, Options};
pub use ladder::{Climber, Estimate, Ladder};
pub use lot::MAX_SEED;
pub use pairing::{Leg, Meeting, Pairing, Stage};
pub use plan::{MAX_GAMES, Plan, PlanError};
pub use ratings::{Provisional, Rating, RatingFit, Ratings};
pub use standings::Standing;
pub use tally::{Placing, Tally};
pub use tournament::Tournament;
pub use verdict::Verdict;
