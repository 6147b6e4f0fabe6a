//! A bot's files, starter bots, and the compilers that turn sources into modules.

mod archive;
mod bot_name;
mod builder;
mod cargo;
mod cpp;
mod debug_info;
mod error;
mod files;
pub mod folders;
pub mod games;
mod habits;
pub mod house;
mod lines;
mod names;
mod source;
mod starter;
mod zip_reader;

pub use archive::File;
pub use bot_name::check_bot_name;
pub use builder::{BuildLimits, Builder, BuilderError, Built, Refused, Toolset, Tried};
pub use error::BuildError;
pub use files::sorting::imports;
pub use files::{BotFiles, LeftOut, clutter_among, is_clutter, library_for, sift, sift_zip};
pub use names::{SdkName, sdk_names};
pub use source::{Compiled, Profile, Source};
pub use stallmanite_cause::Diagnostic;
pub use stallmanite_scripts::Language;
pub use starter::{Starter, StarterError};
pub use zip_reader::{ZipEntry, ZipReader};
