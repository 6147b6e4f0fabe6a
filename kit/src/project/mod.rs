//! A bot's source as it is handed in: one file or a zip, read in memory.

mod main_file;
mod unzip;

use std::collections::HashSet;
use std::path::Path;

use stallmanite_cause::{Cause, cause};

pub(crate) use self::unzip::is_product;
use crate::archive::File;

/// Each language that source may be in, with the extensions of the files that can be a bot.
const LANGUAGES: [(&str, &[&str]); 5] = [
    ("python", &["py"]),
    ("javascript", &["js", "mjs"]),
    ("cpp", &["cpp", "cc", "cxx", "c++"]),
    ("c", &["c"]),
    ("rust", &["rs"]),
];

/// The files of one bot, with paths from its folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    language: &'static str,
    main: String,
    files: Vec<File>,
}

impl Project {
    /// The most bytes that a project's files may hold together. Past it, it is refused.
    pub const MAX_BYTES: usize = 2 << 20;
    /// The most files in a project. Past it, it is refused.
    pub const MAX_FILES: usize = 200;
    /// The folders that tools make, which are no part of a project.
    pub const PRODUCTS: &[&str] = unzip::PRODUCTS;

    /// The names of the languages.
    pub fn languages() -> impl Iterator<Item = &'static str> {
        LANGUAGES.iter().map(|&(name, _)| name)
    }

    /// Whether a file is meant as source, rather than as a ready module.
    pub fn is_meant_by(name: &str, bytes: &[u8]) -> bool {
        !bytes.starts_with(b"\0asm") && (is_zip(name, bytes) || language_of(name).is_some())
    }

    /// Reads a source file, or a zip of a bot's folder, and finds the bot in it.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Project, Cause> {
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        if is_zip(name, bytes) {
            return main_file::find(stem(name), unzip::sources(bytes)?);
        }
        check_path(name)?;
        check_size(1, bytes.len())?;
        main_file::find("", vec![(name.to_owned(), bytes.to_vec())])
    }

    /// Makes one zip of files that came together, and names it after their folder, or else after the
    /// file in which the bot starts. It holds them all, whether or not they make a bot.
    pub fn gather(files: &[(String, Vec<u8>)]) -> Result<(String, Vec<u8>), Cause> {
        let mut paths = HashSet::new();
        for (path, _) in files {
            check_path(path)?;
            if !paths.insert(path) {
                return Err(twice(path));
            }
        }
        let first = files.first().map_or("", |(path, _)| path);
        let top = first.split_inclusive('/').next().filter(|top| top.ends_with('/'));
        if let Some(top) = top.filter(|top| paths.iter().all(|path| path.starts_with(top))) {
            let folder = &top[..top.len() - 1];
            let inside = |(path, bytes): &File| (path[top.len()..].to_owned(), bytes.clone());
            let zip = crate::archive::zip(folder, &Vec::from_iter(files.iter().map(inside)));
            return Ok((format!("{folder}.zip"), zip));
        }
        let zip = crate::archive::zip("bot", files);
        let project = Project::read("bot.zip", &zip);
        Ok((format!("{}.zip", project.as_ref().map_or("bot", |it| stem(&it.main))), zip))
    }

    /// Refuses files that no project may hold: too many, too large, or badly named.
    pub fn check_files<'a>(files: impl Iterator<Item = (&'a str, usize)>) -> Result<(), Cause> {
        let (paths, sizes): (Vec<&str>, Vec<usize>) = files.unzip();
        check_size(paths.len(), sizes.iter().sum())?;
        for (index, &path) in paths.iter().enumerate() {
            check_path(path)?;
            let is_folder =
                |other: &&str| other.strip_prefix(path).is_some_and(|r| r.starts_with('/'));
            if paths[..index].contains(&path) || paths.iter().any(is_folder) {
                return Err(twice(path));
            }
        }
        Ok(())
    }

    /// One of [`Project::languages`].
    pub fn language(&self) -> &'static str {
        self.language
    }

    /// The path of the file that the bot starts in.
    pub fn main(&self) -> &str {
        &self.main
    }

    /// A zip that [`Project::read`] gives this project from.
    pub fn to_zip(&self) -> Vec<u8> {
        let folder = Some(stem(&self.main)).filter(|name| !name.starts_with('.'));
        crate::archive::zip(folder.unwrap_or("bot"), &self.files)
    }

    /// Each file's path and content, in the order of their paths.
    pub fn files(&self) -> &[(String, Vec<u8>)] {
        &self.files
    }
}

fn twice(path: &str) -> Cause {
    cause!("source-twice", "two files are called `{path}`", path)
}

fn is_zip(name: &str, bytes: &[u8]) -> bool {
    // Office documents are zips too, and have extensions of their own.
    bytes.starts_with(b"PK") && matches!(&*extension(name), "zip" | "") || extension(name) == "zip"
}

fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

pub(crate) fn language_of(path: &str) -> Option<&'static str> {
    let extension = extension(path);
    LANGUAGES.iter().find(|(_, known)| known.contains(&&*extension)).map(|&(name, _)| name)
}

pub(crate) fn check_path(path: &str) -> Result<(), Cause> {
    let shown = || path.chars().take(80).flat_map(char::escape_debug).collect::<String>();
    if path.starts_with('/') || path.split('/').any(|part| part == "..") {
        return Err(cause!(
            "source-outside",
            "`{path}` is outside the bot's folder",
            path = shown()
        ));
    }
    let is_odd = path.contains(|c: char| c.is_control() || c == '\\');
    if is_odd || path.len() > 200 || path.split('/').any(|part| matches!(part, "" | ".")) {
        return Err(cause!("source-name", "`{path}` cannot name a file", path = shown()));
    }
    Ok(())
}

fn check_size(files: usize, bytes: usize) -> Result<(), Cause> {
    if files > Project::MAX_FILES {
        let most = Project::MAX_FILES;
        return Err(cause!("source-many", "a bot may have at most {most} files", most));
    }
    if bytes > Project::MAX_BYTES {
        let most = Project::MAX_BYTES >> 20;
        return Err(cause!("source-large", "the source is larger than {most} MiB, unpacked", most));
    }
    Ok(())
}
