//! C and C++ on a server: clang and then the linker, each confined to a single process.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use stallmanite_cause::cause;

use super::clang::{self, Clang, LINK, MODERN, OLDER};
use super::unit::{HEADER, MAIN, PRELUDE, Unit};
use super::{diagnostics, text};
use crate::builder::{Ran, Tool, Toolchain, prebuild, private_folder, shared_folder};
use crate::source::Profile;
use crate::{BuildError, BuildLimits, BuilderError, Project, Refused, archive};

const C_STANDARD: &str = "-std=gnu17";
/// The API for C, and the C++ that it calls.
const C_HEADER: &str = include_str!("c_header.h");
const C_CALLS: &str = include_str!("c_calls.cpp");

/// Where the author's files go in the scratch folder. Their copies go beside it.
const ORIGINALS: &str = "originals";
const TRIAL: &str = "extern \"C\" void IaMain() { puts(std::to_string(rand()).c_str()); }";
const OBJECT: &str = "bot.o";

pub(crate) struct ConfinedClang {
    clang: Clang,
    compiler: Tool,
    linker: Tool,
    /// The linker's arguments, as clang would give them.
    link: Vec<String>,
    /// Holds the precompiled prelude, and the calls of C.
    prebuilt: PathBuf,
    identity: String,
}

impl ConfinedClang {
    pub fn find(cache: &Path) -> Result<Self, BuilderError> {
        let clang = Clang::find(Profile::Contest).map_err(unavailable)?;
        // Asked before it has seen any stranger's text, clang says what it reads and how it links.
        let empty = private_folder()?;
        fs::write(empty.path().join(OBJECT), "")?;
        let ask = |arguments: &[&str]| {
            let mut command = clang.command(MODERN);
            command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
            let output = command.args(arguments).current_dir(empty.path()).output();
            output.map(|output| text::decode(&output.stderr))
        };
        let headers = search_path(&ask(&["-E", "-v", "-xc++", "-"])?);
        let mut link = link_command(&ask(&[&["-###", OBJECT, "-o", "bot.wasm"], LINK].concat())?);
        if !link.first().is_some_and(|linker| Path::new(linker).is_file()) {
            return Err(incomplete("its linker, wasm-ld, is missing"));
        }
        let linker = PathBuf::from(link.remove(0));
        link.push("--threads=1".into());
        let identity = format!("{:?}", (clang.identity(), HEADER, C_HEADER, C_CALLS, &link));
        let prebuilt = shared_folder(cache, &identity)?;
        let program = PathBuf::from(clang.command(MODERN).get_program());
        let compiler = Tool::new(&program, [headers, vec![prebuilt.clone()]].concat())?;
        let linker = Tool::new(&linker, [libraries(&link), vec![prebuilt.clone()]].concat())?;
        let found = Self { clang, compiler, linker, link, prebuilt, identity };
        prebuild(&found.prebuilt, || found.precompile())?;
        Ok(found)
    }

    /// Ends by building a bot, which shows that no part of the toolchain is missing.
    fn precompile(&self) -> Result<(), BuilderError> {
        let limits = BuildLimits { wall_seconds: 600, ..BuildLimits::default() };
        let files = [PRELUDE, ("ia_user.h", HEADER), ("c_calls.cpp", C_CALLS)];
        archive::write(&self.prebuilt, &files.map(|(name, text)| (name.to_owned(), text.into())))?;
        let prelude = self.prebuilt.join(PRELUDE.0).into_os_string();
        for arguments in [
            vec!["-xc++-header".into(), prelude, "-o".into(), "prelude.pch".into()],
            ["-c", "c_calls.cpp", "-o", "c_calls.o"].map(OsString::from).to_vec(),
        ] {
            let ran = self.run_clang(MODERN, arguments, &self.prebuilt, limits)?;
            if !ran.succeeded {
                return Err(incomplete(&text::decode(&ran.printed)));
            }
        }
        let trial = Project::read("bot.cpp", TRIAL.as_bytes())?;
        match self.build(&trial, private_folder()?.path(), limits) {
            Err(BuilderError::Refused(refused)) => Err(incomplete(&refused.output)),
            built => built.map(drop),
        }
    }

    fn run_clang(
        &self,
        standard: &str,
        own: Vec<OsString>,
        scratch: &Path,
        limits: BuildLimits,
    ) -> Result<Ran, BuilderError> {
        let command = self.clang.command(standard);
        let fixed = ["-fintegrated-cc1", "-fno-crash-diagnostics", "-fno-color-diagnostics"];
        let arguments = command.get_args().map(OsString::from).chain(fixed.map(OsString::from));
        self.compiler.run(arguments.chain(own), scratch, limits)
    }

