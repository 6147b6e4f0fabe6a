//! Building a C or C++ bot.

mod cache;
mod clang;
mod confined;
mod diagnostics;
mod headers;
mod recipe;
mod text;
mod tokens;
mod unit;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub(crate) use self::cache::Entry;
use self::clang::Clang;
pub(crate) use self::confined::ConfinedClang;
pub(crate) use self::headers::{
    for_starter as headers_for, is_sdk as is_sdk_header, of_sdk as headers_of_sdk,
};
use self::recipe::Tools;
use self::unit::Unit;
pub(crate) use self::unit::{has_entry, is_c};
use crate::archive::{self, File};
use crate::builder::Ran;
use crate::source::Profile;
use crate::{BuildError, Built};

/// With `with_neighbours`, the other sources of its folder are linked too.
pub(crate) fn build(
    source: &Path,
    with_neighbours: bool,
    profile: Profile,
    cache: Option<&Path>,
) -> Result<Built, BuildError> {
    let unit = Unit::read(source, with_neighbours)?;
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

    let folder = tempfile::tempdir().map_err(BuildError::at(&env::temp_dir()))?;
    let folder = folder.path();
    archive::write(folder, &copies).map_err(BuildError::at(folder))?;
    let whole = std::path::absolute(source).map_err(BuildError::at(source))?;
    let prelude = cache.map(|cache| Entry::prelude(cache, &compiler));
    let outcome =
        recipe::follow(&unit, whole.parent().unwrap_or(&whole), &Own { clang, folder, prelude })?;
    let mut diagnostics = diagnostics::explain(&outcome.printed, source);
    if !outcome.is_linked {
        return Err(BuildError::Compile { path: source.to_owned(), diagnostics });
    }
    let file = folder.join(recipe::MODULE);
    let module = recipe::finish(&unit, fs::read(&file).map_err(BuildError::at(&file))?);
    if outcome.is_partial {
        let main = unit.main().display();
        diagnostics += &format!("warning: {main} was built alone: it needs no file beside it\n");
    } else if let Some(entry) = entry {
        entry.store(&module);
    }
    Ok(Built { module, warnings: diagnostics })
}

/// The user's own clang, unconfined.
struct Own<'a> {
    clang: Clang,
    folder: &'a Path,
    prelude: Option<Entry>,
}

impl Tools for Own<'_> {
    type Error = BuildError;

    fn folder(&self) -> &Path {
        self.folder
    }

    fn prelude(&self) -> Option<PathBuf> {
        let prelude = self.prelude.as_ref()?;
        if !prelude.path.exists() {
            prelude.store(&self.clang.precompile_prelude()?);
        }
        prelude.path.canonicalize().ok()
    }

    fn compile(&self, standard: &str, arguments: Vec<OsString>) -> Result<Ran, BuildError> {
        let ran = self.clang.run(self.clang.command(standard), arguments, self.folder)?;
        if let Some(prelude) = &self.prelude
            && diagnostics::prelude_is_stale(&text::decode(&ran.printed))
        {
            let _ = fs::remove_file(&prelude.path);
        }
        Ok(ran)
    }

    fn link(&self, mut objects: Vec<OsString>) -> Result<Ran, BuildError> {
        objects.extend(["-o".into(), recipe::MODULE.into()]);
        self.clang.run(self.clang.link_command(), objects, self.folder)
    }
}

/// The sources and the author's files that they include.
pub(crate) fn files(
    source: &Path,
    with_neighbours: bool,
    may_read: unit::MayRead,
) -> Result<Vec<File>, BuildError> {
    Ok(Unit::read_only(source, with_neighbours, may_read)?.into_files())
}
