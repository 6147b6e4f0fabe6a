//! The names and sizes of what came in, so that junk is left out before anything is read.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use stallmanite_cause::{Cause, cause};

use super::junk::{self, Clutter};
use super::left_out::{Dropped, Why};
use super::names::Names;
use super::paths;
use crate::archive::File;
use crate::{ZipEntry, ZipReader};

/// How many names are read from a disk before a folder is refused.
const MOST_LISTED: usize = 100_000;

/// A file that has not been read.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub path: String,
    pub size: usize,
    pub is_link: bool,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Zipped(ZipEntry),
    /// Its place among the listing's loose files.
    Loose(usize),
    OnDisk(PathBuf),
}

impl Entry {
    /// A file on disk, which is read even through a link.
    pub fn on_disk(path: String, file: PathBuf) -> Result<Entry, Cause> {
        let size = fs::metadata(&file).map_err(unreadable(&path))?.len();
        let size = usize::try_from(size).unwrap_or(usize::MAX);
        Ok(Entry { path, size, is_link: false, content: Content::OnDisk(file) })
    }

    /// What one folder holds, in order. A folder's path ends in `/`.
    pub fn all_in(top: &Path, inside: &str) -> Result<Vec<Entry>, Cause> {
        let shown = if inside.is_empty() { "." } else { inside };
        let entry = |found: fs::DirEntry| {
            let (kind, name) = (found.metadata().ok()?, found.file_name());
            let end = if kind.is_dir() { "/" } else { "" };
            (kind.is_file() || kind.is_dir() || kind.is_symlink()).then(|| Entry {
                path: format!("{inside}{}{end}", name.to_string_lossy()),
                size: usize::try_from(kind.len()).unwrap_or(usize::MAX),
                is_link: kind.is_symlink(),
                content: Content::OnDisk(found.path()),
            })
        };
        let found = fs::read_dir(top.join(inside)).map_err(unreadable(shown))?;
        let mut entries: Vec<_> = found.flatten().filter_map(entry).collect();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(entries)
    }

    /// All that lies under a folder, but for what is inside clutter.
    pub fn all_under(top: &Path, inside: &str) -> Result<Vec<Entry>, Cause> {
        let (mut waiting, mut entries) = (Entry::all_in(top, inside)?, Vec::new());
        while let Some(entry) = waiting.pop() {
            if !entry.is_folder() || junk::by_name(paths::name(&entry.path)).is_some() {
                entries.push(entry);
            } else if let Some(mark) = entry.mark_of_a_large_folder(top) {
                entries.push(mark);
            } else {
                waiting.extend(Entry::all_in(top, &entry.path)?);
            }
            if entries.len() + waiting.len() > MOST_LISTED {
                return Err(cause!(
                    "folder-huge",
                    "the folder holds more than {most} files: it cannot be one bot's or one game's",
                    most = MOST_LISTED
                ));
            }
        }
        Ok(entries)
    }

    /// Conda's environments and Cargo's output are not worth walking through.
    fn mark_of_a_large_folder(&self, top: &Path) -> Option<Entry> {
        let marks = ["conda-meta/history", "CACHEDIR.TAG"].map(|mark| self.path.clone() + mark);
        marks.into_iter().find_map(|path| Entry::on_disk(path.clone(), top.join(path)).ok())
    }

    pub fn is_folder(&self) -> bool {
        self.path.ends_with('/')
    }
}

/// Files without their clutter, in the order of their paths.
pub(crate) struct Listing<'a> {
    pub entries: Vec<Entry>,
    pub dropped: Vec<Dropped>,
    zip: Option<ZipReader<'a>>,
    loose: Vec<Vec<u8>>,
}

impl<'a> Listing<'a> {
    pub fn of_zip(zip: ZipReader<'a>) -> Result<Listing<'a>, Cause> {
        let entry = |it: ZipEntry| Entry {
            path: it.path.clone(),
            size: it.size,
            is_link: it.is_link,
            content: Content::Zipped(it),
        };
        let listing = Listing::of(zip.entries().into_iter().map(entry).collect())?;
        Ok(Listing { zip: Some(zip), ..listing })
    }

    pub fn of_files(files: Vec<File>) -> Result<Listing<'a>, Cause> {
        let entry = |(index, (path, bytes)): (usize, &File)| Entry {
            path: path.clone(),
            size: bytes.len(),
            is_link: false,
            content: Content::Loose(index),
        };
        let listing = Listing::of(files.iter().enumerate().map(entry).collect())?;
        Ok(Listing { loose: files.into_iter().map(|(_, bytes)| bytes).collect(), ..listing })
    }

