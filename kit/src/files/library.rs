//! A package's `lib/`, as compiled bots and editors get it: beside the bot's main file.

use crate::Language;
use std::borrow::Cow;

use sha2::{Digest, Sha256};
use stallmanite_referee::Package;

use super::kinds::is_source_in;
use super::{BotFiles, encoding, paths};
use crate::archive::File;

/// How the last line of a copy starts, after its comment sign. A digest of the rest ends it.
const MARK: &str = " A copy for your editor. Unless you change it, your bot uses the game's own.";

/// The package's sources that a bot in a language can import, by their paths in the package.
pub fn library_for(package: &Package, language: Language) -> impl Iterator<Item = (&str, String)> {
    package.library().filter_map(move |(path, saved)| {
        let is_source = is_source_in(language, path) && paths::name(path) != "Cargo.toml";
        let is_offered = is_source && (language.is_script() || path.starts_with("lib/"));
        Some((path, is_offered.then(|| encoding::decode(language, saved))??))
    })
}

/// The same, by the paths that it imports.
pub(crate) fn sources(package: &Package, language: Language) -> Vec<File> {
    let imported = |path: &str| path.strip_prefix("lib/").unwrap_or(path).to_owned();
    library_for(package, language).map(|(path, text)| (imported(path), text.into())).collect()
}

/// A source with a last line by which it is known, for as long as nobody changes it.
pub(crate) fn copy(language: Language, source: &[u8]) -> Vec<u8> {
    let sign = if language == Language::Python { "#" } else { "//" };
    let body = format!("{}\n\n{sign}", String::from_utf8_lossy(source).trim_end());
    format!("{body}{MARK} {}\n", digest(&body)).into_bytes()
}

pub(crate) fn is_copy(text: &str) -> bool {
    text.rsplit_once(MARK).is_some_and(|(body, rest)| rest.trim() == digest(body))
}

/// Git and editors change the ends of lines by themselves.
fn digest(text: &str) -> String {
    let lines = text.lines().map(str::trim_end);
    let hash = lines.fold(Sha256::new(), |hash, line| hash.chain_update(line).chain_update("\n"));
    hex::encode(&hash.finalize()[..4])
}

/// A compiled bot's files with those of the library, which its own hide.
pub(crate) struct WithLibrary<'a> {
    pub files: Cow<'a, BotFiles>,
    /// The paths of the library's.
    pub borrowed: Vec<String>,
}

impl BotFiles {
    /// Whether it is in a compiled language, and includes or declares a file of the package's `lib/`.
    pub fn uses_library(&self, package: &Package) -> bool {
        sources(package, self.language).iter().any(|(path, _)| self.asks_for(path))
    }

    fn asks_for(&self, path: &str) -> bool {
        self.sources().any(|(_, text)| match self.language {
            Language::Rust => {
                let module = path.split(['/', '.']).next().unwrap_or_default();
                text.contains(&format!("mod {module};"))
            }
            language if language.is_c_family() => {
                text.contains(paths::name(path))
                    && crate::cpp::own_includes(text)
                        .any(|it| paths::name(&it) == paths::name(path))
            }
            _ => false,
        })
    }

    /// Where no package is known, the copies that came with its starter stand in.
    pub(crate) fn with_library(&self, package: Option<&Package>) -> WithLibrary<'_> {
        let beside = |(path, text): File| (format!("{}{path}", paths::folder(&self.main)), text);
        let mut library = match package {
            Some(package) if !self.uses_library(package) => Vec::new(),
            Some(package) => sources(package, self.language).into_iter().map(beside).collect(),
            None if self.copies.iter().any(|(path, _)| self.asks_for(self.beside_main(path))) => {
                self.copies.clone()
            }
            None => Vec::new(),
        };
        let is_in_the_way = |own: &str, path: &str| {
            own.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        library.retain(|(path, _)| {
            !self.files.iter().any(|(own, _)| is_in_the_way(own, path) || is_in_the_way(path, own))
        });
        let borrowed = library.iter().map(|(path, _)| path.clone()).collect();
        let mut files = Cow::Borrowed(self);
        if !library.is_empty() {
            files.to_mut().files.extend(library);
            files.to_mut().files.sort();
        }
        WithLibrary { files, borrowed }
    }

    /// A path from the main file's folder, if it lies there.
    pub(crate) fn beside_main<'a>(&self, path: &'a str) -> &'a str {
        path.strip_prefix(paths::folder(&self.main)).unwrap_or(path)
    }
}
