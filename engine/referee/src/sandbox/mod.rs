//! Runs bots turn by turn, within their limits. It knows no game: a game shows a view, asks a
//! seat, and gets back the bytes that its own host calls left in [`Host::answer`].

mod backstop;
mod calls;
mod fault;
mod fuel;
mod host;
mod log;
mod penalty;
mod runner;
mod runtime;
mod saves;
mod script;
mod stack;
mod table;
mod wasi;

pub use backstop::Pace;
pub use calls::{Call, watch};
pub use fault::Fault;
pub use host::Host;
pub use runner::Explanation;
pub use runtime::{Cpu, Runtime, Target};
pub use script::Script;
pub use stack::on_bot_stack;
pub use table::{Hall, StartUp, Table, stream_prefix, try_start_up};
