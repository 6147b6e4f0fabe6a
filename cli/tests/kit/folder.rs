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
