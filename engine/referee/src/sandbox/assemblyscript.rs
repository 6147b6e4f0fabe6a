//! What AssemblyScript's standard library imports unless it is told otherwise.

use wasmtime::{Caller, Linker, Result};

use super::calls::GuestMemory;
use super::fault::Fault;
use super::{Call, Host};
use crate::Reason;

const MODULE: &str = "env";
const MOST_TEXT_BYTES: u32 = 2048;

pub fn link(linker: &mut Linker<Host>) -> Result<()> {
    linker
        .func_wrap(MODULE, "abort", abort)?
        .func_wrap(MODULE, "console.log", log)?
        .func_wrap(MODULE, "seed", seed)?;
    Ok(())
}

/// A string is UTF-16, after its size in bytes.
fn text(memory: &GuestMemory, at: u32) -> Result<String, Fault> {
    let Some(header) = at.checked_sub(4) else { return Ok(String::new()) };
    let size = memory.read(header, 4)?.first_chunk().copied().map_or(0, u32::from_le_bytes);
    let units = memory.read(at, size.min(MOST_TEXT_BYTES))?.as_chunks().0;
    Ok(String::from_utf16_lossy(&Vec::from_iter(units.iter().copied().map(u16::from_le_bytes))))
}

fn abort(mut caller: Caller<Host>, message: u32, file: u32, line: u32, column: u32) -> Result<()> {
    Call::run(&mut caller, |call| {
        let (message, file) = (text(&call.memory, message)?, text(&call.memory, file)?);
        Err(Fault::new(Reason::Trap, format!("aborted at {file}:{line}:{column}: {message}")))
    })
}

fn log(mut caller: Caller<Host>, line: u32) -> Result<()> {
    Call::run(&mut caller, |call| {
        let line = text(&call.memory, line)? + "\n";
        call.host.log.write(line.as_bytes());
        // It has been decoded, even if the log is full.
        call.work = 8 * line.len();
        Ok(())
    })
}

fn seed(mut caller: Caller<Host>) -> Result<f64> {
    Call::run(&mut caller, |call| Ok((call.host.wasi_random.draw() >> 11) as f64))
}
