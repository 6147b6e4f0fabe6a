//! The steps from a unit's copies to a module, whether or not the tools are confined.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::clang::{C_STANDARD, MODERN, OLDER, OLDEST};
use super::headers::{C_CALLS, PRELUDE, RARE_FACETS, RULES};
use super::unit::Unit;
use super::{diagnostics, text};
use crate::builder::Ran;
use crate::lines;

/// The file that the linker writes.
pub(super) const MODULE: &str = "bot.wasm";

/// A compiler and a linker, which run in the folder of the copies.
pub(super) trait Tools {
    type Error;

    fn folder(&self) -> &Path;
    /// The prelude, precompiled for the modern standard.
    fn prelude(&self) -> Option<PathBuf>;
    fn compile(&self, standard: &str, arguments: Vec<OsString>) -> Result<Ran, Self::Error>;
    fn link(&self, objects: Vec<OsString>) -> Result<Ran, Self::Error>;
}

#[derive(Default)]
pub(super) struct Outcome {
    /// Whether there is now a [`MODULE`].
    pub is_linked: bool,
    pub printed: String,
}

/// `home` is the folder of the main file's original.
pub(super) fn follow<T: Tools>(unit: &Unit, home: &Path, tools: &T) -> Result<Outcome, T::Error> {
    let mut outcome = Outcome::default();
    let mut succeeds = |ran: Ran| {
        outcome.printed += &text::decode(&ran.printed);
        ran.succeeded
    };
    let mut objects = vec![OsString::from(RULES.0)];
    if unit.is_c() && succeeds(compile_cpp(C_CALLS.0, home, tools)?) {
        objects.push(object(C_CALLS.0));
    }
    let (mut has_main, mut has_all) = (false, true);
    let alone = objects.len() + 1;
    for (source, is_c) in unit.sources() {
        let ran = match is_c {
            true => {
                let own = ["-xc", "-Werror=implicit-function-declaration"].map(OsString::from);
                tools.compile(C_STANDARD, arguments(own.into(), &source, home))?
            }
            false => compile_cpp(&source, home, tools)?,
        };
        has_all = succeeds(ran);
        if !has_all {
            break;
        }
        has_main = true;
        objects.push(object(&source));
    }
    if has_all && has_only_plain_streams(tools.folder(), &objects[alone - 1..]) {
        let arguments = arguments(vec!["-xc".into()], RARE_FACETS.0, home);
        if succeeds(tools.compile(C_STANDARD, arguments)?) {
            objects.push(object(RARE_FACETS.0));
        }
    }
    let is_whole = has_all && succeeds(tools.link(objects.clone())?);
    // What lies beside a bot that is whole in one file may be no part of it.
    let is_partial = !is_whole
        && has_main
        && unit.sources().len() > 1
        && tools.link(objects[..alone].to_vec())?.succeeded;
    if is_partial {
        let main = unit.main().display();
        outcome.printed +=
            &format!("{main}:1:1: warning: it was built alone: it needs no file beside it\n");
    }
    Ok(Outcome { is_linked: is_whole || is_partial, ..outcome })
}

/// The linked code, with lines in place of DWARF.
pub(super) fn finish(unit: &Unit, module: Vec<u8>) -> Vec<u8> {
    lines::attach(module, |file| unit.own_name(file))
}

/// Whether the objects use streams, and name no symbol that leads to one of the [`RARE_FACETS`].
fn has_only_plain_streams(folder: &Path, objects: &[OsString]) -> bool {
    let read = objects.iter().map(|object| fs::read(folder.join(object)));
    read.collect::<Result<Vec<_>, _>>().is_ok_and(|objects| {
        let objects = objects.concat();
        let symbols = String::from_utf8_lossy(&objects);
        let has_any = |parts: &[&str]| parts.iter().any(|part| symbols.contains(part));
        has_any(&["basic_ostream", "basic_istream", "ios_base"])
            && !has_any(&["money_get", "money_put", "time_get", "time_put", "char_traitsIw"])
    })
}

fn object(source: &str) -> OsString {
    format!("{source}.o").into()
}

fn arguments(mut first: Vec<OsString>, source: &str, home: &Path) -> Vec<OsString> {
    first.extend(["-I.".into(), "-iquote".into(), home.into()]);
    first.extend(["-c".into(), source.into(), "-o".into(), object(source)]);
    first
}

/// In the newest standard that takes it. If none does, the errors are the newest's.
fn compile_cpp<T: Tools>(source: &str, home: &Path, tools: &T) -> Result<Ran, T::Error> {
    let run = |standard, prelude: Option<PathBuf>| {
        let [flag, file] = match prelude {
            Some(precompiled) => ["-include-pch".into(), precompiled.into()],
            None => ["-include".into(), PRELUDE.0.into()],
        };
        tools.compile(standard, arguments(vec![flag, file, "-xc++".into()], source, home))
    };
    let failed =
        |ran: &Ran, so: fn(&str) -> bool| !ran.succeeded && so(&text::decode(&ran.printed));
    let mut modern = run(MODERN, tools.prelude())?;
    if failed(&modern, diagnostics::prelude_is_stale) {
        modern = run(MODERN, None)?;
    }
    if modern.succeeded {
        return Ok(modern);
    }
    let mut older = run(OLDER, None)?;
    if failed(&older, diagnostics::wants_oldest) {
        older = run(OLDEST, None)?;
    }
    Ok(if older.succeeded { older } else { modern })
}
