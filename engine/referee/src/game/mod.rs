//! The boundary between a game and everything else.
//!
//! A game is a [`Description`], whose [`Rules`] start a [`State`]. One loop plays any state with
//! bots, and one plays it back from a replay, to verify it or to make its frames.

mod description;
mod export;
mod frames;
mod play;
mod playback;
mod remarks;
mod rules;
mod seat_outcome;
mod settings_reader;
mod state;
mod stepping;

pub use description::Description;
pub(crate) use description::Facts;
pub(crate) use export::{BySeat, raw};
pub use frames::Frames;
pub(crate) use play::{Record, play};
pub(crate) use playback::{Cursor, PlaybackError};
pub use rules::Lineup;
pub(crate) use rules::{Opening, Rules, Running};
pub use seat_outcome::{BotResult, SeatOutcome};
pub(crate) use settings_reader::SettingsReader;
pub use settings_reader::{RuleSettings, SettingError};
pub(crate) use state::{Ending, MOST_SEATS, Overruled, Placing, Play, Plays, Seats, State, Track};
pub(crate) use stepping::Stepping;
