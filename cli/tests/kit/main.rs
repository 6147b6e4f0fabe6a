//! The contestant's commands, through the real programs, compilers and sandbox.

#[path = "../support/server.rs"]
mod server;
#[path = "../support/mod.rs"]
mod support;

mod bot_files;
mod bots;
mod compiled_files;
mod conformance;
mod cpp_api;
mod cpp_rules;
mod cpp_sources;
mod crashes;
mod every_game;
mod exact_json;
mod folder;
mod forward_model;
mod games_as_data;
mod habits;
mod lost_turns;
mod mending;
mod other_languages;
mod own_game;
mod packages;
mod play;
mod profiles;
mod scripts;
mod secret_bots;
mod starters;
mod submit;
mod time;
mod tuning;
mod tutorial;
