//! Reading JSON lines, so that one bad line costs no other its answer.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use serde::Deserialize;

use crate::terminal;

/// A game of 200 years is about 1 MiB.
const LONGEST_LINE: u64 = 16 << 20;

pub struct Lines {
    reader: Box<dyn BufRead>,
    name: String,
}

impl Lines {
    /// With no file, or `-`, it reads standard input.
    pub fn open(file: Option<&Path>) -> anyhow::Result<Lines> {
        let file = file.filter(|file| file.as_os_str() != "-");
        let name = file.map_or("standard input".into(), |file| file.display().to_string());
        if file.is_none() && io::stdin().is_terminal() {
            terminal::remark("Reading JSON lines from standard input; Ctrl-D ends it.");
        }
        let open = || -> io::Result<Box<dyn BufRead>> {
            as_utf8(match file {
                Some(file) => Box::new(BufReader::with_capacity(1 << 16, File::open(file)?)),
                None => Box::new(io::stdin().lock()),
            })
        };
        Ok(Lines { reader: open().with_context(|| format!("cannot read {name}"))?, name })
    }

    /// Gives `answer` each line that is not blank, with its number. Its inner error is the line's
    /// fault: that is reported, and fails the command only at the end. Its outer error stops it.
    pub fn for_each(
        mut self,
        mut answer: impl FnMut(usize, &str) -> anyhow::Result<anyhow::Result<()>>,
    ) -> anyhow::Result<()> {
        let (mut bytes, mut number, mut malformed) = (Vec::new(), 0, 0);
        while self.read_line(&mut bytes).with_context(|| format!("cannot read {}", self.name))? {
            // Old Mac files end their lines with a carriage return alone.
            let too_long = bytes.len() as u64 > LONGEST_LINE;
            for line in bytes.trim_ascii_end().split(|&byte| byte == b'\r' && !too_long) {
                number += 1;
                let answered = match text(line) {
                    _ if too_long => Err(anyhow!("it is longer than {} MiB", LONGEST_LINE >> 20)),
                    Ok("") => continue,
                    Ok(line) => answer(number, line)?,
                    Err(error) => Err(error),
                };
                if let Err(error) = answered {
                    terminal::remark(format_args!("error: line {number}: {error:#}"));
                    malformed += 1;
                }
            }
        }
        if number == 0 {
            terminal::remark(format_args!("note: {} is empty", self.name));
        }
        match malformed {
            0 => Ok(()),
            1 => bail!("a line of {} could not be answered", self.name),
            _ => bail!("{malformed} lines of {} could not be answered", self.name),
        }
    }

    /// Keeps only the start of a line that is too long.
    fn read_line(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        line.clear();
        let read = self.reader.by_ref().take(LONGEST_LINE + 1).read_until(b'\n', line)?;
        if read as u64 > LONGEST_LINE && !line.ends_with(b"\n") {
            self.reader.skip_until(b'\n')?;
        }
        Ok(read > 0)
    }
}

/// Windows PowerShell's `>` writes UTF-16, with a mark at the start.
fn as_utf8(mut reader: Box<dyn BufRead>) -> io::Result<Box<dyn BufRead>> {
    if !stallmanite_text::is_utf16(reader.fill_buf()?) {
        return Ok(reader);
    }
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    let text =
        stallmanite_text::decode(&bytes).ok_or_else(|| io::Error::other("it is not text"))?;
    Ok(Box::new(Cursor::new(text.into_owned())))
}

fn text(line: &[u8]) -> anyhow::Result<&str> {
    let line =
        str::from_utf8(line).map_err(|_| anyhow!("it is not UTF-8; save the file as UTF-8"))?;
    Ok(line.trim_start_matches('\u{feff}').trim())
}

/// One line's JSON object.
pub fn parse<'a, T: Deserialize<'a>>(line: &'a str) -> anyhow::Result<T> {
    const ONE_A_LINE: &str = "each line must be one whole JSON object";
    ensure!(line.starts_with('{'), "it does not start with {{; {ONE_A_LINE}");
    serde_json::from_str(line).map_err(|error| {
        // The parser sees one line at a time, so its own line number is always 1.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let (cause, column) = (cause.chars().take(200).collect::<String>(), error.column());
        match error.is_data() {
            true => anyhow!("{cause}, at column {column}"),
            false => anyhow!("{cause}, at column {column}; {ONE_A_LINE}"),
        }
    })
}
