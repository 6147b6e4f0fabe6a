//! The Rust SDK as a table of calls, which every script runtime links.
//!
//! A language's C code turns values to and from its own (`shared/bridge.h`), and builds its modules
//! from what `bridge_describe` lists. So the SDK is written once, and every call runs the Rust rules.

#[macro_use]
mod call;

mod common;
mod conveyor;
mod diplomacy;
mod exchange;
mod exports;
#[cfg(target_arch = "wasm32")]
mod heap;
mod settings;
mod types;
mod value;
