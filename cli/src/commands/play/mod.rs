//! `stallmanite play`.

mod drops;
mod report;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::ValueHint;
use serde_json::Value;
use stallmanite_referee::{Description, Entrant, Fixture, Played, Referee, Settings};

use crate::bot::{self, BotArg};
use crate::games::GameOptions;
use crate::{exit, options, terminal};

/// Play one game, and say how each bot did and why
///
/// `stallmanite BOT...` is short for this command.
#[derive(clap::Args)]
pub struct Args {
    /// In seat order: a .wasm file, a source file, a bot's folder, a login, house:NAME, or - for an
    /// empty seat. Where a game needs more players, its seats are dealt round the bots
    #[arg(value_name = "BOT", required = true, value_hint = ValueHint::AnyPath)]
    bots: Vec<BotArg>,
    #[command(flatten)]
    game: GameOptions,
    /// The same bots and seed give the same game [default: a new one]
    #[arg(long, value_name = "N", value_parser = options::parse_seed)]
    seed: Option<u64>,
    /// Save the game, for `view` and `verify`
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Show what the bots printed, turn by turn: every seat's, or those of --logs=red,green
    #[arg(long, value_name = "SEATS", num_args = 0.., require_equals = true, value_delimiter = ',')]
    logs: Option<Vec<String>>,
    /// Build sources so that backtraces name every function. They then use more fuel
    #[arg(long)]
    debug: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let settings = args.game.settings()?;
    let logged = logged_seats(settings.description(), args.logs.as_deref())?;
    if let Some(file) = args.replay.as_ref().filter(|file| is_a_bot(file)) {
        return Err(exit::usage(format!("--replay would overwrite the bot {}", file.display())));
    }
    let referee = bot::referee()?;
    let played = referee.run(&Fixture {
        seats: seat(&args, &referee, &settings)?,
        settings,
        seed: args.seed.unwrap_or_else(options::random_seed),
        keep_journals: !args.json || !logged.is_empty(),
    })?;

    // The result is shown even if the replay cannot be saved, and saved even if nobody reads on.
    let saved = args.replay.as_ref().map_or(Ok(()), |file| {
        let cannot = || format!("cannot write the replay to {}", file.display());
        fs::write(file, played.replay.to_bytes()).with_context(cannot)
    });
    let shown = match args.json {
        true => terminal::print_json(&json(&played, &logged)?),
        false => terminal::print(report::report(&played, &logged, &tips(&args, &played))?),
    };
    saved.and(shown)
}

/// What the user may want to do next.
fn tips(args: &Args, played: &Played) -> Vec<String> {
    let dealt = played.replay.description().deal(args.bots.len());
    let (mut tips, mut own, mut crashed) = (Vec::new(), Vec::new(), false);
    for seat in report::seats(played) {
        let Some(bot) = dealt[seat.index].map(|index| &args.bots[index]) else { continue };
        crashed |= !seat.journal.losses.is_empty() && bot.source().is_some_and(|s| !s.is_script());
        if seat.journal.logs.iter().any(|log| !log.text.is_empty()) && args.logs.is_none() {
            tips = vec!["Add --logs to see what the bots printed.".to_owned()];
        }
        let word = terminal::quoted(bot.to_string().as_ref());
        if !word.starts_with("house:") && !own.contains(&word) {
            own.push(word);
        }
    }
    if crashed && !args.debug {
        let seed = args.seed.map_or(format!(" --seed {}", played.replay.seed()), |_| String::new());
        tips.push(format!("Add --debug{seed} for backtraces that leave no function out."));
    }
    if let Some(file) = &args.replay {
        // With its bots, the viewer shows logs and marks. It cannot make a debugging build again.
        own.retain(|_| !args.debug);
        own.insert(0, terminal::quoted(file));
        tips.push(format!("Watch it with: stallmanite view {}", terminal::safe(&(own.join(" ") + &args.game.for_replays()))));
    }
    tips
}

/// `play --replay a.cpp b.cpp`, with the file's name forgotten, must not cost the user a source.
fn is_a_bot(file: &Path) -> bool {
    let is_module = file.extension().is_some_and(|extension| extension == "wasm");
    file.is_file() && (is_module || stallmanite_kit::Source::is_meant_by(file))
}

fn seat(
    args: &Args,
    referee: &Referee,
    settings: &Settings,
) -> anyhow::Result<Vec<Option<Entrant>>> {
    let (game, bots) = (settings.description(), &args.bots);
    let load = if args.debug { BotArg::load_for_debugging } else { BotArg::load };
    let seats = game.seats().len();
    if bots.len() > seats {
        return Err(exit::usage(format!(
            "{game} has {seats} seats, and {} bots were given",
            bots.len()
        )));
    }
    if bots.iter().all(BotArg::is_dash) {
        return Err(exit::usage("every seat is empty: a game needs at least one bot"));
    }
    let mut loaded = HashMap::new();
    for bot in bots.iter().filter(|bot| !bot.is_dash()) {
        if !loaded.contains_key(bot) {
            loaded.insert(bot, load(bot, referee, settings)?);
        }
    }
    Ok(game.deal(bots.len()).into_iter().map(|index| loaded.get(&bots[index?]).cloned()).collect())
}

/// The indexes of the seats that `--logs` asks for.
fn logged_seats(game: &Description, logs: Option<&[String]>) -> anyhow::Result<Vec<usize>> {
    let seats = game.seats();
    let index = |name: &String| {
        let index = seats.iter().position(|seat| seat.eq_ignore_ascii_case(name.trim()));
        index.ok_or_else(|| {
            exit::usage(format!("there is no seat {name}; the seats are {}", seats.join(", ")))
        })
    };
    match logs {
        None => Ok(Vec::new()),
        Some([]) => Ok((0..seats.len()).collect()),
        Some(names) => names.iter().map(index).collect(),
    }
}

/// The outcome, with the journal of each logged seat.
fn json(played: &Played, logged: &[usize]) -> anyhow::Result<Value> {
    let mut outcome = serde_json::to_value(played.replay.result())?;
    for (place, seat) in report::seats(played).enumerate() {
        if logged.contains(&seat.index) {
            outcome["seats"][place]["journal"] = serde_json::to_value(seat.journal)?;
        }
    }
    Ok(outcome)
}
