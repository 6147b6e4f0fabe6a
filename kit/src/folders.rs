//! Where a user's own files are kept.

use std::env;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The folder for what can be made again: `STALLMANITE_CACHE_DIR`, else `~/.cache/stallmanite`.
pub fn cache() -> Option<PathBuf> {
    variable("STALLMANITE_CACHE_DIR").or_else(default_cache)
}

/// The folder for remembered sign-ins: `~/.config/stallmanite`.
pub fn config() -> Option<PathBuf> {
    xdg("XDG_CONFIG_HOME", ".config")
}

pub(crate) fn default_cache() -> Option<PathBuf> {
    xdg("XDG_CACHE_HOME", ".cache")
}

fn xdg(name: &str, in_home: &str) -> Option<PathBuf> {
    let base = variable(name).or_else(|| Some(env::home_dir()?.join(in_home)))?;
    Some(base.join("stallmanite"))
}

/// An environment variable that holds a path, made absolute since compilers run in other folders.
pub(crate) fn variable(name: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(name)?).ok()
}

/// The first program of that name on `PATH`.
pub(crate) fn program(name: &str) -> Option<PathBuf> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    let folders = env::var_os("PATH")?;
    let found = env::split_paths(&folders).map(|dir| dir.join(&file)).find(|path| path.is_file());
    std::path::absolute(found?).ok()
}

/// Replaces a file in one step, so that no reader sees half of it. Only its owner may read it.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