    fn compile(
        &self,
        project: &Project,
        (standard, precompiled): (&str, bool),
        scratch: &Path,
        limits: BuildLimits,
    ) -> Result<Ran, BuilderError> {
        let mut arguments: Vec<OsString> = match standard {
            C_STANDARD => vec!["-xc".into(), "-Werror=implicit-function-declaration".into()],
            _ if precompiled => {
                vec!["-include-pch".into(), self.prebuilt.join("prelude.pch").into()]
            }
            _ => vec!["-include".into(), PRELUDE.0.into()],
        };
        let home = Path::new(ORIGINALS).join(project.main()).with_file_name("");
        arguments.extend(["-I.".into(), "-iquote".into(), home.into()]);
        arguments.extend(["-c", MAIN, "-o", OBJECT].map(OsString::from));
        self.run_clang(standard, arguments, scratch, limits)
    }
}

impl Toolchain for ConfinedClang {
    fn identity(&self) -> &str {
        &self.identity
    }

    fn prebuilt(&self) -> &Path {
        &self.prebuilt
    }

    fn build(
        &self,
        project: &Project,
        scratch: &Path,
        limits: BuildLimits,
    ) -> Result<Vec<u8>, BuilderError> {
        let originals = scratch.canonicalize()?.join(ORIGINALS);
        archive::write(&originals, project.files())?;
        let unit = Unit::read_within(&originals, project.main()).map_err(|error| match error {
            BuildError::NoSource { path, .. } => {
                let path = path.strip_prefix(&originals).unwrap_or(&path).display().to_string();
                cause!(
                    "source-not-text",
                    "`{path}` is not plain text: save it from a code editor",
                    path
                )
                .into()
            }
            other => BuilderError::Host(std::io::Error::other(other)),
        })?;
        archive::write(scratch, &unit.copies())?;
        let is_c = project.language() == "c";
        if is_c {
            fs::write(scratch.join("ia_user.h"), C_HEADER)?;
        }

        let standard = if is_c { C_STANDARD } else { MODERN };
        let mut ran = self.compile(project, (standard, true), scratch, limits)?;
        if !ran.succeeded && diagnostics::prelude_is_stale(&text::decode(&ran.printed)) {
            ran = self.compile(project, (standard, false), scratch, limits)?;
        }
        if !ran.succeeded && !is_c && diagnostics::wants_older(&text::decode(&ran.printed)) {
            let older = self.compile(project, (OLDER, false), scratch, limits)?;
            ran = if older.succeeded { older } else { ran };
        }
        if ran.succeeded {
            let calls = is_c.then(|| self.prebuilt.join("c_calls.o").into_os_string());
            ran = self.linker.run(
                self.link.iter().map(OsString::from).chain(calls),
                scratch,
                limits,
            )?;
        }
        if ran.succeeded {
            return Ok(fs::read(scratch.join("bot.wasm"))?);
        }
        let printed = text::decode(&ran.printed).replace(&format!("{ORIGINALS}/"), "");
        let printed = printed.replace(&format!("{}/", self.prebuilt.display()), "");
        let output = diagnostics::explain(&printed, Path::new(project.main()));
        Err(BuilderError::Refused(Refused::errors(diagnostics::locate(&output, project), output)))
    }
}

fn unavailable(error: BuildError) -> BuilderError {
    BuilderError::Unavailable(error.to_string())
}

fn incomplete(printed: &str) -> BuilderError {
    let problem = printed.lines().find(|line| line.contains("error")).unwrap_or(printed);
    unavailable(clang::missing(&format!("clang++ cannot build for WebAssembly yet: {problem}")))
}

/// The folders of headers that `clang -v` lists.
fn search_path(printed: &str) -> Vec<PathBuf> {
    let listed = printed.lines().skip_while(|line| !line.starts_with("#include <...>")).skip(1);
    listed.map_while(|line| line.strip_prefix(' ')).map(PathBuf::from).collect()
}

/// The words of the last command that `clang -###` prints, each in quotes.
fn link_command(printed: &str) -> Vec<String> {
    let command = printed.lines().rfind(|line| line.starts_with(" \"") && line.contains("bot.o"));
    command.unwrap_or_default().split('"').skip(1).step_by(2).map(str::to_owned).collect()
}

/// The files that a link may read, one by one: some are links to other folders.
fn libraries(link: &[String]) -> Vec<PathBuf> {
    let folders = link.iter().filter_map(|word| fs::read_dir(word.strip_prefix("-L")?).ok());
    let found = folders.flatten().flatten().map(|entry| entry.path());
    let named = link.iter().filter(|word| word.starts_with('/')).map(PathBuf::from);
    found.chain(named).filter(|path| path.is_file()).collect()
}
