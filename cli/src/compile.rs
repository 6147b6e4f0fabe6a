//! Running a compiler in front of the user.

use std::path::Path;

use stallmanite_kit::{BuildError, Built, Source, folders};

use crate::terminal;

/// One of the ways to build a [`Source`].
type Build = fn(&Source, Option<&Path>) -> Result<Built, BuildError>;

/// The source's module. The compiler's warnings and errors go to standard error.
pub fn compile(source: &Source, build: Build) -> anyhow::Result<Vec<u8>> {
    let spinner = terminal::spinner(format!("Building {}", terminal::safe(source.name())));
    let built = build(source, folders::cache().as_deref());
    spinner.finish_and_clear();
    let said = match &built {
        Ok(built) => built.warnings.trim_end(),
        Err(BuildError::Compile { diagnostics, .. }) => diagnostics.trim_end(),
        Err(_) => "",
    };
    if !said.is_empty() {
        terminal::remark(said);
    }
    Ok(built?.module)
}
