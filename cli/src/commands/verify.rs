//! `stallmanite verify`.

/// Prove a replay against the rules, and against its bots if given
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<()> {
    anyhow::bail!("`verify` is not built yet")
}
