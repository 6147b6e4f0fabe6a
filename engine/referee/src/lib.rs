//! The sandbox, the game loop and replays.
//!
//! A [`Referee`] turns uploads into [`Bot`]s and plays a [`Fixture`] into a [`Replay`]. The same
//! bots and seed give the same game, to the last unit of fuel, on any machine under any load.
//!
//! A game is a [`Description`]: one of the [`Registry`]'s, or an organiser's [`Package`].
//!
//! A bot's fault is a value ([`Reason`], [`Refusal`]). A fault of the host ([`HostFault`]) or of a
//! package's rules ([`GameFault`]) is an error, and never counts against a bot.

#![warn(missing_docs)]

pub mod conveyor;
pub mod diplomacy;
pub mod package;

mod budget;
mod digest;
mod error;
mod examination;
mod export;
mod fixture;
mod game;
mod journal;
mod limits;
mod metering;
mod module;
mod outcome;
mod profile;
mod reason;
mod referee;
mod registry;
mod replay;
mod replay_error;
mod sandbox;
mod settings;
mod stepper;
mod stream;
mod sys;
mod verify;
mod versions;
mod watch;

pub use budget::{FUEL_PER_MS, Roughly, cpu_time};
pub use digest::Digest;
pub use error::{CheckError, Crash, GameFault, HostFault, PlayError, Refusal};
pub use examination::Examined;
pub use fixture::{Entrant, Fixture, Played};
pub use game::{BotResult, Description, Frames, Lineup, RuleSettings, SeatOutcome, SettingError};
pub use journal::{Journal, Loss, Mark, TurnLog};
pub use limits::Limits;
pub use module::compiler::{Compiler, run_compiler_if_asked};
pub use module::file_kind::not_a_module;
pub use module::runtimes::RuntimeSource;
pub use outcome::GameResult;
pub use package::Package;
pub use profile::{FunctionFuel, Profile};
pub use reason::Reason;
pub use referee::Referee;
pub use registry::{Registry, UnknownGame};
pub use replay::Replay;
pub use replay_error::ReplayError;
pub use sandbox::{Bot, Params, TooSlow};
pub use settings::Settings;
pub use stallmanite_cause::Diagnostic;
pub use stallmanite_scripts::{Language, Script, ScriptLanguage};
pub use stepper::Stepper;
pub use stream::{MAX_SEED, Stream, random_seed};
pub use verify::{Mismatch, Proof, VerifyError};
pub use versions::Versions;
pub use watch::Watch;
