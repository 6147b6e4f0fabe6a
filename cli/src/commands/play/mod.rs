//! `stallmanite play`.

mod drops;
mod logs;
mod profile;
mod report;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::ValueHint;
use serde_json::{Value, json};
use stallmanite_referee::{Entrant, Fixture, Played, Profile, Referee, Settings};

use self::logs::Logged;
use crate::bot::{self, BotArg};
use crate::games::GameOptions;
use crate::params::{self, Param};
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
    /// Show what the bots and a package's rules printed, turn by turn: all of it, or some seats' and
    /// turns', as in --logs=red,green or --logs=rules,100-120
    #[arg(long, value_name = "WHICH", num_args = 0.., require_equals = true, value_delimiter = ',')]
    logs: Option<Vec<String>>,
    /// Build sources so that backtraces name every function. They then use more fuel
    #[arg(long)]
    debug: bool,
    /// Give the first bot a value, which it reads with the SDK's `param` (may be repeated)
    #[arg(long, value_name = "NAME=VALUE")]
    param: Vec<Param>,
    /// Count the first bot's fuel by function, and write a flame graph to BOT-profile.svg, or to
    /// the file of --profile=FILE
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true)]
    profile: Option<Option<PathBuf>>,
    /// Then show the game in the browser, with its logs, until you press Ctrl-C
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    /// Run the first bot in your own Python, where a debugger can stop it. It is then not metered
    #[arg(long, conflicts_with_all = ["logs", "debug", "param", "profile", "watch"])]
    native: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    /// With `--native`, what the Python package is asked to play.
    pub fn for_python(&self) -> Option<Value> {
        let (game, settings) = self.game.as_typed();
        let bots = Vec::from_iter(self.bots.iter().map(BotArg::to_string));
        let replay = self.replay.as_ref().map(|file| file.to_string_lossy());
        self.native.then(|| json!({
            "game": game, "bots": bots, "settings": settings, "seed": self.seed, "replay": replay, "json": self.json,
        }))
    }
}

/// The report on a game, with no logs and no tips.
pub fn plain_report(played: &Played) -> anyhow::Result<String> {
    report::report(played, &Logged::read(played.replay.description(), None)?, &[])
}

/// The first bot: the one that is being worked on.
struct First {
    entrant: Entrant,
    module: Vec<u8>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if args.native {
        return Err(exit::usage(
            "--native needs the Python package: run `python -m stallmanite` where it is installed",
        ));
    }
    let settings = args.game.settings()?;
    let logged = Logged::read(settings.description(), args.logs.as_deref())?;
    for (option, file) in [
        ("replay", args.replay.as_ref()),
        ("profile", args.profile.as_ref().and_then(Option::as_ref)),
    ] {
        if let Some(file) = file.filter(|file| is_a_bot(file)) {
            return Err(exit::usage(format!(
                "--{option} would overwrite the bot {}",
                file.display()
            )));
        }
    }
    let referee = bot::referee()?;
    let (seats, first) = seat(&args, &referee, &settings)?;
    let played = referee.run(&Fixture {
        seats,
        settings,
        seed: args.seed.unwrap_or_else(options::random_seed),
        keep_journals: !args.json || logged.wants_any(),
    })?;
    // A bot that crashed may not have got as far as asking, and the report says more.
    if played.replay.result().seats[0].lost_turns == 0 {
        params::expect_asked(&first.entrant)?;
    }
    let profile =
        args.profile.as_ref().map(|_| profile::take(&referee, &played.replay, &first.module));
    let (profile, name) = (profile.transpose()?, &first.entrant.name);

