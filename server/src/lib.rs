//! The REST interface, and the processes that run it: [`serve`] and [`work`].

mod allocator;
mod api;
mod database;
mod health;
mod http;
mod logs;
mod process;
mod serve;
mod work;

pub use database::Database;
pub use logs::LogFormat;
pub use process::open_arena;
pub use serve::{ServeOptions, serve};
pub use work::{WorkOptions, work};
