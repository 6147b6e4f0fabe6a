//! `stallmanite compare`.

mod duel;
mod report;
mod sweep;

use std::path::PathBuf;

use anyhow::{Context, Result};
use stallmanite_formats::MAX_GAMES;
use stallmanite_referee::Entrant;

use self::duel::Duel;
use super::tournament::files::ReplayFolder;
use super::tournament::games::Games;
use super::tournament::parallel::Threads;
use crate::bot::BotArg;
use crate::games::GameOptions;
use crate::options::{parse_seed, random_seed};
use crate::params::{self, Param};
use crate::{exit, terminal};

/// For each value of a sweep, unless --games says otherwise.
const SWEEP_GAMES: u64 = 100;

/// Find out which of two bots is stronger, or which value of a parameter
///
/// They play each seed with their seats swapped, until the difference in score is clear or the
/// games run out. Equal bots are called different at most about one time in twenty.
#[derive(clap::Args)]
pub struct Args {
    /// A .wasm file, a source file, a bot's folder, a login or house:NAME
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    a: BotArg,
    /// The bot to compare it with [default with --param: the same, with its own defaults]
    #[arg(value_hint = clap::ValueHint::AnyPath, required_unless_present = "param")]
    b: Option<BotArg>,
    /// Do not let A and B meet: each plays the same full tables of these bots, on the same seeds
    #[arg(long, value_name = "BOT", num_args = 1.., value_hint = clap::ValueHint::AnyPath)]
    against: Vec<BotArg>,
    /// Give A a value, which it reads with the SDK's `param`. With several, as in depth=2,3,4, each
    /// is tried in turn (may be repeated)
    #[arg(long, value_name = "NAME=VALUE")]
    param: Vec<Param>,
    /// Give B a value (may be repeated)
    #[arg(long, value_name = "NAME=VALUE")]
    param_b: Vec<Param>,
    #[command(flatten)]
    game: GameOptions,
    /// Play exactly this many games [default in a sweep: 100 for each value]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Give up after this many games
    #[arg(long, value_name = "N", default_value_t = 1000, conflicts_with = "games")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    max_games: u64,
    /// The seed from which the games' seeds are drawn [default: a random one, printed]
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    seed: Option<u64>,
    /// Write the games of the seeds on which A did worst into this folder
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let settings = args.game.settings()?;
    let (mut values, of_b) = (params::combinations(&args.param)?, params::single(&args.param_b)?);
    if values.len() > 1 && args.replays.is_some() {
        return Err(exit::usage("--replays is for one comparison: give each parameter one value"));
    }
    let folder = args.replays.as_deref().map(ReplayFolder::check).transpose()?;
    let referee = crate::bot::referee()?;
    let load = |bot: &BotArg| bot.load(&referee, &settings);
    let a = load(&args.a)?;
    let b = params::give(&args.b.as_ref().map_or_else(|| Ok(a.clone()), load)?, of_b);
    let pool = args.against.iter().map(load).collect::<Result<Vec<_>>>().context("--against")?;
    let seed = args.seed.unwrap_or_else(random_seed);
    let compare = |values, exactly: Option<u64>| {
        let entrants: Vec<Entrant> =
            [params::give(&a, values), b.clone()].into_iter().chain(pool.clone()).collect();
        let games = Games::new(&referee, &settings, &entrants, usize::MAX);
        let duel = Duel::new(&games, seed, exactly.unwrap_or(args.max_games));
        let mut report = duel.play(args.threads, exactly.is_none())?;
        if let Some(folder) = &folder {
            duel.save_worst(&mut report, folder)?;
        }
        anyhow::Ok(report)
    };

    if values.len() > 1 {
        let games = args.games.unwrap_or(SWEEP_GAMES.min(args.max_games));
        let reports = values.into_iter().map(|values| compare(values, Some(games)));
        let sweep = sweep::Sweep::new(reports.collect::<Result<_>>()?);
        return if args.json { terminal::print_json(&sweep) } else { terminal::print(&sweep) };
    }
    if a.bot.digest() == b.bot.digest() && values[0] == b.bot.params() {
        terminal::remark("note: A and B are the same module");
    }
    let report = compare(values.remove(0), args.games)?;
    if args.json { terminal::print_json(&report) } else { terminal::print(&report) }
}
