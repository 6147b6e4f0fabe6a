//! `stallmanite prebuild`.

use std::path::PathBuf;

use anyhow::Context;
use stallmanite_kit::{BuildLimits, Builder};

use crate::terminal;

/// Build the crates that Rust bots use, for workers that cannot reach a registry
///
/// Run this where Cargo can fetch crates. Copy the folder to each worker, and name it there in
/// STALLMANITE_PREBUILT. It serves only this release, with this same Rust.
#[derive(clap::Args)]
pub struct Args {
    /// The folder to put them in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let builder = Builder::new(Some(&args.folder), BuildLimits::default())?;
    builder.prebuild_rust().context("cannot build the crates")?;
    terminal::print(terminal::safe(&format!("The crates are in {}", args.folder.display())))
}
