//! What lies in people's folders, and is no part of a bot or a game.
//!
//! *Clutter* is made by tools, and is never read. A *leftover*, such as a document, is left out
//! unless the source names it.

use std::collections::{HashMap, HashSet};

use super::left_out::Why;
use super::paths::{extension, folder, folders_of, name, stem};
use crate::Language;

/// The folders that are clutter wherever they lie, besides the hidden ones.
const CLUTTER_FOLDERS: [&str; 6] =
    ["__MACOSX", "__pycache__", "node_modules", "site-packages", "venv", "CMakeFiles"];

/// The files that tell what their folder is, whatever it is called.
pub(super) const MARKS: [(&str, Why); 5] = [
    ("pyvenv.cfg", Why::Packages),
    ("conda-meta/history", Why::Packages),
    ("bin/activate", Why::Packages),
    ("Scripts/activate.bat", Why::Packages),
    ("CACHEDIR.TAG", Why::Built),
];

/// What a virtual environment puts in its folder, which may be the bot's own.
const IN_ENVIRONMENTS: [&str; 10] = [
    "bin/", "etc/", "include/", "Include/", "Lib/", "lib/", "lib64", "lib64/", "Scripts/", "share/",
];

const BUILD_FOLDERS: [&str; 4] = ["build", "dist", "target", "zig-out"];

const SETTINGS: &[&str] = &[
    "build.zig.zon",
    "cargo.lock",
    "cmakecache.txt",
    "cmakelists.txt",
    "compile_commands.json",
    "compile_flags.txt",
    "dockerfile",
    "environment.yml",
    "go.mod",
    "go.sum",
    "jsconfig.json",
    "makefile",
    "mypy.ini",
    "package-lock.json",
    "package.json",
    "pipfile",
    "pyproject.toml",
    "pyrightconfig.json",
    "pytest.ini",
    "requirements.txt",
    "ruff.toml",
    "setup.cfg",
    "tsconfig.json",
];

/// Text files with these stems are written for people.
const NOTES: &[&str] = &[
    "authors",
    "changelog",
    "copying",
    "licence",
    "license",
    "lisezmoi",
    "note",
    "notes",
    "readme",
    "todo",
];

const EXTENSIONS: [(Why, &str); 9] = [
    (Why::Built, "a bc class dll dylib exe ilk o obj out part pch pdb pyc pyd pyo rlib so wasm"),
    (Why::Replay, "replay"),
    (Why::Log, "log"),
    (Why::Backup, "bak old orig swp tmp"),
    (
        Why::Document,
        "doc docx htm html ipynb key md numbers odp ods odt pages pdf ppt pptx rst rtf",
    ),
    (Why::Document, "tex xls xlsx"),
    (Why::Picture, "avi bmp gif heic jpeg jpg mkv mov mp3 mp4 png svg tiff wav webm webp"),
    (Why::Archive, "7z dmg iso rar tar tgz zip"),
    (Why::Settings, "bat cmake code-workspace iml lock ps1 sh sln vcxproj"),
];

/// Why a file or folder of this name is clutter.
pub(super) fn by_name(name: &str) -> Option<Why> {
    match name {
        "__MACOSX" | ".DS_Store" | "Icon\r" | "Thumbs.db" | "desktop.ini" => Some(Why::System),
        "__pycache__" => Some(Why::Cache),
        "CMakeFiles" => Some(Why::Built),
        "." | ".." => None,
        _ if CLUTTER_FOLDERS.contains(&name) => Some(Why::Packages),
        _ => name.starts_with('.').then_some(Why::Hidden),
    }
}

/// Whether a path alone shows a file to be made by tools: it is hidden, in a cache, or among
/// installed packages.
pub fn is_clutter(path: &str) -> bool {
    path.split('/').any(|part| by_name(part).is_some())
}

/// The clutter among some paths, which takes all of them to tell.
pub(super) struct Clutter(HashMap<String, Why>);

