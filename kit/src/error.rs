use std::io;
use std::path::{Path, PathBuf};

use stallmanite_cause::Cause;

/// Why a source did not become a module.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    /// The path holds nothing that can be built.
    #[error("{} {reason}", path.display())]
    NoSource { path: PathBuf, reason: String },
    /// The files at the path make no bot.
    #[error("{}: {cause}", path.display())]
    NoBot { path: PathBuf, cause: Cause },
    /// The compiler is missing or incomplete. The message says how to install it.
    #[error("{0}")]
    Toolchain(String),
    /// The compiler refused the source, and says why in `diagnostics`.
    #[error("{} does not compile", path.display())]
    Compile { path: PathBuf, diagnostics: String },
}

impl BuildError {
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> BuildError {
        move |cause| BuildError::File { path: path.to_owned(), cause }
    }

    pub(crate) fn no_source(path: &Path, reason: impl Into<String>) -> BuildError {
        BuildError::NoSource { path: path.to_owned(), reason: reason.into() }
    }
}
