//! `stallmanite tournament`.

mod building;
mod entrants;
pub(super) mod files;
pub(super) mod games;
mod hand_ins;
pub(super) mod parallel;
mod report;
mod rounds;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use stallmanite_formats::{Format, Options, Plan, PlanError, Tournament};
use stallmanite_referee::Description;

use crate::games::GameOptions;
use crate::options::{parse_seed, random_seed};
use crate::terminal::{self, thousands};
use entrants::Field;
use files::{CsvFile, ReplayFolder};
use games::Games;
use report::Report;

/// Run a tournament, with no server or database
///
/// Bots that you name are seeded in that order. A folder of hand-ins enters every bot in it, and
/// names those that are broken.
#[derive(clap::Args)]
pub struct Args {
    /// A .wasm or .cpp file, a Cargo project, a login, house:NAME, or a folder of hand-ins
    #[arg(value_name = "BOT", required = true, value_hint = clap::ValueHint::AnyPath)]
    bots: Vec<PathBuf>,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    format: FormatArgs,
    /// The tournament's seed [default: a random one, printed]
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    seed: Option<u64>,
    /// Write the standings to this file, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write every game's replay into this folder
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    /// Build C++ and Rust bots as `play` does, and not confined as a server does. They can
    /// then use any crate, read your files, and run their build scripts on this machine
    #[arg(long, alias = "trust-cargo")]
    unconfined: bool,
    /// Only check the bots and count the games
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    threads: parallel::Threads,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct FormatArgs {
    /// Who meets whom
    #[arg(long, default_value = "round_robin", value_parser = format_parser())]
    format: Format,
    /// The most bots at a table [default: the game's seats, or 2 for double_elimination]
    #[arg(long, value_name = "N")]
    table_size: Option<u32>,
    /// Play each match on this many seeds [default: 1]
    #[arg(long, value_name = "N")]
    repeats: Option<u32>,
    /// Play only the first N of a table's games on each seed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games_per_match: Option<u32>,
    /// For round_robin and groups: play every combination of bots
    #[arg(long)]
    all_tables: bool,
    /// For swiss: the number of rounds [default: log2 of the bots, rounded up]
    #[arg(long, value_name = "N")]
    rounds: Option<u32>,
    /// For groups: about how many bots make a group [default: twice the table size, or half a small field]
    #[arg(long, value_name = "N")]
    group_size: Option<u32>,
    /// For groups: how many of each group go on [default: 2]
    #[arg(long, value_name = "N")]
    advance: Option<u32>,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| name.parse::<Format>())
}

impl FormatArgs {
    fn games_per_match(&self) -> usize {
        self.games_per_match.map_or(usize::MAX, |games| games as usize)
    }

    fn plan(&self, game: &Description, entrants: usize) -> Result<Plan> {
        let &Self { format, table_size, repeats, all_tables, rounds, group_size, advance, .. } =
            self;
        let options =
            Options { format, table_size, repeats, rounds, group_size, advance, all_tables };
        let leg_games = |bots| game.lineups(bots).len().min(self.games_per_match());
        Plan::new(&options, entrants, game.seats().len(), leg_games).map_err(
            |PlanError { field, message }| match field {
                "bots" => anyhow!("the number of bots {message}"),
                _ => anyhow!("--{} {message}", field.replace('_', "-")),
            },
        )
    }
}

pub fn run(args: Args) -> Result<()> {
    let settings = args.game.settings()?;
    let game = settings.description();
    // Whatever can be refused at once is refused before the first bot is built.
    args.format.plan(game, 2)?;
    let csv = args.csv.as_deref().map(CsvFile::check).transpose()?;
    let replays = args.replays.as_deref().map(ReplayFolder::check).transpose()?;

    let referee = crate::bot::referee()?;
    let field = Field::gather(&args, &referee, &settings)?;
    let plan = args.format.plan(game, field.entrants())?;
    let bound = if plan.is_exact() { "" } else { "at most " };
    let size = format!("{} bots, {bound}{} games", plan.entrants(), thousands(plan.games_total()));
    if args.dry_run && args.json {
        return terminal::print_json(&serde_json::json!({"games_total": plan.games_total()}));
    } else if args.dry_run {
        return terminal::print(size);
    }

    let seed = args.seed.unwrap_or_else(random_seed);
    if !args.json {
        terminal::remark(format_args!("{game}, {}, seed {seed}: {size}", plan.format()));
    }
    let tournament = Tournament::new(plan, seed);
    let (entrants, left_out) = field.seeded(&tournament);
    let games = Games::new(&referee, &settings, &entrants, args.format.games_per_match());
    let results = rounds::play(&tournament, &games, args.threads, replays.as_ref())?;
    let report = Report::new(&tournament, seed, &games, &results, left_out);
    // Neither a closed pipe nor a full disk should cost the other output.
    let saved = csv.map_or(Ok(()), |csv| csv.write(&report));
    let printed = if args.json { terminal::print_json(&report) } else { terminal::print(&report) };
    saved.and(printed)
}
