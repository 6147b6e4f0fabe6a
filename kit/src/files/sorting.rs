//! Sorting what came in into source, data and what is left out.

use crate::Language;
use std::collections::BTreeMap;

use stallmanite_cause::{Cause, cause};
use stallmanite_scripts::{Mentions, mistaken_file};
use unicode_normalization::UnicodeNormalization;

use super::kinds::{self, is_source_in};
use super::left_out::{self, Dropped, Why};
use super::listing::{Entry, Listing};
use super::names::Names;
use super::paths::{self, extension};
use super::{BotFiles, encoding, junk, library, limits};

/// Why a file that is not clutter is left out all the same, given what the source names.
pub(crate) fn leftover(path: &str, main: &str, names: &Names) -> Option<Why> {
    let is_in_build = junk::build_folder(path, main).is_some_and(|it| !names.have_word(it));
    match junk::leftover(path) {
        _ if is_in_build && !names.spell(path) => Some(Why::Built),
        // Packing these would change a bot each time that it is built or played.
        Some(why) if matches!(&*extension(path), "wasm" | "replay" | "log") => Some(why),
        Some(why @ Why::Sdk) => Some(why),
        Some(Why::Picture | Why::Archive)
            if names.may_include(path) || names.spell_a_folder_of(path) =>
        {
            None
        }
        why => why.filter(|_| !names.include(path)),
    }
}

/// The bot that starts in `main`, whose folder is the top of the listing.
pub(super) fn sort(
    mut listing: Listing,
    main: &str,
    language: Language,
) -> Result<BotFiles, Cause> {
    let (main, files, saved, copies) = (main.to_owned(), Vec::new(), BTreeMap::new(), Vec::new());
    let mut bot = BotFiles { language, main, files, saved, copies, left_out: Vec::new() };
    leave_out_the_game(&mut listing, &bot);
    let names = read_sources(&mut listing, &mut bot)?;
    listing.leave_out(|Entry { path, .. }| match leftover(path, &bot.main, &names) {
        _ if *path == bot.main => None,
        // Whoever may download a module can read its data, so source must not pass for that.
        None if kinds::is_code(path) && !names.spell(path) => Some(Why::OtherLanguage),
        why => why,
    });
    read_data(&mut listing, &mut bot)?;
    bot.files.sort();
    paths::check(bot.files.iter().map(|(path, _)| &**path))?;
    listing.mark_named(&names);
    bot.left_out = left_out::summarise(listing.dropped, bot.files.iter().map(|(path, _)| &**path));
    Ok(bot)
}

/// A bot may have been written in the folder that its game unpacked into.
fn leave_out_the_game(listing: &mut Listing, bot: &BotFiles) {
    let has = |wanted: &str| listing.entries.iter().any(|entry| entry.path == wanted);
    if has("game.toml") && has("rules.md") && bot.language != Language::Rust {
        let parts = ["game.", "secret-bots.toml", "lib/", "bots/", "starters/", "images/"];
        let is_games = |path: &str| path != bot.main && parts.iter().any(|it| path.starts_with(it));
        listing.leave_out(|entry| is_games(&entry.path).then_some(Why::Game));
    }
}

/// Takes the sources out of the listing, and returns what they name.
fn read_sources(listing: &mut Listing, bot: &mut BotFiles) -> Result<Names, Cause> {
    let (mut names, mut imported) = (Names::default(), Mentions::default());
    let mut taken: Vec<Entry> = Vec::new();
    // Source in a folder of build output counts only once other source names that folder.
    loop {
        let is_wanted = |Entry { path, .. }: &mut Entry| {
            let is_reached = junk::build_folder(path, &bot.main)
                .is_none_or(|it| names.have_word(it) || imported.include(paths::name(it)));
            let is_own = *path == bot.main || is_reached && junk::leftover(path).is_none();
            is_source_in(bot.language, path) && is_own
        };
        let known = taken.len();
        taken.extend(listing.entries.extract_if(.., is_wanted));
        if taken.len() == known {
            return Ok(names);
        }
        limits::check_source(&sizes(&taken))?;
        for entry in &taken[known..] {
            let (path, saved) = (entry.path.clone(), listing.read(entry)?);
            let dropped = |why| Dropped { path: path.clone(), why, is_named: false };
            if let Some(cause) = mistaken_file(&path, &saved).filter(|_| path == bot.main) {
                return Err(cause);
            }
            match encoding::decode(bot.language, &saved) {
                None if path == bot.main => {
                    return Err(cause!(
                        "source-not-text",
                        "`{path}` is not plain text: save it from a code editor",
                        path
                    ));
                }
                None => listing.dropped.push(dropped(Why::NotText)),
                Some(text) if path != bot.main && library::is_copy(&text) => {
                    listing.dropped.push(dropped(Why::Game));
                    bot.copies.push((path, text.into_bytes()));
                }
                Some(text) => {
                    names.add(&path, &text);
                    imports(&text).for_each(|line| imported.add(line.as_bytes()));
                    if text.as_bytes() != saved {
                        bot.saved.insert(path.clone(), saved);
                    }
                    bot.files.push((path, text.into_bytes()));
                }
            }
        }
    }
}

fn read_data(listing: &mut Listing, bot: &mut BotFiles) -> Result<(), Cause> {
    let data = std::mem::take(&mut listing.entries);
    let sources = bot.files.iter().map(|(path, text)| (&**path, text.len()));
    limits::check_count(&Vec::from_iter(sources.chain(sizes(&data))))?;
    limits::check_data(&sizes(&data), BotFiles::MAX_DATA)?;
    for entry in data {
        let bytes = listing.read(&entry)?;
        if junk::is_program(&entry.path, &bytes) {
            listing.dropped.push(Dropped { path: entry.path, why: Why::Built, is_named: false });
        } else if entry.path == bot.main {
            bot.files.push((entry.path, bytes));
        } else {
            // macOS stores an accent apart from its letter, and nobody types it so.
            bot.files.push((entry.path.nfc().collect(), bytes));
        }
    }
    Ok(())
}

pub(crate) fn sizes(entries: &[Entry]) -> Vec<(&str, usize)> {
    entries.iter().map(|entry| (&*entry.path, entry.size)).collect()
}

/// The lines of a source that bring in other files.
pub fn imports(source: &str) -> impl Iterator<Item = &str> {
    let mut is_open = false;
    source.split(['\n', '\r']).filter(move |line| {
        let code = line.trim_start();
        let starts = ["from ", "export *", "export {", "mod ", "pub mod "];
        let is_import = is_open
            || starts.iter().any(|start| code.starts_with(start))
            || code.contains("import") && !code.starts_with(['#', '/']);
        let closes = line.contains([')', '}']);
        is_open = is_import
            && (line.ends_with('\\') || (is_open || line.contains(['(', '{'])) && !closes);
        is_import
    })
}
