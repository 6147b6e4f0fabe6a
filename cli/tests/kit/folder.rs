//! A contestant's working folder.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{self, Ran};

/// A bot that imports nothing, and so passes.
pub const PASSES: &str = r#"(module (memory (export "memory") 1) (func (export "IaMain")))"#;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::Builder::new().prefix("mes robots é").tempdir().unwrap())
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) -> &Folder {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
        self
    }

    pub fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.path(file)).unwrap()
    }

    /// Writes a module that passes.
    pub fn module(&self, file: &str) -> &Folder {
        self.write(file, wat::parse_str(PASSES).unwrap())
    }

    /// `stallmanite`, with the arguments that `line` holds between its spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = support::stallmanite();
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::from(&mut self.command(line))
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// A folder with the game of `game new`, as `stones`.
pub fn new_game(language: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("game new stones --lang {language}")).succeeds();
    folder
}

/// Replaces a text in one of that game's files, and returns the number of its line.
pub fn edit(folder: &Folder, file: &str, old: &str, new: &str) -> usize {
    let path = format!("stones/{file}");
    let text = String::from_utf8(folder.read(&path)).unwrap();
    folder.write(&path, text.replacen(old, new, 1));
    1 + text[..text.find(old).unwrap_or_else(|| panic!("no {old} in {file}"))].matches('\n').count()
}

/// Writes a replay again, with a text in it replaced, as a forger would.
pub fn forge(folder: &Folder, file: &str, old: &str, new: &str) {
    let bytes = folder.read(file);
    let text = String::from_utf8(zstd::decode_all(&bytes[11..]).unwrap()).unwrap();
    assert!(text.contains(old), "no {old} in {text}");
    let frame = zstd::encode_all(text.replacen(old, new, 1).as_bytes(), 1).unwrap();
    folder.write(file, [&bytes[..11], &frame].concat());
}
