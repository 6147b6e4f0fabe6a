//! `stallmanite ask`.

/// Ask a Diplomacy bot for its orders in given positions
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<()> {
    anyhow::bail!("`ask` is not built yet")
}
