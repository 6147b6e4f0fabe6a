//! The contestant's commands, through the real programs, compilers and sandbox.

#[path = "../support/server.rs"]
mod server;
#[path = "../support/mod.rs"]
mod support;

mod bots;
mod conformance;
mod cpp_api;
mod cpp_rules;
mod cpp_sources;
mod folder;
mod habits;
mod play;
mod scripts;
mod starters;
mod submit;
mod tutorial;