    pub fn of(all: Vec<Entry>) -> Result<Listing<'a>, Cause> {
        // Each of a path's folders is looked up, which must not cost the square of its length.
        if let Some(entry) = all.iter().find(|entry| entry.path.len() > 1024) {
            paths::check([&*entry.path].into_iter())?;
        }
        let clutter = Clutter::among(all.iter().map(|entry| &*entry.path));
        let (mut entries, mut dropped) = (Vec::new(), BTreeMap::new());
        for entry in all {
            match clutter.of(&entry.path) {
                Some((part, why)) => drop(dropped.insert(part.to_owned(), why)),
                None if entry.is_link => drop(dropped.insert(entry.path, Why::Link)),
                None => paths::check_inside(&entry.path).map(|()| entries.push(entry))?,
            }
        }
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        let dropped = dropped.into_iter().map(|(path, why)| Dropped { path, why, is_named: false });
        Ok(Listing { entries, dropped: dropped.collect(), zip: None, loose: Vec::new() })
    }

    /// An entry's content, which is never larger than its size.
    pub fn read(&mut self, entry: &Entry) -> Result<Vec<u8>, Cause> {
        match (&entry.content, &mut self.zip) {
            (Content::Zipped(zipped), Some(zip)) => zip.read_whole(zipped),
            (Content::Zipped(_), None) => unreachable!("an entry is read from its own listing"),
            (Content::Loose(index), _) => Ok(self.loose[*index].clone()),
            (Content::OnDisk(file), _) => {
                let mut bytes = Vec::new();
                let read = |file: fs::File| file.take(entry.size as u64).read_to_end(&mut bytes);
                fs::File::open(file).and_then(read).map_err(unreadable(&entry.path))?;
                Ok(bytes)
            }
        }
    }

    /// Makes a folder the top.
    pub fn enter(&mut self, folder: &str) {
        self.leave_out(|entry| (!entry.path.starts_with(folder)).then_some(Why::Outside));
        self.entries.iter_mut().for_each(|entry| entry.path.replace_range(..folder.len(), ""));
        for dropped in &mut self.dropped {
            dropped.path = dropped.path.strip_prefix(folder).unwrap_or(&dropped.path).to_owned();
        }
    }

    /// Adds a file whatever it is called, in place of what was made of that path.
    pub fn insist(&mut self, entry: Entry) {
        self.dropped.retain(|dropped| dropped.path != entry.path);
        match self.entries.binary_search_by(|other| other.path.cmp(&entry.path)) {
            Ok(at) => self.entries[at] = entry,
            Err(at) => self.entries.insert(at, entry),
        }
    }

    pub fn leave_out(&mut self, mut why: impl FnMut(&Entry) -> Option<Why>) {
        self.entries.retain(|entry| {
            let dropped = |why| Dropped { path: entry.path.clone(), why, is_named: false };
            why(entry).map(|why| self.dropped.push(dropped(why))).is_none()
        });
    }

    /// Marks what has been left out although the source names it.
    pub fn mark_named(&mut self, names: &Names) {
        for dropped in &mut self.dropped {
            // Every build has these, and a log is named in order to be written.
            let is_needed = !matches!(dropped.why, Why::Sdk | Why::Game | Why::Log);
            dropped.is_named |= is_needed
                && match dropped.why {
                    Why::Neighbour => true,
                    _ if dropped.path.ends_with('/') => names.spell(&dropped.path),
                    Why::Link => names.include(&dropped.path) || super::is_source(&dropped.path),
                    _ => names.include(&dropped.path),
                };
        }
    }
}

fn unreadable(path: &str) -> impl FnOnce(std::io::Error) -> Cause {
    move |error| {
        cause!(
            "source-unreadable",
            "`{path}` cannot be read: {error}",
            path,
            error = error.to_string()
        )
    }
}