    // The result is shown even if a file cannot be saved, and saved even if nobody reads on.
    let mut saved = args.replay.as_ref().map_or(Ok(()), |file| {
        let cannot = || format!("cannot write the replay to {}", file.display());
        fs::write(file, played.replay.to_bytes()).with_context(cannot)
    });
    let mut tips = tips(&args, &played);
    if let Some(profile) = &profile {
        let file =
            args.profile.clone().flatten().unwrap_or_else(|| format!("{name}-profile.svg").into());
        saved = saved.and(profile::write_flame_graph(&file, name, profile));
        tips.insert(0, format!("{}\n", profile::table(name, profile)));
        tips.extend(saved.is_ok().then(|| {
            format!(
                "Open {} in a browser for the flame graph.",
                terminal::safe(&terminal::quoted(&file))
            )
        }));
    }
    let shown = match args.json {
        true => terminal::print_json(&json(&played, &logged, profile)?),
        false => terminal::print(report::report(&played, &logged, &tips)?),
    };
    saved.and(shown).and_then(|()| logged.expect_played(&played))?;
    if args.watch { super::view::watch(&played) } else { Ok(()) }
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
    if tips.is_empty() && !played.rules_log.is_empty() && args.logs.is_none() {
        tips.push("Add --logs to see what the rules printed.".to_owned());
    }
    if crashed && !args.debug {
        let seed = args.seed.map_or(format!(" --seed {}", played.replay.seed()), |_| String::new());
        tips.push(format!("Add --debug{seed} for backtraces that leave no function out."));
    }
    if let Some(file) = args.replay.as_ref().filter(|_| !args.watch) {
        // With its bots, the viewer shows logs and marks. It cannot make a debugging build again.
        own.retain(|_| !args.debug);
        own.insert(0, terminal::quoted(file));
        tips.push(format!(
            "Watch it with: stallmanite view {}",
            terminal::safe(&(own.join(" ") + &args.game.for_replays()))
        ));
    }
    tips
}

/// `play --replay a.cpp b.cpp`, with the file's name forgotten, must not cost the user a source.
pub fn is_a_bot(file: &Path) -> bool {
    let is_module = file.extension().is_some_and(|extension| extension == "wasm");
    file.is_file() && (is_module || stallmanite_kit::Source::is_meant_by(file))
}

fn seat(
    args: &Args,
    referee: &Referee,
    settings: &Settings,
) -> anyhow::Result<(Vec<Option<Entrant>>, First)> {
    let (game, bots) = (settings.description(), &args.bots);
    let (seats, params) = (game.seats().len(), params::single(&args.param)?);
    if bots.len() > seats {
        return Err(exit::usage(format!(
            "{game} has {seats} seats, and {} bots were given",
            bots.len()
        )));
    }
    let Some(first) = bots.iter().position(|bot| !bot.is_dash()) else {
        return Err(exit::usage("every seat is empty: a game needs at least one bot"));
    };
    let mut loaded = HashMap::new();
    for bot in bots.iter().filter(|bot| !bot.is_dash()) {
        if !loaded.contains_key(bot) {
            let module =
                if args.debug { bot.module_for_debugging(game) } else { bot.module_for(game) }?;
            loaded.insert(bot, (bot.check(&module, referee, settings)?, module));
        }
    }
    let (entrant, module) = &loaded[&bots[first]];
    let tuned = First { entrant: params::give(entrant, params), module: module.clone() };
    let entrant = |index: usize| match index == first {
        true => Some(tuned.entrant.clone()),
        false => Some(loaded.get(&bots[index])?.0.clone()),
    };
    Ok((game.deal(bots.len()).into_iter().map(|index| entrant(index?)).collect(), tuned))
}

/// The outcome, with the journal of each logged seat.
fn json(played: &Played, logged: &Logged, profile: Option<Profile>) -> anyhow::Result<Value> {
    let mut outcome = serde_json::to_value(played.replay.result())?;
    for (place, seat) in report::seats(played).enumerate() {
        if logged.seats.contains(&seat.index) {
            let mut journal = seat.journal.clone();
            journal.logs.retain(|log| logged.has_turn(log.turn));
            journal
                .tiebreak
                .iter_mut()
                .for_each(|it| it.logs.retain(|log| logged.has_turn(log.turn)));
            outcome["seats"][place]["journal"] = serde_json::to_value(journal)?;
        }
    }
    if logged.rules && !played.rules_log.is_empty() {
        let wanted = played.rules_log.iter().filter(|log| logged.has_turn(log.turn));
        outcome["rules_log"] = serde_json::to_value(Vec::from_iter(wanted))?;
    }
    if !played.crashes.is_empty() {
        outcome["crashes"] = serde_json::to_value(&played.crashes)?;
    }
    if let Some(profile) = profile {
        outcome["profile"] = serde_json::to_value(profile)?;
    }
    Ok(outcome)
}
