//! `stallmanite game`.

mod check;
mod new;
mod share;

/// Write a game of your own, check it, and put it on a server
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    New(new::Args),
    Check(check::Args),
    Pack(share::Pack),
    Upload(share::Upload),
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.command {
        Command::New(args) => new::run(args),
        Command::Check(args) => check::run(args),
        Command::Pack(args) => share::pack(args),
        Command::Upload(args) => share::upload(args),
    }
}
