//! Building a C++ bot.

mod cache;
mod clang;
mod confined;
mod diagnostics;
mod text;
mod tokens;
mod unit;

use std::path::Path;
use std::{env, fs};

pub(crate) use self::cache::Entry;
use self::clang::{Clang, MODERN, OLDER, Outcome};
pub(crate) use self::confined::ConfinedClang;
pub(crate) use self::unit::HEADER;
use self::unit::Unit;
use crate::archive::{self, File};
use crate::source::Profile;
use crate::{BuildError, Built, debug_info};

pub(crate) fn build(
    source: &Path,
    profile: Profile,
    cache: Option<&Path>,
) -> Result<Built, BuildError> {
    let unit = Unit::read(source)?;
    let copies = unit.copies();
    let clang = Clang::find(profile)?;
    let compiler = clang.identity();

    let inputs = copies.iter().map(|(_, bytes)| &bytes[..]).chain([compiler.as_bytes()]);
    let entry = cache.filter(|_| unit.is_whole()).map(|cache| Entry::module(cache, inputs));
    if let Some(Ok(module)) = entry.as_ref().map(|entry| fs::read(&entry.path))
        && !module.is_empty()
    {
        return Ok(Built { module, warnings: String::new() });
    }

    let prelude = cache.map(|cache| Entry::prelude(cache, &compiler));
    let outcome = compile(&clang, source, &copies, prelude)?;
    let diagnostics = diagnostics::explain(&outcome.diagnostics, source);
    let Some(module) = outcome.module.map(debug_info::strip) else {
        return Err(BuildError::Compile { path: source.to_owned(), diagnostics });
    };
    if let Some(entry) = entry {
        entry.store(&module);
    }
    Ok(Built { module, warnings: diagnostics })
}

fn compile(
    clang: &Clang,
    source: &Path,
    copies: &[File],
    prelude: Option<Entry>,
) -> Result<Outcome, BuildError> {
    let folder = tempfile::tempdir().map_err(BuildError::at(&env::temp_dir()))?;
    archive::write(folder.path(), copies).map_err(BuildError::at(folder.path()))?;
    let whole = std::path::absolute(source).map_err(BuildError::at(source))?;
    let home = whole.parent().unwrap_or(&whole);

    if let Some(prelude) = prelude.as_ref().filter(|prelude| !prelude.path.exists())
        && let Some(bytes) = clang.precompile_prelude()
    {
        prelude.store(&bytes);
    }
    let prelude = prelude.and_then(|prelude| prelude.path.canonicalize().ok());
    let mut outcome = clang.compile(folder.path(), home, MODERN, prelude.as_deref())?;

    if let Some(prelude) = prelude
        && diagnostics::prelude_is_stale(&outcome.diagnostics)
    {
        let _ = fs::remove_file(prelude);
        outcome = clang.compile(folder.path(), home, MODERN, None)?;
    }

    if outcome.module.is_none() && diagnostics::wants_older(&outcome.diagnostics) {
        let older = clang.compile(folder.path(), home, OLDER, None)?;
        if older.module.is_some() {
            return Ok(older);
        }
    }
    Ok(outcome)
}

/// The source and the author's files that it includes.
pub(crate) fn files(source: &Path) -> Result<Vec<File>, BuildError> {
    Ok(Unit::read(source)?.into_files())
}
