//! `stallmanite worker`.

/// Run game workers alone, against DATABASE_URL
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<()> {
    anyhow::bail!("`worker` is not built yet")
}
