//! Taking the junk out of files that need not make a bot, such as those dropped on the editor.

use crate::Language;
use stallmanite_cause::Cause;

use super::junk::Clutter;
use super::kinds::{is_source, is_source_in};
use super::left_out::{self, Why};
use super::listing::Listing;
use super::names::Names;
use super::{BotFiles, LeftOut, encoding, library, limits, paths, sorting};
use crate::archive::File;
use crate::zip_reader::{ZipReader, other_archive};

/// The files that are no junk, with their source as UTF-8, and those that are. Where there is no
/// source to name them, documents and pictures are taken to be meant as data.
pub fn sift(files: Vec<File>) -> Result<(Vec<File>, Vec<LeftOut>), Cause> {
    sift_listing(Listing::of_files(files)?)
}

/// [`sift`], for the files of a zip.
pub fn sift_zip(bytes: &[u8]) -> Result<(Vec<File>, Vec<LeftOut>), Cause> {
    other_archive("", bytes).map_or(Ok(()), Err)?;
    sift_listing(Listing::of_zip(ZipReader::open(bytes)?)?)
}

/// The files and folders among some paths that are junk whatever a source says. A path that ends in
/// `/` is a folder that has not been opened.
pub fn clutter_among(paths: &[String]) -> Vec<LeftOut> {
    let paths = paths.iter().map(String::as_str).filter(|path| path.len() <= 1024);
    let clutter = Clutter::among(paths.clone());
    let found = std::collections::BTreeMap::from_iter(paths.filter_map(|path| clutter.of(path)));
    let line =
        |(path, why): (&str, Why)| LeftOut { path: path.into(), why: why.cause(), is_named: false };
    found.into_iter().map(line).collect()
}

fn sift_listing(mut listing: Listing) -> Result<(Vec<File>, Vec<LeftOut>), Cause> {
    let (mut names, mut files, mut copies) = (Names::default(), Vec::new(), Vec::new());
    let sources: Vec<_> =
        listing.entries.iter().filter(|it| is_source(&it.path)).cloned().collect();
    limits::check_count(&sorting::sizes(&sources))?;
    limits::check_source(&sorting::sizes(&sources))?;
    for entry in &sources {
        let language = Language::of_sources().find(|&it| is_source_in(it, &entry.path));
        let language = language.unwrap_or(Language::Wasm);
        match encoding::decode(language, &listing.read(entry)?) {
            Some(text) if library::is_copy(&text) => copies.push((&entry.path, Why::Game)),
            Some(text) => {
                names.add(&entry.path, &text);
                files.push((entry.path.clone(), text.into_bytes()));
            }
            None => copies.push((&entry.path, Why::NotText)),
        }
    }
    // The folder that wraps them all may have any name.
    let top = listing.entries.first().and_then(|it| paths::folders_of(&it.path).next());
    let top = top.filter(|top| listing.entries.iter().all(|it| it.path.starts_with(top)));
    let top = top.unwrap_or_default().to_owned();
    listing.leave_out(|entry| {
        let is_meant = |why: &Why| {
            sources.is_empty() && matches!(why, Why::Document | Why::Picture | Why::Archive)
        };
        let known = copies.iter().find(|(path, _)| **path == entry.path).map(|&(_, why)| why);
        known.or_else(|| sorting::leftover(&entry.path, &top, &names).filter(|why| !is_meant(why)))
    });
    let entries = std::mem::take(&mut listing.entries);
    BotFiles::check_files(sorting::sizes(&entries).into_iter())?;
    files.retain(|(path, _)| entries.binary_search_by(|entry| entry.path.cmp(path)).is_ok());
    for entry in entries.iter().filter(|entry| !is_source(&entry.path)) {
        files.push((entry.path.clone(), listing.read(entry)?));
    }
    files.sort();
    listing.mark_named(&names);
    let left_out = left_out::summarise(listing.dropped, files.iter().map(|(path, _)| &**path));
    Ok((files, left_out))
}
