use std::{fmt, io};

use crate::registry::LANGUAGES;

/// An interpreter as a WebAssembly module, already booted, with the SDK in it.
///
/// Its bytes decide a script's fuel, so one that has been released never changes or goes away.
pub struct Runtime {
    /// From 1, in its language.
    pub(crate) number: u32,
    pub(crate) sha256: &'static str,
    pub(crate) compressed: &'static [u8],
}

impl Runtime {
    pub(crate) fn named(language: &str, sha256: &str) -> Option<&'static Runtime> {
        let language = LANGUAGES.iter().find(|known| known.name == language)?;
        language.runtimes.iter().find(|runtime| runtime.sha256 == sha256)
    }

    /// The SHA-256 of its module, in lower-case hexadecimal.
    pub fn sha256(&self) -> &'static str {
        self.sha256
    }

    /// Whether its scripts have a folder to read and write, and a game's library.
    pub fn has_files(&self) -> bool {
        self.number > 1
    }

    /// Unpacks its module.
    pub fn module(&self) -> io::Result<Vec<u8>> {
        zstd::decode_all(self.compressed)
    }
}

impl fmt::Debug for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Runtime({:.12})", self.sha256)
    }
}

#[cfg(test)]
mod tests {
    use sha2::{Digest, Sha256};

    use super::*;

    /// Modules that name these are stored on servers. Add to the list at each release.
    const RELEASED: [(&str, &str); 2] = [
        ("python", "c2aff47320467f546af5813ec38c6501c3c38b118955344b8bfd31216d5e7377"),
        ("javascript", "d4f61b617f5fc2b80d646e2e262455c904e2c3d6fb28aa1cf8a34a326831555e"),
    ];

    #[test]
    fn every_released_runtime_is_still_here() {
        for (language, sha256) in RELEASED {
            assert!(Runtime::named(language, sha256).is_some(), "{language} has lost {sha256}");
        }
    }

    #[test]
    fn each_runtime_is_the_module_that_its_name_says() {
        for runtime in LANGUAGES.iter().flat_map(|language| language.runtimes) {
            assert_eq!(hex::encode(Sha256::digest(runtime.module().unwrap())), runtime.sha256);
        }
    }
}
