//! `stallmanite view`.

/// Watch a replay in the browser
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<()> {
    anyhow::bail!("`view` is not built yet")
}
