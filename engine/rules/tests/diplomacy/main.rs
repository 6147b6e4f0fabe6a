//! The Diplomacy rules, from outside.

mod allocation;
mod cases;
mod game;
mod map;
mod properties;
mod support;
mod text;
mod verdicts;
