//! A package from its folder, or from a zip of it. Both give the same files.

use std::path::Path;

use stallmanite_cause::{Cause, cause};
use stallmanite_referee::{Diagnostic, Package};

use super::belonging;
use crate::archive::File;
use crate::files::kinds::is_source;
use crate::files::left_out::{self, Dropped, Why};
use crate::files::listing::{Entry, Listing};
use crate::files::names::Names;
use crate::files::{limits, paths, sorting};
use crate::zip_reader::other_archive;
use crate::{LeftOut, ZipReader};

const MANIFEST: &str = "game.toml";

/// These are read by name, and what is junk among a bot's files is left out when it is built.
const KEPT_WHOLE: [&str; 8] = [
    MANIFEST,
    "game.wasm",
    "secret-bots.toml",
    "rules.md",
    "rules.fr.md",
    "bots/",
    "starters/",
    "images/",
];

/// A package, and what else lay among its files.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The package.
    pub package: Package,
    /// What is no part of it, and so does not make it another version.
    pub left_out: Vec<LeftOut>,
}

/// The package in a zip, however many folders wrap it.
pub fn read_zip(bytes: &[u8]) -> Result<Package, Diagnostic> {
    Ok(Reading::of_zip(bytes)?.package)
}

/// The package in a folder.
pub fn read_folder(folder: &Path) -> Result<Package, Diagnostic> {
    Ok(Reading::of_folder(folder)?.package)
}

impl Reading {
    /// Reads a zip, however many folders wrap the package.
    pub fn of_zip(bytes: &[u8]) -> Result<Reading, Diagnostic> {
        other_archive("", bytes).map_or(Ok(()), Err).map_err(whole)?;
        let mut zip = ZipReader::open(bytes).map_err(whole)?;
        if let Some(package) = as_packed(&mut zip, bytes) {
            return Ok(Reading { package, left_out: Vec::new() });
        }
        let mut listing = Listing::of_zip(zip).map_err(whole)?;
        let manifests = listing.entries.iter().filter(|it| paths::name(&it.path) == MANIFEST);
        let folders: Vec<_> = manifests.map(|it| paths::folder(&it.path).to_owned()).collect();
        let folder = folders.iter().min_by_key(|folder| folder.len()).map_or("", String::as_str);
        if let Some(other) = folders.iter().find(|other| !other.starts_with(folder)) {
            let [one, other] = [folder, other].map(|it| it.escape_debug().to_string());
            return Err(whole(cause!(
                "zip-several-games",
                "the zip holds several games, such as {one} and {other}: send one",
                one,
                other
            )));
        }
        listing.enter(folder);
        Reading::of(listing)
    }

    /// Reads a folder.
    pub fn of_folder(folder: &Path) -> Result<Reading, Diagnostic> {
        // Without it, this may be anyone's home folder.
        let is_game = folder.join(MANIFEST).is_file();
        let entries = if is_game { Entry::all_under(folder, "") } else { Ok(Vec::new()) };
        Reading::of(entries.and_then(Listing::of).map_err(whole)?)
    }

    fn of(mut listing: Listing) -> Result<Reading, Diagnostic> {
        let is_kept_whole = |path: &str| KEPT_WHOLE.iter().any(|it| path.starts_with(it));
        let mut links = listing.dropped.iter().filter(|it| it.why == Why::Link);
        if let Some(link) = links.find(|it| is_kept_whole(&it.path) || it.path.starts_with("game."))
        {
            let problem = cause!("package-link", "it is a link: put the file itself there");
            return Err(Diagnostic::new(&link.path, 0, problem));
        }
        listing.leave_out(|Entry { path, .. }| match () {
            () if path.ends_with(".replay") => Some(Why::Replay),
            () if paths::folders_of(path).any(|it| paths::name(it) == "target") => Some(Why::Built),
            () if paths::folders_of(path).any(|it| paths::name(it) == "sdk") => Some(Why::Sdk),
            () => None,
        });
        let names = names_in(&mut listing)?;
        listing.leave_out(|Entry { path, .. }| {
            let is_cargos = path == "Cargo.toml";
            let why = sorting::leftover(path, "", &names).or(is_cargos.then_some(Why::Settings));
            why.filter(|_| !is_kept_whole(path))
        });
        // What the rules do not name is left out below, so it must not have the package refused.
        let is_refused = check(&listing.entries).is_err();
        listing.leave_out(|Entry { path, .. }| {
            let is_named = is_kept_whole(path)
                || is_source(path)
                || path.starts_with("lib/")
                || names.may_include(path)
                || paths::folders_of(path).any(|folder| names.have_word(folder));
            (is_refused && !is_named).then_some(Why::NotInRules)
        });
        check(&listing.entries)?;
        let entries = std::mem::take(&mut listing.entries);
        let read = |entry: &Entry| Ok((entry.path.clone(), listing.read(entry).map_err(whole)?));
        let files = entries.iter().map(read).collect::<Result<Vec<File>, _>>()?;
        let (files, others) = belonging::part(files, is_kept_whole);
        let package = Package::new(files)?;

        let unnamed = |(path, _)| Dropped { path, why: Why::NotInRules, is_named: false };
        listing.dropped.extend(others.into_iter().map(unnamed));
        listing.mark_named(&names);
        let left_out =
            left_out::summarise(listing.dropped, package.files_in("").map(|(path, _)| path));
        Ok(Reading { package, left_out })
    }
}

/// What [`Package::to_zip`] wrote is taken as it is, so that a stored package keeps its SHA-256
/// whatever a later release calls junk.
fn as_packed(zip: &mut ZipReader, bytes: &[u8]) -> Option<Package> {
    let entries = zip.entries();
    let size = entries.iter().try_fold(0usize, |sum, entry| sum.checked_add(entry.size))?;
    (size < bytes.len() && Package::check_size(entries.len(), size).is_ok()).then_some(())?;
    let read = |entry: &crate::ZipEntry| {
        Some((entry.path.split_once('/')?.1.to_owned(), zip.read_whole(entry).ok()?))
    };
    let files: Vec<File> = entries.iter().map(read).collect::<Option<_>>()?;
    paths::check(files.iter().map(|(path, _)| &**path)).ok()?;
    Package::new(files).ok().filter(|package| package.to_zip() == bytes)
}

/// What the manifest, the rules and the library name.
fn names_in(listing: &mut Listing) -> Result<Names, Diagnostic> {
    let is_own = |Entry { path, .. }: &&Entry| {
        let is_a_bots = path.starts_with("bots/") || path.starts_with("starters/");
        (is_source(path) || path == MANIFEST) && !is_a_bots
    };
    let sources = Vec::from_iter(listing.entries.iter().filter(is_own).cloned());
    check(&sources)?;
    let mut names = Names::default();
    for entry in &sources {
        let saved = listing.read(entry).map_err(whole)?;
        names.add(&entry.path, &stallmanite_text::decode(&saved).unwrap_or_default());
    }
    Ok(names)
}

fn check(entries: &[Entry]) -> Result<(), Diagnostic> {
    let sizes = sorting::sizes(entries);
    Package::check_size(sizes.len(), limits::total(&sizes)).map_err(|problem| {
        let (problem, largest) = (problem.message, limits::largest(&sizes));
        whole(cause!("package-largest", "{problem}. {largest}", problem, largest))
    })?;
    paths::check(sizes.iter().map(|&(path, _)| path)).map_err(whole)
}

/// A problem that is no one file's.
fn whole(problem: Cause) -> Diagnostic {
    Diagnostic::new("", 0, problem)
}
