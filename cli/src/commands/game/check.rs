use anyhow::bail;
use clap::ValueHint;
use serde_json::json;
use stallmanite_kit::games::Reading;
use stallmanite_kit::{games, house};
use stallmanite_referee::{Description, Package, Referee, ScriptLanguage, Settings, TurnLog};

use crate::games::GameArg;
use crate::terminal::{self, thousands};
use crate::{bot, budget, files, runtimes};

const MOST_PRINTED_LINES: usize = 30;

/// Put a game through the checks of an upload
///
/// It plays the house bots and starters on many seeds, twice, and with each setting at its
/// extremes. Then it plays bots that lose turns or answer junk, and draws every frame. If the
/// rules have `copy` or `from_view`, it tests that those agree with the real game. It
/// warns if losing turns pays, if nothing is refused, or if the seed changes nothing.
#[derive(clap::Args)]
pub struct Args {
    /// The game's folder or zip
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    game: GameArg,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (reading, referee) = (args.game.reading()?, bot::referee()?);
    if !args.json {
        files::list_package(&reading);
    }
    let Reading { package, left_out } = reading;
    prepare(&package, &referee)?;
    let (name, sha256) = (&package.manifest().name, package.sha256());
    let spinner = terminal::spinner(format!("Checking {name}"));
    let checked = games::check(&package, &referee, &house::builder()?);
    spinner.finish_and_clear();
    let (found, house_bots) = checked?;
    let house_bots: Vec<_> = house_bots.iter().map(|bot| bot.name.as_str()).collect();
    let is_secret = |name: &&str| !package.manifest().is_public_bot(name);
    let secret = Vec::from_iter(house_bots.iter().copied().filter(is_secret));
    let warnings = Vec::from_iter(found.warnings.iter().map(ToString::to_string));
    let settings =
        Settings::defaults(&Description::of_manifest(package.manifest().clone(), sha256));
    let cpu = found.cpu_of_game.unwrap_or_else(|| settings.most_cpu());
    if args.json {
        let left_out =
            left_out.iter().map(|it| json!({"path": it.path, "why": it.why.to_string()}));
        let left_out = Vec::from_iter(left_out);
        terminal::print_json(&json!({
            "name": name, "sha256": sha256, "house_bots": house_bots,
            "games": found.games, "frames": found.frames, "faults": found.faults,
            "secret_bots": secret, "warnings": warnings, "has_model": found.has_model,
            "data_files": Vec::from_iter(files::data_of(&package)), "left_out": left_out,
            "settings": settings.to_json(), "cpu_seconds_per_game": cpu.as_secs_f64(),
            "printed": found.printed.as_ref().map(|(seed, log)| json!({"seed": seed, "log": log})),
        }))?;
    } else if found.faults.is_empty() {
        let (games, frames) = (thousands(found.games as u64), thousands(found.frames as u64));
        let label =
            |name: &&str| format!("{name}{}", if is_secret(name) { " (secret)" } else { "" });
        let bots = Vec::from_iter(house_bots.iter().map(label)).join(", ");
        let bots = if bots.is_empty() { "none" } else { &bots };
        let verdict = match warnings.len() {
            0 => "is sound".to_owned(),
            1 => "plays, with 1 warning".to_owned(),
            count => format!("plays, with {count} warnings"),
        };
        let warnings: String = warnings.iter().map(|it| format!("\n\nwarning: {it}")).collect();
        let printed = found.printed.as_ref().map(printed).unwrap_or_default();
        let model = match found.has_model {
            true => "it agrees with the real game",
            false => "none",
        };
        let (time, cost) = (budget::describe(settings.limits()), budget::cost(cpu));
        terminal::print(format_args!(
            "{printed}{name} {verdict}, after {games} games and {frames} frames.\nHouse bots: {bots}\nForward model: {model}\n\
             SHA-256: {sha256}\n\n{time}\nIf scripts use all their time, a long game takes {cost}.{warnings}"
        ))?;
    }
    match found.faults.len() {
        0 => Ok(()),
        count => {
            let faults: Vec<_> =
                found.faults.iter().map(|fault| format!("\n\n{}", fault.in_short())).collect();
            bail!(
                "{name} has {count} fault{}:{}",
                if count == 1 { "" } else { "s" },
                faults.concat()
            )
        }
    }
}

/// The first lines that the rules printed, as a paragraph.
fn printed((seed, log): &(u64, Vec<TurnLog>)) -> String {
    let mut lines = Vec::new();
    for TurnLog { turn, text, .. } in log {
        lines.extend(
            terminal::safe_lines(text).lines().map(|line| format!("turn {turn}: {line}\n")),
        );
    }
    if lines.len() > MOST_PRINTED_LINES {
        let more = thousands(lines.drain(MOST_PRINTED_LINES..).len() as u64);
        lines.push(format!("... and {more} more. `play --logs=rules` shows all of a game's.\n"));
    }
    format!("The rules printed, on seed {seed}:\n{}\n", lines.concat())
}

/// Explains the wait for each runtime that the package needs.
fn prepare(package: &Package, referee: &Referee) -> anyhow::Result<()> {
    for (path, _) in package.files_in("") {
        if let Some(language) = ScriptLanguage::of_file(path) {
            runtimes::prepare(language, referee)?;
        }
    }
    Ok(())
}
