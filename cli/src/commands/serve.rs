//! `stallmanite serve`.

/// Run the site, the API and the game workers
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<()> {
    anyhow::bail!("`serve` is not built yet")
}
