//! Reading a file that should be a replay.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::anyhow;
use stallmanite_cause::{Cause, cause};
use stallmanite_referee::{Registry, Replay, ReplayError};

use crate::games::{self, GameArg};

/// Enough of the file to tell that it unpacks past the limit, however badly it is packed.
const MOST_READ: u64 = 2 * Replay::MAX_UNPACKED as u64;

#[derive(clap::Args)]
pub struct Package {
    /// The folder or zip of the package that was played [default: it is fetched from the server
    /// that you signed in to]
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    pub game: Option<GameArg>,
}

/// The file's bytes, or only the start of a file that is too large to be a replay.
fn bytes(file: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(file).and_then(|opened| opened.take(MOST_READ).read_to_end(&mut bytes)).map_err(
        |error| {
            let (file, detail) = (Cause::verbatim(file.display()), Cause::verbatim(error));
            anyhow!(cause!("replay-unreadable", "cannot read {file}: {detail}", file, detail))
        },
    )?;
    Ok(bytes)
}

pub fn read(file: &Path, package: &Package) -> anyhow::Result<Replay> {
    let (bytes, given) = (bytes(file)?, package.game.as_ref().map(GameArg::find).transpose()?);
    let known = Registry::built_in().with(given);
    let mut replay = Replay::read(&bytes, &known);
    if let Err(ReplayError::NeedsPackage { name, sha256 }) = &replay
        && let Some(package) = games::version(name, *sha256)
    {
        replay = Replay::read(&bytes, &known.with([games::describe(&package)?]));
    }
    let replay = replay.map_err(|error| at_fault(file, error.cause()))?;
    games::prepare(replay.description()).map(|()| replay)
}

/// An error that names the file, and stays a `Cause` for the viewer to translate.
pub fn at_fault(file: &Path, problem: Cause) -> anyhow::Error {
    let file = Cause::verbatim(file.display());
    anyhow!(cause!("replay-in-file", "{file}: {problem}", file, problem))
}
