//! `stallmanite admin`.

/// Manage a server's accounts
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<()> {
    anyhow::bail!("`admin` is not built yet")
}
