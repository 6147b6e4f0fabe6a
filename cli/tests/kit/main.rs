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
mod every_game;
mod folder;
mod games_as_data;
mod habits;
mod other_languages;
mod own_game;
mod packages;
mod play;
mod profiles;
mod scripts;
mod starters;
mod submit;
mod tuning;
mod tutorial;
