//! Starter bots, and the compilers that turn sources into modules.

mod archive;
mod cargo;
mod cpp;
mod debug_info;
mod error;
pub mod folders;
pub mod house;
mod source;
mod starter;

pub use error::BuildError;
pub use source::{Built, HandIn, Source};
pub use starter::{Language, Starter, StarterError};
