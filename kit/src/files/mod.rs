//! A bot's files. A folder, a zip, an upload and a draft all become one [`BotFiles`].
//!
//! The way in is the same for each: list the names, leave out the clutter, find the main file, read
//! and decode the source, leave out the leftovers that it does not name, and only then check the
//! limits and read the data.

mod disk;
mod encoding;
mod junk;
pub(crate) mod kinds;
pub(crate) mod left_out;
pub(crate) mod library;
pub(crate) mod limits;
pub(crate) mod listing;
mod main_file;
pub(crate) mod names;
mod neighbours;
pub(crate) mod paths;
mod sifting;
pub(crate) mod sorting;

use crate::Language;
use std::collections::{BTreeMap, HashSet};

use stallmanite_cause::Cause;
use stallmanite_scripts::Script;

pub(crate) use self::disk::{Place, Reach};
pub use self::junk::is_clutter;
use self::kinds::{is_source, is_source_in};
pub use self::left_out::LeftOut;
pub use self::library::library_for;
use self::listing::Listing;
use self::paths::{extension, stem};
pub use self::sifting::{clutter_among, sift, sift_zip};
use crate::archive::{self, File};
use crate::zip_reader::{ZipReader, other_archive};

/// How the comment of [our own zips](BotFiles::to_zip) starts. The main file's path follows.
const MAIN_COMMENT: &str = "The bot starts in ";

/// The files of one bot, with paths from its folder. Source is UTF-8, and data keeps its bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BotFiles {
    language: Language,
    main: String,
    files: Vec<File>,
    /// The sources that were saved as other bytes.
    saved: BTreeMap<String, Vec<u8>>,
    /// The unchanged copies of a package's library, which are not among the files.
    copies: Vec<File>,
    left_out: Vec<LeftOut>,
}

impl BotFiles {
    /// The most bytes of source. Past it, a bot is refused.
    pub const MAX_SOURCE: usize = 2 << 20;
    /// The most bytes of data that any contest takes. [Its own limit](BotFiles::check_data) may be
    /// lower.
    pub const MAX_DATA: usize = 64 << 20;
    /// The most files, without those that are left out. Past it, a bot is refused.
    pub const MAX_FILES: usize = 5000;

    /// Whether a file is meant as source, rather than as a ready module.
    pub fn is_meant_by(name: &str, bytes: &[u8]) -> bool {
        !bytes.starts_with(b"\0asm")
            && (is_archive(name, bytes) || Language::of_file(name).is_some())
    }

    /// Whether a file of this name is source in one of the languages.
    pub fn is_source(path: &str) -> bool {
        is_source(path)
    }

    /// Reads a source file, or a zip of a bot's folder, and finds the bot in it.
    pub fn read(name: &str, bytes: &[u8]) -> Result<BotFiles, Cause> {
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        if !is_archive(name, bytes) {
            let language = Language::of_file(name).ok_or_else(main_file::no_bot)?;
            let mut listing = Listing::of_files(vec![("file".to_owned(), bytes.to_vec())])?;
            // A file that is sent alone is no clutter, whatever it is called.
            name.clone_into(&mut listing.entries[0].path);
            return sorting::sort(listing, name, language);
        }
        if let Some(cause) = other_archive(name, bytes) {
            return Err(cause);
        }
        let zip = ZipReader::open(bytes)?;
        let main = zip.comment().strip_prefix(MAIN_COMMENT).map(str::to_owned);
        let mut listing = Listing::of_zip(zip)?;
        // Someone may have added to our zip, or taken from it.
        let is_there = |main: &&String| listing.entries.iter().any(|entry| entry.path == **main);
        if let Some(main) = main.as_ref().filter(is_there)
            && let (Some(language), Some(top)) =
                (Language::of_file(main), paths::folders_of(main).next())
        {
            listing.enter(top);
            return sorting::sort(listing, &main[top.len()..], language);
        }
        BotFiles::find(listing, stem(name))
    }

    /// Finds the bot among loose files. A file that is called `name` is likely to be where it starts.
    pub fn of(name: &str, files: Vec<File>) -> Result<BotFiles, Cause> {
        BotFiles::find(Listing::of_files(files)?, stem(name))
    }

    fn find(mut listing: Listing, name: &str) -> Result<BotFiles, Cause> {
        let main = main_file::find(&mut listing, name)?;
        listing.enter(&main.folder);
        let language = Language::of_file(&main.path).ok_or_else(main_file::no_bot)?;
        sorting::sort(listing, &main.path[main.folder.len()..], language)
    }

