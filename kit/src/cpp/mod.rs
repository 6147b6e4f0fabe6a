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

use stallmanite_scripts::with_files;

pub(crate) use self::cache::{Code, Entry};
use self::clang::Clang;
pub(crate) use self::confined::ConfinedClang;
pub(crate) use self::headers::{
    for_starter as headers_for, is_sdk as is_sdk_header, of_sdk as headers_of_sdk,
};
use self::recipe::Tools;
pub(crate) use self::text::as_utf8;
use self::unit::Unit;
pub(crate) use self::unit::{has_entry, own_includes};
use crate::builder::Ran;
use crate::files::library::WithLibrary;
use crate::{BuildError, Compiled, Profile, archive, habits};

/// `main` is the main file on disk.
pub(crate) fn build(
    bot: &WithLibrary,
    main: &Path,
    profile: Profile,
    cache: Option<&Path>,
) -> Result<Compiled, BuildError> {
    let unit =
        Unit::of(bot, main).map_err(|cause| BuildError::NoBot { path: main.to_owned(), cause })?;
    let Code { module, printed } = compile(&unit, profile, cache)?;
    let warnings = habits::warnings(&bot.files);
    let output = diagnostics::explain(&printed, main) + &habits::print(&warnings, Path::new(""));
    Ok(Compiled { module: with_files(&module, unit.data()), output })
}

fn compile(unit: &Unit, profile: Profile, cache: Option<&Path>) -> Result<Code, BuildError> {
    let (main, copies) = (unit.main(), unit.copies());
    let clang = Clang::find(profile)?;
    let compiler = clang.identity();

    let inputs = copies.iter().map(|(_, bytes)| &bytes[..]).chain([compiler.as_bytes()]);
    let entry = cache.filter(|_| unit.is_whole()).map(|cache| Entry::module(cache, inputs));
    if let Some(code) = entry.as_ref().and_then(Entry::code) {
        return Ok(code);
    }

    let folder = tempfile::tempdir().map_err(BuildError::at(&env::temp_dir()))?;
    let folder = folder.path();
    archive::write(folder, &copies).map_err(BuildError::at(folder))?;
    let whole = std::path::absolute(main).map_err(BuildError::at(main))?;
    let prelude = cache.map(|cache| Entry::prelude(cache, &compiler));
    let outcome =
        recipe::follow(unit, whole.parent().unwrap_or(&whole), &Own { clang, folder, prelude })?;
    if !outcome.is_linked {
        let diagnostics = diagnostics::explain(&outcome.printed, main);
        return Err(BuildError::Compile { path: main.to_owned(), diagnostics });
    }
    let file = folder.join(recipe::MODULE);
    let module = recipe::finish(unit, fs::read(&file).map_err(BuildError::at(&file))?);
    let code = Code { module, printed: outcome.printed };
    entry.inspect(|entry| entry.store_code(&code));
    Ok(code)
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
