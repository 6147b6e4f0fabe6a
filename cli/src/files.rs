//! Telling the user which files were packed, and which were not.

use std::collections::BTreeMap;

use stallmanite_kit::games::Reading;
use stallmanite_kit::{BotFiles, LeftOut, Source};
use stallmanite_referee::{Diagnostic, Package};

use crate::terminal::{self, safe};

/// How many data files are named.
const MOST_NAMED: usize = 8;

/// Lists a bot's data files and what was left out of it, on standard error.
pub fn list(source: &Source) {
    let Ok(bot) = source.files() else { return };
    if let Some(data) = some_of(bot.data().map(|(path, _)| path)) {
        terminal::remark(format!("Data files: {data}"));
    }
    list_left_out(bot.left_out().iter().filter(|file| !file.is_named));
}

/// Lists what contestants will be able to read of a package besides its source, and what was left
/// out of it, on standard error.
pub fn list_package(Reading { package, left_out }: &Reading) {
    if let Some(data) = some_of(data_of(package)) {
        terminal::remark(format!("Data files, which contestants can read: {data}"));
    }
    let is_imported = |path: &&str| {
        BotFiles::is_source(path) && !path.starts_with("lib/") && *path != package.rules_file()
    };
    if let Some(code) = some_of(package.library().map(|(path, _)| path).filter(is_imported)) {
        terminal::remark(format!(
            "Files that the rules import, which contestants can read: {code}"
        ));
    }
    list_left_out(left_out.iter());
}

/// The paths of a package's data files.
pub fn data_of(package: &Package) -> impl Iterator<Item = &str> {
    package.library().map(|(path, _)| path).filter(|path| !BotFiles::is_source(path))
}

/// One line for each reason.
fn list_left_out<'a>(files: impl Iterator<Item = &'a LeftOut>) {
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    for file in files {
        by_reason
            .entry((file.path == "…", file.why.to_string()))
            .or_default()
            .push(safe(&file.path));
    }
    let line = |((_, why), paths): (&(bool, String), &Vec<String>)| {
        format!("\n  {} ({why})", paths.join(", "))
    };
    if !by_reason.is_empty() {
        terminal::remark(format!("Left out:{}", String::from_iter(by_reason.iter().map(line))));
    }
}

/// Warns of each file that a source names and will not find.
pub fn warn_of_missed(source: &Source) {
    let Ok(bot) = source.files() else { return };
    let missed = Vec::from_iter(bot.left_out().iter().filter(|file| file.is_named));
    for LeftOut { path, why, .. } in missed.iter().take(MOST_NAMED) {
        let (name, path) = (safe(source.name()), safe(path));
        terminal::remark(format!("warning: {name} may need {path}, which is left out ({why})"));
    }
    if !missed.is_empty() && !source.is_whole_folder() {
        terminal::remark(
            "hint: put the bot and its files in a folder of their own, and name the folder",
        );
    }
}

/// Shows what a check found doubtful in a bot that it accepted.
pub fn warn_of(name: &str, warnings: &[Diagnostic]) {
    for warning in warnings {
        terminal::remark(format!("warning: {}: {warning}", safe(name)));
    }
}

/// The first few paths and a count of the rest, unless there are none.
fn some_of<'a>(mut paths: impl Iterator<Item = &'a str>) -> Option<String> {
    let first = Vec::from_iter(paths.by_ref().take(MOST_NAMED).map(safe)).join(", ");
    match paths.count() {
        0 => Some(first).filter(|first| !first.is_empty()),
        rest => Some(format!("{first}, and {rest} more")),
    }
}
