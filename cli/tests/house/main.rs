//! The Rust SDK and the conveyor house bots, in the real sandbox and natively.

mod averages;
mod probe;
mod reports;
mod sources;
#[path = "../support/mod.rs"]
mod support;
mod table;
