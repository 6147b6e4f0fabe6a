//! `stallmanite tournament`.

/// Run a tournament, with no server or database
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<()> {
    anyhow::bail!("`tournament` is not built yet")
}
