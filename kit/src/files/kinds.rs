//! Which files are source, by their names.

use super::paths::{extension, name};
use crate::Language;

const HEADERS: &[&str] = &["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tpp", "def"];

/// Source that Stallmanite does not build.
const FOREIGN: &[&str] = &[
    "cjs", "cs", "go", "java", "jl", "jsx", "kt", "mts", "pyx", "swift", "ts", "tsx", "wat", "zig",
];

/// Whether a file is source of a bot in that language. C and C++ include each other.
pub(crate) fn is_source_in(language: Language, path: &str) -> bool {
    match Language::of_file(path) {
        Some(own) => own == language || own.is_c_family() && language.is_c_family(),
        None if language.is_c_family() => HEADERS.contains(&&*extension(path)),
        None => language == Language::Rust && name(path) == "Cargo.toml",
    }
}

pub(crate) fn is_source(path: &str) -> bool {
    Language::of_sources().any(|language| is_source_in(language, path))
}

/// Whether it is source in any language, even one that no server builds.
pub(crate) fn is_code(path: &str) -> bool {
    is_source(path) || FOREIGN.contains(&&*extension(path))
}
