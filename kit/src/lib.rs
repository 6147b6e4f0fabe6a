//! Starter bots, and the compilers that turn sources into modules.

pub mod house;
