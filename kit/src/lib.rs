//! Starter bots, and the compilers that turn sources into modules.

mod archive;
mod builder;
mod cargo;
mod cpp;
mod debug_info;
mod error;
pub mod folders;
pub mod house;
mod names;
mod project;
mod script;
mod source;
mod starter;

pub use builder::{BuildLimits, Builder, BuilderError, Diagnostic, Refused};
pub use error::BuildError;
pub use names::{SdkName, sdk_names};
pub use project::Project;
pub use source::{Built, HandIn, Source};
pub use starter::{Language, Starter, StarterError};
