//! A bot's fuel by function, as a table and as a flame graph.

use std::path::Path;

use anyhow::{Context, Result};
use inferno::flamegraph;
use stallmanite_referee::{Profile, Referee, Replay, ScriptLanguage};

use crate::table::Columns;
use crate::terminal::{self, safe, thousands};

const MOST_LINES: usize = 20;
const LONGEST_NAME: usize = 100;

const NO_NAMES: &str = "The module does not name its functions. Give its source in its place, or \
    build it with its names: no `strip` in Cargo.toml, and no -s or --strip-all for the linker.";

pub fn take(referee: &Referee, replay: &Replay, module: &[u8]) -> Result<Profile> {
    if let Some(language) =
        ScriptLanguage::of_module(module).filter(|&it| !referee.is_prepared_to_profile(it))
    {
        terminal::remark(format!(
            "Compiling the {language} runtime for profiles. This happens once."
        ));
    }
    let spinner = terminal::spinner("Counting the fuel".into());
    let profile = referee.profile(replay, module);
    spinner.finish_and_clear();
    Ok(profile?)
}

pub fn table(bot: &str, profile: &Profile) -> String {
    let mut table = Columns::new(&[">self", ">", ">total", ">", "function"]);
    let share = |fuel: u64| format!("{:.1}%", 100.0 * fuel as f64 / profile.fuel.max(1) as f64);
    let (shown, others) = profile.functions.split_at(profile.functions.len().min(MOST_LINES));
    for line in shown {
        let mut name: String = line.name.chars().take(LONGEST_NAME).collect();
        name += if name.len() < line.name.len() { "..." } else { "" };
        table.row([
            thousands(line.own),
            share(line.own),
            thousands(line.total),
            share(line.total),
            name,
        ]);
    }
    if !others.is_empty() {
        let own = others.iter().map(|line| line.own).sum();
        table.row([
            thousands(own),
            share(own),
            String::new(),
            String::new(),
            format!("{} others", others.len()),
        ]);
    }
    let (fuel, turns) = (thousands(profile.fuel), thousands(profile.turns));
    let advice = if profile.has_names { String::new() } else { format!("\n\n{NO_NAMES}") };
    format!("{} was billed {fuel} fuel in {turns} turns:\n\n{table}{advice}", safe(bot))
}

pub fn write_flame_graph(file: &Path, bot: &str, profile: &Profile) -> Result<()> {
    // The format parts a stack's functions with semicolons.
    let line = |(calls, fuel): (&Vec<String>, &u64)| {
        let calls: Vec<_> = calls.iter().map(|name| name.replace(';', ",")).collect();
        format!("{} {fuel}", calls.join(";"))
    };
    let lines: Vec<_> = profile.stacks.iter().map(line).collect();
    let mut options = flamegraph::Options::default();
    (options.title, options.count_name) = (format!("The fuel of {}", safe(bot)), "fuel".into());
    options.deterministic = true;
    let mut picture = Vec::new();
    let drawn =
        flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), &mut picture);
    drawn
        .and_then(|()| std::fs::write(file, picture))
        .with_context(|| format!("cannot write the flame graph to {}", file.display()))
}
