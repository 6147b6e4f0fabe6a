//! All that the referee asks of the operating system, which each one answers in its own way.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// The limit that ended a child process.
pub enum Exceeded {
    Time,
    Memory,
}
