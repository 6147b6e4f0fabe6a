//! The sandbox, the game loop and replays.
//!
//! A [`Referee`] turns uploads into [`Bot`]s and plays a [`Fixture`] into a [`Replay`]. The same
//! bots and seed give the same game, to the last unit of fuel, on any machine under any load.
//!
//! A bot's fault is a value ([`Reason`], [`Refusal`]); a fault of the host is an error
//! ([`HostFault`]), and never counts against a bot.

#![warn(missing_docs)]

pub mod conveyor;
pub mod diplomacy;

mod digest;
mod error;
mod examination;
mod fixture;
mod game;
mod journal;
mod metering;
mod module;
mod outcome;
mod referee;
mod replay;
mod sandbox;
mod settings;
mod stream;
mod verify;
mod versions;

pub use digest::Digest;
pub use error::{CheckError, HostFault, Refusal};
pub use examination::{Diagnostic, Examined};
pub use fixture::{Entrant, Fixture, Played};
pub use game::{Game, Lineup, RuleSettings, UnknownGame};
pub use journal::{Journal, Loss, Mark, TurnLog};
pub use module::compiler::{Compiler, run_compiler_if_asked};
pub use outcome::{BotResult, Outcome, Reason, SeatOutcome};
pub use referee::{Bot, Referee};
pub use replay::{Replay, ReplayError, TooSlow};
pub use settings::{Limits, SettingError, Settings};
pub use stallmanite_languages::{Script, ScriptLanguage};
pub use stream::{MAX_SEED, Stream, random_seed};
pub use verify::{Mismatch, Proof, VerifyError};
pub use versions::Versions;
