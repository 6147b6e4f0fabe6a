//! Which language a file is in, by its name.

use super::paths::{extension, name};

/// Each language that source may be in, with the extensions of the files that can be a bot.
pub(super) const LANGUAGES: [(&str, &[&str]); 5] = [
    ("python", &["py"]),
    ("javascript", &["js", "mjs"]),
    ("cpp", &["cpp", "cc", "cxx", "c++"]),
    ("c", &["c"]),
    ("rust", &["rs"]),
];

/// What stands for the language of a module that came ready.
pub(crate) const WASM: &str = "wasm";

const HEADERS: &[&str] = &["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tpp", "def"];

/// Source that Stallmanite does not build.
const FOREIGN: &[&str] = &[
    "cjs", "cs", "go", "java", "jl", "jsx", "kt", "mts", "pyx", "swift", "ts", "tsx", "wat", "zig",
];

/// The language of a file that can be a bot.
pub(crate) fn language_of(path: &str) -> Option<&'static str> {
    let extension = extension(path);
    LANGUAGES.iter().find(|(_, known)| known.contains(&&*extension)).map(|&(name, _)| name)
}

pub(crate) fn is_c_family(language: &str) -> bool {
    matches!(language, "c" | "cpp")
}

/// Whether a file is source of a bot in that language. C and C++ include each other.
pub(crate) fn is_source_in(language: &str, path: &str) -> bool {
    match language_of(path) {
        Some(own) => own == language || is_c_family(own) && is_c_family(language),
        None if is_c_family(language) => HEADERS.contains(&&*extension(path)),
        None => language == "rust" && name(path) == "Cargo.toml",
    }
}

pub(crate) fn is_source(path: &str) -> bool {
    LANGUAGES.iter().any(|(language, _)| is_source_in(language, path))
}

/// Whether it is source in any language, even one that no server builds.
pub(crate) fn is_code(path: &str) -> bool {
    is_source(path) || FOREIGN.contains(&&*extension(path))
}
