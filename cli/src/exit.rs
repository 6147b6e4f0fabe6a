//! Exit statuses: 0 is success, 1 a refusal or mismatch, 2 wrong usage.

use std::fmt;
use std::io::{self, Write};

use crate::terminal::{self, OutputClosed};

#[derive(Debug)]
struct Usage(String);

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// An error that ends the program with status 2, for wrong usage that clap cannot see.
pub fn usage(message: impl fmt::Display) -> anyhow::Error {
    Usage(message.to_string()).into()
}

/// Reports how a command ended.
pub(crate) fn status(result: anyhow::Result<()>) -> u8 {
    let Err(error) = result else { return 0 };
    if error.is::<OutputClosed>() {
        return 0;
    }
    let _ = writeln!(io::stderr(), "error: {}", terminal::safe_lines(&format!("{error:#}")));
    if error.is::<Usage>() { 2 } else { 1 }
}
