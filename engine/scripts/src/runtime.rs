use crate::Language;

/// Names an interpreter as a WebAssembly module, already booted, with the SDK in it.
///
/// Its bytes decide a script's fuel, so one that has been released never changes or goes away.
#[derive(Debug)]
pub struct Runtime {
    /// What it interprets.
    pub language: Language,
    /// From 1, in its language.
    pub number: u32,
    /// The SHA-256 of its module, in lower-case hexadecimal.
    pub sha256: &'static str,
}

macro_rules! runtime {
    ($language:ident, $name:literal, $number:literal) => {
        Runtime {
            language: Language::$language,
            number: $number,
            sha256: include_str!(concat!(
                "../../../languages/",
                $name,
                "/runtimes/",
                $number,
                ".sha256"
            )),
        }
    };
}

impl Runtime {
    /// Every one, with each language's newest last.
    pub const ALL: &[Runtime] = &[
        runtime!(Python, "python", 1),
        runtime!(Python, "python", 2),
        runtime!(JavaScript, "javascript", 1),
        runtime!(JavaScript, "javascript", 2),
    ];

    pub(crate) fn all_of(language: Language) -> impl Iterator<Item = &'static Runtime> {
        Runtime::ALL.iter().filter(move |runtime| runtime.language == language)
    }

    pub(crate) fn named(language: &str, sha256: &str) -> Option<&'static Runtime> {
        Runtime::all_of(Language::named(language)?).find(|runtime| runtime.sha256 == sha256)
    }

    /// Whether its scripts have a folder to read and write, and a game's library.
    pub fn has_files(&self) -> bool {
        self.number > 1
    }
}

#[cfg(test)]
mod tests {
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
}
