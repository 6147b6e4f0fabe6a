//! Finding and running clang.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use super::headers::PRELUDE;
use super::text;
use crate::builder::Ran;
use crate::{BuildError, Profile, folders};

const COMPILE: &[&str] = &[
    "-O2",
    "-msimd128",
    "-fno-exceptions",
    // For backtraces. `lines` keeps what is the author's, and knows it by this folder.
    "-gline-tables-only",
    "-fdebug-compilation-dir=/stallmanite-bot",
    // Merged calls to `abort` would have no line.
    "-mllvm",
    "-enable-tail-merge=false",
    // An endless loop or a missing `return` does what it looks like, instead of being undefined.
    "-fno-finite-loops",
    "-fno-strict-return",
    "-D_WASI_EMULATED_PROCESS_CLOCKS",
    "-Wall",
    "-Wno-unused",
    "-Wno-sign-compare",
    "-Wno-logical-op-parentheses",
    // Habits that were legal in 2005.
    "-Wno-invalid-source-encoding",
    "-Wno-register",
    "-Wno-dynamic-exception-spec",
    "-Wno-c++11-narrowing",
    "-Wno-reserved-user-defined-literal",
    "-Wno-deprecated-volatile",
    "-D_LIBCPP_ENABLE_CXX17_REMOVED_AUTO_PTR",
    "-D_LIBCPP_ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE",
];

const LINK: &[&str] = &[
    "-mexec-model=reactor",
    // With the stack first, recursing too deep traps instead of overwriting the bot's globals.
    "-Wl,--export=IaMain,--stack-first,-z,stack-size=1048576",
    // WASI's C library leaves out `clock` and `%Lf` unless asked.
    "-lwasi-emulated-process-clocks",
    "-lc-printscan-long-double",
];

/// The standards that a source is tried in, in order. Compilers from before 2020 know this name too.
pub(super) const MODERN: &str = "-std=gnu++2a";
pub(super) const OLDER: &str = "-std=gnu++17";
pub(super) const OLDEST: &str = "-std=gnu++14";
pub(super) const C_STANDARD: &str = "-std=gnu17";

/// Signs, in clang's output, that a part of the toolchain is missing.
const INCOMPLETE: &[&str] = &[
    "'stdio.h' file not found",
    "'string' file not found",
    "doesn't exist!",
    "unable to find library",
    "unable to create target",
    "unknown target triple",
    ": error: cannot open",
];

pub(super) struct Clang {
    program: PathBuf,
    /// The WASI SDK's clang has the right target by default, under whichever name is current.
    target: Option<&'static str>,
    extra: &'static [&'static str],
}

pub(super) fn missing(problem: &str) -> BuildError {
    BuildError::Toolchain(format!(
        "{problem}\nOn Debian or Ubuntu, install what C++ bots need with:\n\n    \
         sudo apt install clang lld wasi-libc libc++-dev-wasm32 libclang-rt-dev-wasm32\n\n\
         Elsewhere, unpack a release of https://github.com/WebAssembly/wasi-sdk and set \
         WASI_SDK_PATH to its folder."
    ))
}

/// Clang 22 deprecates `wasm32-wasi`, and older systems have a C library under no other name.
/// Debian 13 has that library under both, but clang's own under the old one alone.
fn target_of(program: &Path) -> &'static str {
    let prefix = program.ancestors().nth(2).unwrap_or(program);
    let has_new_name = ["lib", "share/wasi-sysroot/lib", "wasm32-wasi/lib"]
        .iter()
        .any(|folder| prefix.join(folder).join("wasm32-wasip1/libc.a").is_file());
    let new = "--target=wasm32-wasip1";
    let has_builtins = || {
        let asked = Command::new(program).args([new, "-print-libgcc-file-name"]).output();
        asked.is_ok_and(|it| Path::new(String::from_utf8_lossy(&it.stdout).trim_end()).is_file())
    };
    if has_new_name && has_builtins() { new } else { "--target=wasm32-wasi" }
}

/// Debian installs one WebAssembly C++ library at a time, which needs the clang of its version.
/// That one is called `clang++-19`, where `clang++` is still 14.
fn matching_the_library() -> Option<PathBuf> {
    let matches = |version: u32| {
        let program = folders::program(&format!("clang++-{version}"))?;
        let prefix = program.canonicalize().ok()?.ancestors().nth(2)?.to_owned();
        prefix.join("lib/wasm32-wasi/libc++.a").is_file().then_some(program)
    };
    (15..40).rev().find_map(matches)
}