impl Clutter {
    pub fn among<'a>(paths: impl Iterator<Item = &'a str> + Clone) -> Clutter {
        let is_own = |path: &&str| Language::of_file(path).is_some() || name(path) == "game.toml";
        let inhabited: HashSet<_> = paths.clone().filter(is_own).map(folder).collect();
        let mut found = HashMap::new();
        for path in paths {
            if let Some(home) = marked(path, "Cargo.toml") {
                found.insert(format!("{home}target/"), Why::Built);
                found.insert(format!("{home}sdk/"), Why::Sdk);
            }
            let by_mark = MARKS.iter().find_map(|&(mark, why)| Some((marked(path, mark)?, why)));
            match by_mark.or_else(|| Some((environment_of(path)?, Why::Packages))) {
                Some((home, why)) if !home.is_empty() && !inhabited.contains(home) => {
                    found.insert(home.to_owned(), why);
                }
                Some((home, Why::Packages)) if name(path) == "pyvenv.cfg" => {
                    let parts = IN_ENVIRONMENTS.into_iter().chain(["pyvenv.cfg"]);
                    found.extend(parts.map(|part| (format!("{home}{part}"), Why::Packages)));
                }
                _ => {}
            }
        }
        Clutter(found)
    }

    /// If a path is clutter, the outermost part of it that is, and why.
    pub fn of<'a>(&self, path: &'a str) -> Option<(&'a str, Why)> {
        folders_of(path).chain([path]).find_map(|part| {
            Some((part, by_name(name(part)).or_else(|| self.0.get(part).copied())?))
        })
    }
}

/// The folder in which `path` is `mark`.
fn marked<'a>(path: &'a str, mark: &str) -> Option<&'a str> {
    path.strip_suffix(mark).filter(|home| home.is_empty() || home.ends_with('/'))
}

/// The folder that has `lib/python3.12/site-packages`, or Windows's `Lib/site-packages`.
fn environment_of(path: &str) -> Option<&str> {
    let above = &path[..path.find("/site-packages/")?];
    let versioned = name(above).starts_with("python").then(|| marked(folder(above), "lib/"));
    versioned.unwrap_or_else(|| marked(above, "Lib"))
}

/// The folder of build output that holds a file, unless that also holds the bot's `main`.
pub(super) fn build_folder<'a>(path: &'a str, main: &str) -> Option<&'a str> {
    folders_of(path).filter(|folder| !main.starts_with(folder)).find(|folder| {
        let name = name(folder);
        BUILD_FOLDERS.contains(&name)
            || name.starts_with("cmake-build-")
            || [".dSYM", ".egg-info"].iter().any(|end| name.ends_with(end))
    })
}

/// Why a file is a leftover, going by its own name.
pub(super) fn leftover(path: &str) -> Option<Why> {
    let (name, extension) = (name(path).to_lowercase(), extension(path));
    let listed = EXTENSIONS.iter().find(|(_, all)| all.split(' ').any(|it| it == extension));
    if extension == "pyi" || name.ends_with(".d.ts") || crate::cpp::is_sdk_header(path) {
        Some(Why::Sdk)
    } else if SETTINGS.contains(&&*name) {
        Some(Why::Settings)
    } else if matches!(&*extension, "" | "txt") && NOTES.contains(&stem(&name)) {
        Some(Why::Document)
    } else if name.ends_with('~') || name.starts_with(['#', '~']) {
        Some(Why::Backup)
    } else if stem(&name).ends_with(".tar") {
        Some(Why::Archive)
    } else {
        listed.map(|&(why, _)| why)
    }
}

/// Whether it is a program for a desktop, which on Linux and macOS has no extension to tell it by.
pub(super) fn is_program(path: &str, bytes: &[u8]) -> bool {
    let signs: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    extension(path).is_empty() && signs.iter().any(|sign| bytes.starts_with(sign))
}
