//! Writing to the user's terminal.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Whoever read standard output has had enough, as `head` does. The program ends quietly.
#[derive(Debug)]
pub(crate) struct OutputClosed;

impl fmt::Display for OutputClosed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("standard output is closed")
    }
}

impl std::error::Error for OutputClosed {}

/// Writes a line to standard output. Unlike `println!`, it does not panic on a closed pipe.
pub fn print(line: impl fmt::Display) -> anyhow::Result<()> {
    writeln!(io::stdout().lock(), "{line}").map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => OutputClosed.into(),
        _ => anyhow::Error::new(error).context("cannot write to standard output"),
    })
}

/// Writes a value to standard output as one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    print(json_line(value)?)
}

/// JSON lets some of the characters that steer a terminal stand raw; here they are escaped too.
fn json_line(value: &impl serde::Serialize) -> serde_json::Result<String> {
    let mut line = String::new();
    for c in serde_json::to_string(value)?.chars() {
        if steers(c) { line += &format!("\\u{:04x}", c as u32) } else { line.push(c) }
    }
    Ok(line)
}

fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes a line to standard error, made safe: for remarks that are not the command's result.
pub fn remark(line: impl fmt::Display) {
    let _ = writeln!(io::stderr(), "{}", safe_lines(&line.to_string()));
}

/// Someone else's text as one line, with whatever could steer a terminal spelled out.
pub fn safe(text: &str) -> String {
    escape(text, &[])
}

/// Like [`safe`], but keeps line breaks and tabs.
pub fn safe_lines(text: &str) -> String {
    escape(&text.replace("\r\n", "\n"), &['\n', '\t'])
}

fn escape(text: &str, kept: &[char]) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) && !kept.contains(&c) {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out
}

/// A path as one word of a command that the user can paste into a shell.
pub fn quoted(path: &Path) -> String {
    let path = path.to_string_lossy();
    if path.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c)) {
        path.into_owned()
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    }
}

/// The Python package reads standard error through a pipe, and says when a person will see it.
fn progress_target() -> ProgressDrawTarget {
    match std::env::var_os("STALLMANITE_SHOW_PROGRESS") {
        Some(_) => {
            ProgressDrawTarget::term_like_with_hz(Box::new(console::Term::buffered_stderr()), 4)
        }
        None => ProgressDrawTarget::stderr(),
    }
}

/// A bar counting to `total` on standard error, drawn only on a terminal. `unit` is a plural noun.
pub fn progress_bar(total: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {prefix}, {eta} left  {msg}")
        .expect("the template is valid");
    ProgressBar::with_draw_target(Some(total), progress_target())
        .with_style(style)
        .with_prefix(unit)
}

/// A sign of work of unknown length, drawn only on a terminal, until it is dropped.
pub fn spinner(message: String) -> ProgressBar {
    let spinner = ProgressBar::with_draw_target(None, progress_target())
        .with_style(ProgressStyle::default_spinner())
        .with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

/// A number with its thousands set apart: `5,000,000`.
pub fn thousands(number: u64) -> String {
    let digits = number.to_string();
    let mut out = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(safe("é\x1b[2J\u{9b}\u{202e}\n"), r"é\u{1b}[2J\u{9b}\u{202e}\n");
        assert_eq!(safe_lines("a\r\n\tb\rc\x07"), "a\n\tb\\rc\\u{7}");
    }

    #[test]
    fn json_holds_no_raw_control_character() {
        assert_eq!(json_line(&"é\x1b\x7f\u{9b}").unwrap(), r#""é\u001b\u007f\u009b""#);
    }

    #[test]
    fn thousands_are_set_apart() {
        assert_eq!([0, 999, 1000, 5_000_000].map(thousands), ["0", "999", "1,000", "5,000,000"]);
    }
}
