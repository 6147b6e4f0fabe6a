//! A bot's files from its author's disk.

use crate::Language;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use stallmanite_cause::Cause;

use super::kinds::is_source;
use super::left_out::Why;
use super::listing::{Entry, Listing};
use super::paths::{self, extension, stem};
use super::{BotFiles, LeftOut, encoding, main_file, names, neighbours, sorting};

/// Folders in a home that gather all kinds of files, in English and in French.
const PERSONAL: [&str; 6] =
    ["Downloads", "Desktop", "Documents", "Téléchargements", "Bureau", "OneDrive"];

/// Which of the files around a bot's main file are the bot's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// All in its folder, but for junk.
    Folder,
    /// It stands for its folder, but that may hold anything: those that it mentions.
    Mentioned,
    /// Those that it imports, includes or names in quotes.
    Named,
    /// Only what it includes, since its neighbours may be rivals.
    Alone,
}

/// Whether a bot may have the file at a canonical path.
pub(crate) type MayRead<'a> = &'a dyn Fn(&Path) -> bool;

/// A bot on disk.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    /// As the user typed it, which may be empty.
    pub folder: PathBuf,
    /// From the folder.
    pub main: String,
    pub reach: Reach,
}

impl Place {
    /// The bot that starts in a file.
    pub fn of_file(file: &Path) -> Place {
        let main = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let folder = file.parent().unwrap_or(file).to_owned();
        let mut place = Place { folder, main, reach: Reach::Named };
        let whole = place.top().canonicalize().unwrap_or_default();
        let is_main = stem(&place.main) == "bot" || whole.ends_with(stem(&place.main));
        if is_main && !place.language().is_c_family() {
            // `new` makes a folder for one bot, and leaves the stubs in it.
            let stubs = ["stallmanite/__init__.pyi", "stallmanite.d.ts"];
            let is_own = stubs.iter().any(|it| whole.join(it).is_file()) && !is_personal(&whole);
            place.reach = if is_own { Reach::Folder } else { Reach::Mentioned };
        }
        place
    }

    /// The bot in a folder that is called `name`.
    pub fn in_folder(folder: &Path, name: &str) -> Result<Place, Cause> {
        let is_personal = is_personal(&folder.canonicalize().unwrap_or_default());
        let mut listing = Listing::of(match is_personal {
            true => Entry::all_in(folder, "")?.into_iter().filter(|it| !it.is_folder()).collect(),
            false => Entry::all_under(folder, "")?,
        })?;
        let found = main_file::find(&mut listing, name);
        let is_stray = |main: &main_file::Main| {
            !main.is_evident && Language::of_file(&main.path).is_some_and(Language::is_script)
        };
        let has_source =
            listing.entries.iter().any(|entry| Language::of_file(&entry.path).is_some());
        let module = ready_module(&listing, name)
            .filter(|_| !is_personal && found.as_ref().map_or(!has_source, is_stray));
        let (folder, main) = match (module, found) {
            (Some(module), _) => (folder.to_owned(), module),
            (None, Ok(main)) if main.folder.is_empty() => (folder.to_owned(), main.path),
            (None, Ok(main)) => (folder.join(&main.folder), main.path[main.folder.len()..].into()),
            (None, Err(cause)) => return Err(cause),
        };
        Ok(Place {
            folder,
            main,
            reach: if is_personal { Reach::Mentioned } else { Reach::Folder },
        })
    }

    pub fn language(&self) -> Language {
        Language::of_file(&self.main).unwrap_or(Language::Wasm)
    }

    fn top(&self) -> &Path {
        if self.folder == Path::new("") { Path::new(".") } else { &self.folder }
    }

