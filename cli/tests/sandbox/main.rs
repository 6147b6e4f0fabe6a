//! What the sandbox promises, through the real program and its real compiler process.

mod compiling;
mod same_game;
#[path = "../support/mod.rs"]
mod support;
mod verify;
