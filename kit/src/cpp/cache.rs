//! Modules already compiled, found by what went into them. Losing any of it only costs time.

use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::folders;

/// How many files of each extension are kept.
const MODULES: (&str, usize) = ("wasm", 200);
const PRELUDES: (&str, usize) = ("pch", 4);

/// What a compiler and a linker made of a source.
pub(crate) struct Code {
    /// Without its data files.
    pub module: Vec<u8>,
    /// Their warnings, which are shown again for as long as they hold.
    pub printed: String,
}

pub(crate) struct Entry {
    pub path: PathBuf,
    kept: usize,
}

impl Entry {
    pub fn module<'a>(cache: &Path, inputs: impl Iterator<Item = &'a [u8]>) -> Entry {
        Entry::new(cache, inputs, MODULES)
    }

    pub fn prelude(cache: &Path, compiler: &str) -> Entry {
        Entry::new(cache, [compiler.as_bytes()].into_iter(), PRELUDES)
    }

    fn new<'a>(
        cache: &Path,
        inputs: impl Iterator<Item = &'a [u8]>,
        (extension, kept): (&str, usize),
    ) -> Entry {
        let mut hash = Sha256::new();
        for input in inputs {
            hash.update(input.len().to_le_bytes());
            hash.update(input);
        }
        let file = format!("{}.{extension}", hex::encode(hash.finalize()));
        Entry { path: cache.join("cpp").join(file), kept }
    }

    /// The code that [`Entry::store_code`] kept.
    pub fn code(&self) -> Option<Code> {
        let module = fs::read(&self.path).ok().filter(|module| !module.is_empty())?;
        Some(Code { module, printed: fs::read_to_string(self.printed().path).ok()? })
    }

    pub fn store_code(&self, code: &Code) {
        self.printed().store(code.printed.as_bytes());
        self.store(&code.module);
    }

    fn printed(&self) -> Entry {
        Entry { path: self.path.with_extension("txt"), kept: self.kept }
    }

    /// Stores the entry if it can, and removes the oldest of its kind.
    pub fn store(&self, bytes: &[u8]) {
        let _ = folders::write_private(&self.path, bytes);
        let Some(Ok(entries)) = self.path.parent().map(fs::read_dir) else { return };
        let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        files.retain(|file| file.extension() == self.path.extension());
        files.sort_by_cached_key(|file| fs::metadata(file).and_then(|file| file.modified()).ok());
        for old in files.iter().rev().skip(self.kept) {
            let _ = fs::remove_file(old);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_does_not_grow_for_ever() {
        let cache = tempfile::tempdir().unwrap();
        Entry::module(cache.path(), [].into_iter()).store(b"kept");
        for compiler in ["a", "b", "c", "d", "e"] {
            Entry::prelude(cache.path(), compiler).store(b"");
        }
        assert_eq!(fs::read_dir(cache.path().join("cpp")).unwrap().count(), 1 + PRELUDES.1);
    }
}
