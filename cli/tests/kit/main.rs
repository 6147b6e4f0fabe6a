//! The contestant's commands, through the real programs, compilers and sandbox.

#[path = "../support/mod.rs"]
mod support;

mod bots;
mod conformance;
mod cpp_api;
mod cpp_sources;
mod folder;
mod play;
mod starters;
