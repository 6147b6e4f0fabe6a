//! `stallmanite restore`.

/// Bring a server's state back from a backup
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<()> {
    anyhow::bail!("`restore` is not built yet")
}
