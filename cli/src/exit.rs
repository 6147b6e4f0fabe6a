//! Exit statuses: 0 is success, 1 a refusal or mismatch, 2 wrong usage.

use std::fmt;
use std::io::{self, Write};
use std::process::ExitCode;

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
pub(crate) fn status(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.is::<OutputClosed>() {
        return ExitCode::SUCCESS;
    }
    let _ = writeln!(io::stderr(), "error: {}", terminal::safe_lines(&format!("{error:#}")));
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}
