//! `stallmanite backup`.

/// Save a server's whole state to a file
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<()> {
    anyhow::bail!("`backup` is not built yet")
}
