//! One module for each command. The comment on its `Args` is its help text.

mod adjudicate;
mod ask;
pub mod build;
mod check;
mod compare;
mod completions;
mod export;
mod game;
mod games;
mod login;
mod new;
pub mod play;
#[cfg(feature = "server")]
mod server;
mod submit;
mod tournament;
mod verify;
mod view;

#[derive(clap::Subcommand)]
pub enum Command {
    New(new::Args),
    Build(build::Args),
    Play(play::Args),
    Check(check::Args),
    Compare(compare::Args),
    View(view::Args),
    Verify(verify::Args),
    Export(export::Args),
    Login(login::Args),
    Submit(submit::Args),
    Games(games::Args),
    Tournament(tournament::Args),
    Game(game::Args),
    Adjudicate(adjudicate::Args),
    Ask(ask::Args),
    #[cfg(feature = "server")]
    #[command(flatten)]
    Server(server::Command),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::New(args) => new::run(args),
            Command::Build(args) => build::run(args),
            Command::Completions(args) => completions::run(args),
            Command::Play(args) => play::run(args),
            Command::Check(args) => check::run(args),
            Command::Compare(args) => compare::run(args),
            Command::View(args) => view::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Export(args) => export::run(args),
            Command::Games(args) => games::run(args),
            Command::Login(args) => login::run(args),
            Command::Submit(args) => submit::run(args),
            Command::Tournament(args) => tournament::run(args),
            Command::Game(args) => game::run(args),
            Command::Adjudicate(args) => adjudicate::run(args),
            Command::Ask(args) => ask::run(args),
            #[cfg(feature = "server")]
            Command::Server(command) => command.run(),
        }
    }
}
