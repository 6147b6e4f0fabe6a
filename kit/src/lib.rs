//! Starter bots, and the compilers that turn sources into modules.

mod archive;
mod bot_name;
mod builder;
mod cargo;
mod cpp;
mod debug_info;
mod error;
pub mod folders;
pub mod games;
pub mod house;
mod lines;
mod names;
mod project;
mod rust_habits;
mod script;
mod source;
mod starter;
mod zip_reader;

pub use bot_name::check_bot_name;
pub use builder::{BuildLimits, Builder, BuilderError, Diagnostic, Refused};
pub use error::BuildError;
pub use names::{SdkName, sdk_names};
pub use project::Project;
pub use source::{Built, HandIn, Source};
pub use starter::{Starter, StarterError};
pub use zip_reader::{ZipEntry, ZipReader};
