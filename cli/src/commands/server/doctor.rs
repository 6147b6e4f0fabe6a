//! `stallmanite doctor`.

use anyhow::ensure;
use stallmanite_arena::{Check, CheckVerdict};

use super::serve::DataDir;
use crate::terminal;

/// Check a server's database, disk, backups, certificate, compilers and workers
///
/// Each finding comes with its remedy. This works whether or not the server is running, on the
/// database at DATABASE_URL or, without that, the private one in the data folder. The exit status is
/// 1 if something has failed, and 0 if there are only warnings.
#[derive(clap::Args)]
pub struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    data_dir: DataDir,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let spinner = terminal::spinner("Checking".into());
    let health = stallmanite_server::examine(&args.data_dir.path()?);
    spinner.finish_and_clear();
    let health = health?;
    if args.json {
        terminal::print_json(&health)?;
    } else {
        health.checks.iter().try_for_each(|check| terminal::print(describe(check)))?;
    }
    let failures = health.checks.iter().filter(|check| check.verdict == CheckVerdict::Failure);
    let subjects = Vec::from_iter(failures.map(|check| check.subject));
    ensure!(subjects.is_empty(), "these checks have failed: {}", subjects.join(", "));
    Ok(())
}

fn describe(check: &Check) -> String {
    let mut text = format!("{:<8} {:<12} {}", check.verdict.name(), check.subject, check.finding);
    let more = check.remedy.iter().map(ToString::to_string).chain(check.detail.clone());
    for line in Vec::from_iter(more).join("\n").lines() {
        text += format!("\n{:22}{line}", "").trim_end_matches(' ');
    }
    terminal::safe_lines(&text)
}
