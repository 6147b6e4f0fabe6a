//! `stallmanite check`.

use clap::ValueHint;

use crate::bot::{self, BotArg};
use crate::games::GameOptions;
use crate::{files, terminal};

/// Put a bot through the checks of an upload
#[derive(clap::Args)]
pub struct Args {
    /// A .wasm file, a source file, a bot's folder, a login or house:NAME
    #[arg(value_hint = ValueHint::AnyPath)]
    bot: BotArg,
    #[command(flatten)]
    game: GameOptions,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let settings = args.game.settings()?;
    args.bot.source().inspect(files::list);
    let entrant = args.bot.load(&bot::referee()?, &settings)?;
    let (name, game, digest) =
        (terminal::safe(&entrant.name), settings.description(), entrant.bot.digest());
    let time = crate::budget::describe(settings.limits());
    terminal::print(format_args!("{name} is a valid {game} bot (SHA-256 {digest})\n{time}"))
}
