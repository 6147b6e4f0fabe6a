//! Reading a file that should be a replay.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Context;
use stallmanite_referee::Replay;

/// Enough of the file to tell that it unpacks past the limit, however badly it is packed.
const MOST_READ: u64 = 2 * Replay::MAX_UNPACKED as u64;

/// The file's bytes, or only the start of a file that is too large to be a replay.
pub fn bytes(file: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|opened| opened.take(MOST_READ).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", file.display()))?;
    Ok(bytes)
}

pub fn read(file: &Path) -> anyhow::Result<Replay> {
    Replay::from_bytes(&bytes(file)?).with_context(|| file.display().to_string())
}
