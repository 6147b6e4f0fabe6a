//! Runs bots turn by turn, within their limits. It knows no game: a game shows a view, asks a
//! seat, and gets back the bytes that its own host calls left in [`Host::answer`].

mod assemblyscript;
mod backstop;
mod bank;
mod bot;
mod calls;
mod clock;
mod fault;
mod files;
mod fuel;
mod host;
mod lines;
mod log;
mod losses;
mod params;
mod penalty;
mod profiler;
mod program;
mod restarts;
mod runner;
mod runtime;
mod saves;
mod script;
mod stack;
mod table;
mod wasi;

pub use backstop::{Pace, TooSlow};
pub use bot::{Bot, Code, Setup};
pub use calls::{Call, watch};
pub use fault::Fault;
pub use files::Library;
pub use host::Host;
pub use lines::plain_name;
pub use params::Params;
pub use profiler::{Profiler, Subject};
pub use program::{Failure, Program, StartUp, try_start_up};
pub use restarts::note_look;
pub use runner::Explanation;
pub use runtime::{Abi, Cpu, Runtime, Target};
use script::Script;
pub use stack::on_bot_stack;
pub use table::{Seating, Table, stream_prefix};
