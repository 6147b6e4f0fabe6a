//! `stallmanite compare`.

/// Find out which of two bots is stronger
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<()> {
    anyhow::bail!("`compare` is not built yet")
}