    /// Makes one zip of files that came together, and names it after their folder, or else after the
    /// file in which the bot starts. It holds them all, whether or not they make a bot.
    pub fn gather(files: &[File]) -> Result<File, Cause> {
        let mut all = HashSet::new();
        for (path, _) in files {
            paths::check_inside(path)?;
            if !all.insert(path) {
                return Err(paths::twice(path));
            }
            if path.len() > 1024 {
                paths::check([&**path].into_iter())?;
            }
        }
        let top = files.first().and_then(|(path, _)| paths::folders_of(path).next());
        if let Some(top) = top.filter(|top| all.iter().all(|path| path.starts_with(top))) {
            let folder = paths::name(top);
            let inside = files.iter().map(|(path, bytes)| (&path[top.len()..], &bytes[..]));
            return Ok((format!("{folder}.zip"), archive::zip(folder, inside, "")));
        }
        let bot = BotFiles::of("", files.to_vec());
        let name = bot.as_ref().map_or("bot", |bot| stem(&bot.main));
        Ok((format!("{name}.zip"), archive::zip("bot", archive::borrowed(files), "")))
    }

    /// Refuses files that no bot may hold, by their paths and sizes: too many, too large, or badly
    /// named.
    pub fn check_files<'a>(files: impl Iterator<Item = (&'a str, usize)>) -> Result<(), Cause> {
        let files = Vec::from_iter(files);
        limits::check_count(&files)?;
        paths::check(files.iter().map(|&(path, _)| path))?;
        let (source, data): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| is_source(path));
        limits::check_source(&source)?;
        limits::check_data(&data, BotFiles::MAX_DATA)
    }

    /// Refuses more than `most` bytes of data, which is a contest's `data_mib`.
    pub fn check_data(&self, most: usize) -> Result<(), Cause> {
        limits::check_data(&Vec::from_iter(self.data().map(|(path, it)| (path, it.len()))), most)
    }

    /// It is [`Language::Wasm`] for a folder with a ready module.
    pub fn language(&self) -> Language {
        self.language
    }

    /// The path of the file that the bot starts in.
    pub fn main(&self) -> &str {
        &self.main
    }

    /// Each file's path and content, in the order of their paths.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// The files in the bot's language, with their text.
    pub fn sources(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = self.files.iter().filter(|(path, _)| is_source_in(self.language, path));
        own.filter_map(|(path, text)| Some((&**path, str::from_utf8(text).ok()?)))
    }

    /// All the others.
    pub fn data(&self) -> impl Iterator<Item = (&str, &[u8])> {
        archive::borrowed(&self.files)
            .filter(|(path, _)| !is_source_in(self.language, path) && *path != self.main)
    }

    /// The content of one file.
    pub fn file(&self, path: &str) -> Option<&[u8]> {
        let at = self.files.binary_search_by(|(own, _)| own.as_str().cmp(path)).ok()?;
        Some(&self.files[at].1)
    }

    /// What lay among its files and is no part of it.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// The bot as a script, unless it must be compiled.
    pub fn to_script(&self) -> Option<Script> {
        Some(Script::new(self.language.as_script()?, &self.main, self.files.clone()))
    }

    /// The modules that earlier releases made of a script. They took each source as it was saved,
    /// and most files that were named on a command line alone.
    pub fn earlier_scripts(&self) -> Vec<Vec<u8>> {
        let Some(language) = self.language.as_script() else { return Vec::new() };
        let released = |is_alone: bool| {
            let files = self.as_saved().filter(|(path, _)| !is_alone || *path == self.main);
            let files = files.map(|(path, bytes)| (path.to_owned(), bytes.to_vec()));
            Script::new(language, &self.main, files).as_released()
        };
        [false, true].into_iter().flat_map(released).map(|script| script.to_module()).collect()
    }

    fn as_saved(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(path, own)| (&**path, &self.saved.get(path).unwrap_or(own)[..]))
    }

    /// A zip of its files as they were saved, from which [`BotFiles::read`] gives them again.
    pub fn to_zip(&self) -> Vec<u8> {
        self.to_zip_in(stem(&self.main))
    }

    fn to_zip_in(&self, folder: &str) -> Vec<u8> {
        let is_plain =
            |name: &&str| !is_clutter(name) && paths::name(name) == *name && !name.is_empty();
        let folder = Some(folder).filter(is_plain).unwrap_or("bot");
        archive::zip(folder, self.as_saved(), &format!("{MAIN_COMMENT}{folder}/{}", self.main))
    }

    /// Its only file as it was saved, or else [its zip](BotFiles::to_zip) as `NAME.zip`.
    pub fn to_file(&self, name: &str) -> File {
        match &Vec::from_iter(self.as_saved().take(2))[..] {
            &[(path, bytes)] => (paths::name(path).to_owned(), bytes.to_vec()),
            _ => (format!("{name}.zip"), self.to_zip_in(name)),
        }
    }
}

fn is_archive(name: &str, bytes: &[u8]) -> bool {
    // Office documents are zips too, and have extensions of their own.
    bytes.starts_with(b"PK") && extension(name).is_empty()
        || extension(name) == "zip"
        || other_archive(name, bytes).is_some()
}