    pub fn read(&self, may_read: MayRead) -> Result<BotFiles, Cause> {
        let (top, language) = (self.top(), self.language());
        let mut known = vec![Entry::on_disk(self.main.clone(), top.join(&self.main))?];
        let mut listing = match self.reach {
            Reach::Folder => Listing::of(Entry::all_under(top, "")?)?,
            _ => Listing::of(Vec::new())?,
        };
        if language.is_c_family() {
            let is_beside = |it: &&Entry| {
                Language::of_file(&it.path) == Some(language)
                    && paths::folder(&it.path) == paths::folder(&self.main)
                    && it.path != self.main
            };
            known.extend(listing.entries.iter().filter(is_beside).cloned());
            add_included(top, &mut known, may_read)?;
        }
        if self.reach != Reach::Folder {
            let is_main = self.reach == Reach::Mentioned;
            listing = neighbours::gather(top, known.clone(), language, is_main)?;
        }
        let is_foreign = |entry: &Entry| {
            self.reach == Reach::Alone
                || !top.join(&entry.path).canonicalize().is_ok_and(|file| may_read(&file))
        };
        if self.reach != Reach::Folder {
            listing.leave_out(|entry| is_foreign(entry).then_some(Why::Neighbour));
        }

        // What is included from above makes a folder up there the top.
        let above = known.iter().map(|it| it.path.matches("../").count()).max().unwrap_or(0);
        let whole = top.canonicalize().unwrap_or_default();
        let mut inside =
            Vec::from_iter(whole.iter().rev().take(above).map(|it| it.to_string_lossy()));
        inside.reverse();
        let from_top = |path: &mut String| *path = paths::join(&inside.join("/"), path);
        listing.entries.iter_mut().chain(&mut known).for_each(|entry| from_top(&mut entry.path));
        let main = known[0].path.clone();
        known.into_iter().for_each(|entry| listing.insist(entry));
        let mut bot = sorting::sort(listing, &main, language)?;
        let far = self.named_from_afar(&bot);
        bot.left_out.splice(..0, far);
        Ok(bot)
    }

    /// The files that the source finds on this machine, and will not find in a game.
    fn named_from_afar(&self, bot: &BotFiles) -> Vec<LeftOut> {
        let texts = bot.sources().flat_map(|(path, source)| names::far_paths(path, source));
        let is_missed = |text: &&str| {
            let is_packed = bot.file(&paths::join(paths::folder(&bot.main), text)).is_some();
            !is_packed && !is_source(text) && self.top().join(text).is_file()
        };
        let line =
            |text: &str| LeftOut { path: text.into(), why: Why::Outside.cause(), is_named: true };
        BTreeSet::from_iter(texts).into_iter().filter(is_missed).take(10).map(line).collect()
    }
}

/// Adds the files that those `known` include, wherever they lie, as a compiler would find them.
fn add_included(top: &Path, known: &mut Vec<Entry>, may_read: MayRead) -> Result<(), Cause> {
    let (home, mut next) = (paths::folder(&known[0].path).to_owned(), 0);
    while let Some(includer) = known.get(next).cloned() {
        next += 1;
        if includer.size > BotFiles::MAX_SOURCE || known.len() > BotFiles::MAX_FILES {
            continue;
        }
        let saved = Listing::of(Vec::new())?.read(&includer)?;
        let text = encoding::decode(Language::Cpp, &saved).unwrap_or_default();
        for header in crate::cpp::own_includes(&text).filter(|it| !it.starts_with('/')) {
            let places = [paths::folder(&includer.path), &home].map(|it| paths::join(it, &header));
            let is_readable = |path: &String| {
                top.join(path).canonicalize().is_ok_and(|file| file.is_file() && may_read(&file))
            };
            if let Some(path) = places.into_iter().find(is_readable)
                && known.iter().all(|entry| entry.path != path)
            {
                known.push(Entry::on_disk(path.clone(), top.join(path))?);
            }
        }
    }
    Ok(())
}

/// The module that another language's compiler left at the top of a folder.
fn ready_module(listing: &Listing, name: &str) -> Option<String> {
    let is_module =
        |path: &&String| !path.contains('/') && extension(path) == Language::Wasm.extension();
    let mut modules = Vec::from_iter(listing.entries.iter().map(|it| &it.path).filter(is_module));
    if modules.len() > 1 {
        // That one is what `build` wrote.
        modules.retain(|path| stem(path) != name);
    }
    match modules[..] {
        [module] => Some(module.clone()),
        _ => None,
    }
}

/// Whether a canonical path is a folder where people keep much besides a bot.
fn is_personal(folder: &Path) -> bool {
    let shared = env::home_dir().into_iter().chain([env::temp_dir()]);
    shared.flat_map(fs::canonicalize).any(|shared| shared.starts_with(folder))
        || PERSONAL.iter().any(|name| folder.ends_with(name))
}
