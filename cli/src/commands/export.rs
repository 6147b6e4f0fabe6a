//! `stallmanite export`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::value::RawValue;

use crate::{replay_file, terminal};

/// Write a replay's game as JSON Lines, with each turn's position and actions
#[derive(clap::Args)]
pub struct Args {
    /// A replay, from `play --replay`, `games --fetch` or a game's page
    file: PathBuf,
    #[command(flatten)]
    package: replay_file::Package,
}

pub fn run(args: Args) -> Result<()> {
    let replay = replay_file::read(&args.file, &args.package)?;
    let lines = replay.export().with_context(|| args.file.display().to_string())?;
    // It holds strangers' text, and may be going to a terminal.
    let mut lines = serde_json::Deserializer::from_slice(&lines).into_iter::<&RawValue>();
    lines.try_for_each(|line| terminal::print_json(&line?))
}
