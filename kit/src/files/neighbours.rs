//! What a file names among those that lie beside it.
//!
//! Its folder may be its author's home, so nothing else there is opened.

use crate::Language;
use std::path::Path;

use stallmanite_cause::Cause;
use stallmanite_scripts::Mentions;

use super::kinds::is_source_in;
use super::left_out::{Dropped, Why};
use super::listing::{Entry, Listing};
use super::names::Names;
use super::paths::{extension, folder, name};
use super::{BotFiles, encoding, junk, sorting};

struct Search<'a> {
    language: Language,
    /// Whether the file stands for its folder, so that any word of it may name a module.
    is_main_of_folder: bool,
    top: &'a Path,
    names: Names,
    modules: Mentions,
    waiting: Vec<Entry>,
    taken: Vec<Entry>,
}

/// The `known` files of a folder, with all that they name there. The rest is left out: all of it
/// is listed for a file that stands for its folder, and otherwise only what may be missed.
pub(super) fn gather(
    top: &Path,
    known: Vec<Entry>,
    language: Language,
    is_main_of_folder: bool,
) -> Result<Listing<'static>, Cause> {
    // A folder may be closed to listing, and still let its files be read.
    let mut waiting = Entry::all_in(top, "").unwrap_or_default();
    waiting.retain(|entry| known.iter().all(|own| own.path != entry.path));
    let (names, modules, taken) = Default::default();
    let mut search = Search { language, is_main_of_folder, top, names, modules, waiting, taken };
    known.iter().try_for_each(|entry| search.learn(entry))?;
    while search.take_named()? || search.take_named_folders()? {}

    let Search { names, waiting, taken, .. } = search;
    let mut listing = Listing::of(taken)?;
    for Entry { path, .. } in waiting {
        let why = junk::by_name(name(&path)).or(junk::leftover(&path));
        let is_named = match path.ends_with('/') {
            true => why.is_some() && names.spell(&path),
            false => why.is_none() && (names.may_include(&path) || names.spell_a_folder_of(&path)),
        };
        if is_named || is_main_of_folder {
            listing.dropped.push(Dropped { path, why: why.unwrap_or(Why::Unnamed), is_named });
        }
    }
    Ok(listing)
}

impl Search<'_> {
    /// Notes what a source names, or a small file of settings.
    fn learn(&mut self, entry: &Entry) -> Result<(), Cause> {
        let is_source = is_source_in(self.language, &entry.path);
        let is_settings = matches!(&*extension(&entry.path), "json" | "toml") && entry.size < 4096;
        if entry.is_link || entry.size > BotFiles::MAX_SOURCE || !(is_source || is_settings) {
            return Ok(());
        }
        let saved = Listing::of(Vec::new())?.read(entry)?;
        let text = encoding::decode(self.language, &saved).unwrap_or_default();
        self.names.add(&entry.path, &text);
        match (is_source, self.is_main_of_folder) {
            (true, true) => self.modules.add(text.as_bytes()),
            (true, false) => sorting::imports(&text).for_each(|it| self.modules.add(it.as_bytes())),
            (false, _) => {}
        }
        Ok(())
    }

    fn is_named(&self, path: &str) -> bool {
        let is_script = !self.language.is_c_family();
        if path.ends_with('/') {
            let is_module = is_script && self.modules.include(name(path));
            junk::by_name(name(path)).is_none() && (is_module || self.names.have_word(path))
        } else if is_source_in(self.language, path) {
            let is_in_quotes = self.is_main_of_folder && self.names.have_stem(path);
            is_script && (self.modules.include(path) || self.names.include(path) || is_in_quotes)
        } else {
            let inside = folder(path);
            let is_package = || self.taken.iter().any(|it| it.path.starts_with(inside));
            self.names.include(path)
                && (inside.is_empty() || self.names.have_word(inside) || is_package())
        }
    }

    /// Returns whether it found any.
    fn take_named(&mut self) -> Result<bool, Cause> {
        let waiting = std::mem::take(&mut self.waiting);
        let (named, others): (Vec<_>, _) =
            waiting.into_iter().partition(|it| self.is_named(&it.path));
        self.waiting = others;
        for entry in &named {
            if entry.is_folder() {
                self.waiting.extend(Entry::all_in(self.top, &entry.path).unwrap_or_default());
            } else {
                self.learn(entry)?;
                self.taken.push(entry.clone());
            }
        }
        Ok(!named.is_empty())
    }

    /// A folder that is named as a path, with none of its files named, is read by listing it.
    fn take_named_folders(&mut self) -> Result<bool, Cause> {
        let is_listed = |inside: &&str| {
            !inside.is_empty()
                && self.names.spell(inside)
                && !self.taken.iter().any(|it| it.path.starts_with(inside))
        };
        let Some(inside) = self.waiting.iter().map(|it| folder(&it.path)).find(is_listed) else {
            return Ok(false);
        };
        let inside = inside.to_owned();
        self.waiting.retain(|entry| !entry.path.starts_with(&inside));
        for entry in Entry::all_under(self.top, &inside)? {
            self.learn(&entry)?;
            self.taken.push(entry);
        }
        Ok(true)
    }
}
