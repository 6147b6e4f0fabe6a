use std::io;
use std::path::{Path, PathBuf};

/// Why the private PostgreSQL is not running. Each message says what to do about it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No usable binaries were found.
    #[error(
        "PostgreSQL is not installed. Install it with\n\n    {command}\n\n\
         or set DATABASE_URL to use a database that runs elsewhere"
    )]
    NotInstalled { command: String },

    /// The data was written by a major version whose binaries are not here.
    #[error(
        "the database in {} needs PostgreSQL {version}, which is not installed. \
         Install it with\n\n    {command}",
        folder.display()
    )]
    VersionMissing { folder: PathBuf, version: u32, command: String },

    /// Another process holds the data folder.
    #[error(
        "the data folder {} is in use by another stallmanite: stop that one, \
         or choose another folder with --data-dir",
        .0.display()
    )]
    InUse(PathBuf),

    /// The data folder was expected to hold a database already.
    #[error(
        "there is no database in {}: give the server's --data-dir, or set DATABASE_URL",
        .0.display()
    )]
    NoDatabase(PathBuf),

    /// The folder can only be used by the user who owns it, or by root.
    #[error("{} belongs to another user (uid {owner}): run as that user or as root", folder.display())]
    NotOwner { folder: PathBuf, owner: u32 },

    /// One of PostgreSQL's programs gave up, in the words of `output`.
    #[error("{program} failed:\n{output}")]
    Failed { program: &'static str, output: String },

    /// A file operation failed.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
}

/// For `map_err`: says what was being done to which file.
pub(crate) fn cannot(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Io { action, path: path.to_owned(), cause }
}
