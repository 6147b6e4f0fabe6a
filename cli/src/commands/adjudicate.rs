//! `stallmanite adjudicate`.

/// Resolve Diplomacy orders given as JSON lines
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<()> {
    anyhow::bail!("`adjudicate` is not built yet")
}