impl Clang {
    pub fn find(profile: Profile) -> Result<Clang, BuildError> {
        let extra: &[&str] = match profile {
            Profile::Contest => &[],
            Profile::Debug => &["-fno-inline", "-fno-optimize-sibling-calls"],
        };
        let Some(sdk) = folders::variable("WASI_SDK_PATH") else {
            let program = matching_the_library().or_else(|| folders::program("clang++"));
            let program = program.ok_or_else(|| missing("clang++ is not installed."))?;
            return Ok(Clang { target: Some(target_of(&program)), program, extra });
        };
        let program = sdk.join(format!("bin/clang++{}", env::consts::EXE_SUFFIX));
        if !program.is_file() {
            return Err(missing(&format!(
                "WASI_SDK_PATH is set, but {} is missing.",
                program.display()
            )));
        }
        Ok(Clang { program, target: None, extra })
    }

    /// Text that changes when the compiler or its flags do.
    pub fn identity(&self) -> String {
        let file = fs::metadata(&self.program).map(|file| (file.len(), file.modified().ok())).ok();
        format!(
            "{:?}",
            (&self.program, file, self.target, self.extra, COMPILE, LINK, MODERN, PRELUDE)
        )
    }

    pub fn command(&self, standard: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args(self.target).arg(standard).args(COMPILE).args(self.extra);
        command
    }

    /// The prelude as a precompiled header, or `None` if this clang cannot make one.
    pub fn precompile_prelude(&self) -> Option<Vec<u8>> {
        let mut command = self.command(MODERN);
        command.args(["-x", "c++-header", "-", "-o", "-"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut clang = command.spawn().ok()?;
        let written = clang.stdin.take().map(|mut stdin| stdin.write_all(PRELUDE.1.as_bytes()));
        let output = clang.wait_with_output().ok()?;
        (output.status.success() && matches!(written, Some(Ok(())))).then_some(output.stdout)
    }

    /// Without `-O2`, which would have clang pass the module through any `wasm-opt` that it finds.
    pub fn link_command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(self.target).args(LINK);
        command
    }

    /// Runs one of its commands in `folder`, unconfined.
    pub fn run(
        &self,
        mut command: Command,
        arguments: Vec<OsString>,
        folder: &Path,
    ) -> Result<Ran, BuildError> {
        let output = command.args(arguments).current_dir(folder).output();
        let output = output.map_err(BuildError::at(&self.program))?;
        let (succeeded, printed) = (output.status.success(), text::decode(&output.stderr));
        match printed.lines().find(|line| INCOMPLETE.iter().any(|sign| line.contains(sign))) {
            Some(line) if !succeeded => {
                Err(missing(&format!("clang++ cannot build for WebAssembly yet: {line}")))
            }
            _ => Ok(Ran { succeeded, printed: output.stderr }),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::archive;

    #[test]
    fn the_target_has_its_new_name_wherever_both_libraries_do() {
        let target = |libraries: &[&str]| {
            let prefix = tempfile::tempdir().unwrap();
            let files: Vec<_> = libraries.iter().map(|&path| (path.into(), Vec::new())).collect();
            archive::write(prefix.path(), &files).unwrap();
            let program = prefix.path().join("bin/clang++");
            fs::create_dir(prefix.path().join("bin")).unwrap();
            fs::write(
                &program,
                format!("#!/bin/sh\necho {}/builtins.a\n", prefix.path().display()),
            )
            .unwrap();
            fs::set_permissions(&program, std::os::unix::fs::PermissionsExt::from_mode(0o755))
                .unwrap();
            target_of(&program)
        };
        let (old, new) = ("lib/wasm32-wasi/libc.a", "lib/wasm32-wasip1/libc.a");
        assert_eq!(target(&[old, "builtins.a"]), "--target=wasm32-wasi");
        assert_eq!(target(&[old, new]), "--target=wasm32-wasi");
        assert_eq!(target(&[old, new, "builtins.a"]), "--target=wasm32-wasip1");
        assert_eq!(
            target(&["share/wasi-sysroot/lib/wasm32-wasip1/libc.a", "builtins.a"]),
            "--target=wasm32-wasip1"
        );
    }
}
