//! The REST interface, and the processes that run it: [`serve`] and [`work`].

// The arena's futures nest deeply, and the compiler recurses to lay them out.
#![recursion_limit = "256"]

mod allocator;
mod api;
mod database;
mod health;
mod http;
mod logs;
mod process;
mod serve;
mod sign_on;
mod work;

pub use database::Database;
pub use logs::LogFormat;
pub use process::open_arena;
pub use serve::{ServeOptions, serve};
pub use sign_on::SignOnOptions;
pub use work::{WorkOptions, work};
