//! A compiled bot's backtraces, with files and lines if its module has a table of them.

use wasmtime::{FrameInfo, WasmBacktrace};

use crate::error::quoted;
use crate::module::rewrite::lines::{Lines, Place};

const MOST_CALLS: usize = 48;

/// A function's name as its author wrote it.
pub fn plain_name(symbol: &str) -> String {
    let name = match rustc_demangle::try_demangle(symbol) {
        Ok(name) => format!("{name:#}"),
        Err(_) => symbol.to_owned(),
    };
    quoted(&name, 200)
}

fn places<'a>(lines: &'a Lines, frame: &FrameInfo) -> Option<Vec<&'a Place>> {
    let (rows, offset) = (lines.functions.get(&frame.func_index())?, frame.func_offset()?);
    let row = rows.partition_point(|(start, _)| *start <= offset).checked_sub(1)?;
    Some(rows[row].1.iter().filter_map(|&place| lines.places.get(place)).collect())
}

/// What happened, if the table knows better than the trap, and the bot's functions that were
/// running, innermost first.
pub fn backtrace(error: &wasmtime::Error, lines: &Lines) -> (Option<String>, Vec<String>) {
    let frames = error.downcast_ref::<WasmBacktrace>().map_or(&[][..], WasmBacktrace::frames);
    // The last frame of a whole trace is the entry that the rewrite added.
    let frames = frames.split_last().map_or(frames, |(_, inner)| inner);
    let (mut cause, mut calls) = (None, Vec::new());
    for frame in frames {
        let name = frame.func_name().map(plain_name);
        let mut name = Some(name.unwrap_or_else(|| format!("function {}", frame.func_index())));
        for place in places(lines, frame).unwrap_or_default() {
            match place {
                Place::Cause(text) => cause = cause.or_else(|| Some(quoted(text, 200))),
                Place::Line(inlined, file, line) => {
                    let own = inlined.is_empty().then(|| name.take()).flatten();
                    let function = own.unwrap_or_else(|| plain_name(inlined));
                    calls.push(format!("{function} ({}:{line})", quoted(file, 200)));
                }
            }
        }
        calls.extend(name);
    }
    calls.truncate(MOST_CALLS);
    (cause, calls)
}
