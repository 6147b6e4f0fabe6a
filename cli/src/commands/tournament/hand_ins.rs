//! Finding the bots in a folder of hand-ins.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use stallmanite_kit::{Source, is_clutter};
use stallmanite_referee::{Language, ScriptLanguage};

use super::files::REPLAY_EXTENSION;

/// How far down a student's own folders are searched. It also ends a loop of links.
const MAX_DEPTH: usize = 3;

/// Files that lie beside bots, and that nobody hands in as one.
const IGNORED_EXTENSIONS: [&str; 7] = ["h", "hpp", "txt", "md", "csv", "json", REPLAY_EXTENSION];

/// By the bot's name: its file or folder, or why there is none.
pub type HandIns = BTreeMap<String, Result<PathBuf, String>>;

/// Of several entries with one name, the greatest kind is the hand-in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    NoBot,
    Module,
    Source,
}

/// Whether a BOT argument is a folder of many bots, rather than one bot's own folder.
pub fn is_folder_of_bots(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let own = ["Cargo.toml".to_owned(), format!("{name}.cpp"), format!("{name}.cc")];
    path.is_dir() && !own.iter().any(|file| path.join(file).is_file()) && !has_script(path)
}

/// Whether a folder has a script that is called `bot`, or after the folder.
fn has_script(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    ScriptLanguage::all().map(|it| it.extension()).any(|extension| {
        ["bot", &name].iter().any(|stem| folder.join(format!("{stem}.{extension}")).is_file())
    })
}

pub fn find(folder: &Path) -> io::Result<HandIns> {
    search(folder, MAX_DEPTH)
}

fn search(folder: &Path, depth: usize) -> io::Result<HandIns> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let mut by_name: BTreeMap<String, Vec<Result<PathBuf, String>>> = BTreeMap::new();
    for path in paths.into_iter().filter(|path| !is_ignored(path)) {
        let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
        let name = name.unwrap_or_default().to_string_lossy().into_owned();
        by_name.entry(name).or_default().push(examine(path, depth));
    }
    Ok(by_name.into_iter().map(|(name, entries)| (name, choose(entries))).collect())
}

fn choose(mut entries: Vec<Result<PathBuf, String>>) -> Result<PathBuf, String> {
    let kind = |entry: &Result<PathBuf, String>| entry.as_deref().map_or(Kind::NoBot, kind);
    entries.sort_by_key(|entry| std::cmp::Reverse(kind(entry)));
    match &entries[..] {
        [first @ Ok(a), second @ Ok(b), ..] if kind(first) == kind(second) => {
            Err(format!("{} and {} have the same name: keep one", a.display(), b.display()))
        }
        _ => entries.swap_remove(0),
    }
}

fn examine(path: PathBuf, depth: usize) -> Result<PathBuf, String> {
    let shown = path.display();
    if path.join("Cargo.toml").is_file() {
        return Ok(path);
    }
    if path.is_dir() {
        // A module in the folder goes before a stray script, such as one that ran its tests.
        let is_whole = |source: Source| {
            source.is_script() && (has_script(&path) || !holds_module(&path))
                || source.is_ready_module()
        };
        if Source::find(&path).is_ok_and(is_whole) {
            return Ok(path);
        }
        return one_bot_in(&path, depth);
    }
    match extension(&path).as_str() {
        _ if !path.is_file() => Err(format!("{shown} is not a file that can be read")),
        _ if kind(&path) != Kind::NoBot => Ok(path),
        "gz" | "tgz" | "tar" | "7z" | "rar" => Err(format!("{shown} is an archive: unpack it")),
        // It is then called what it is: a notebook, say.
        _ if Source::is_meant_by(&path) && extension(&path) != "rs" => Ok(path),
        _ => Err(format!("{shown} is not a .wasm, .py, .js, .cpp or .cc file")),
    }
}

fn holds_module(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| kind(&entry.path()) == Kind::Module)
}

fn one_bot_in(folder: &Path, depth: usize) -> Result<PathBuf, String> {
    let shown = folder.display();
    let inside = match depth {
        0 => HandIns::new(),
        _ => search(folder, depth - 1).map_err(|error| format!("{shown}: {error}"))?,
    };
    let bots: Vec<_> =
        inside.iter().filter_map(|(name, bot)| Some((name, bot.as_ref().ok()?))).collect();
    let namesake = bots.iter().find(|(name, _)| folder.ends_with(name));
    match (namesake, &bots[..]) {
        (Some((_, bot)), _) | (None, [(_, bot)]) => Ok(bot.to_path_buf()),
        (None, []) => {
            let causes: Vec<String> =
                inside.into_values().filter_map(Result::err).take(3).collect();
            Err(if causes.is_empty() { format!("{shown} holds no bot") } else { causes.join("; ") })
        }
        (None, _) => Err(format!("{shown} holds {} bots: keep one", bots.len())),
    }
}

fn kind(path: &Path) -> Kind {
    let language = Language::of_file(&path.to_string_lossy());
    match extension(path).as_str() {
        _ if path.is_dir() => Kind::Source,
        _ if language.is_some_and(|it| it != Language::Rust) => Kind::Source,
        "wasm" => Kind::Module,
        _ => Kind::NoBot,
    }
}

fn is_ignored(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    is_clutter(&name)
        || (!Source::is_meant_by(path) && IGNORED_EXTENSIONS.contains(&extension(path).as_str()))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
