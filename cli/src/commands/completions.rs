//! `stallmanite completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Stallmanite, terminal};

/// Print a shell's completion script
///
/// For bash, add `source <(stallmanite completions bash)` to ~/.bashrc; likewise for zsh. For
/// fish, add `stallmanite completions fish | source` to its config.fish.
#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Stallmanite::command(), "stallmanite", &mut script);
    terminal::print(String::from_utf8(script)?.trim_end())
}
