//! C and C++ on a server: clang and then the linker, each confined to a single process.

use super::diagnostics::Severity;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use stallmanite_scripts::with_files;

use super::clang::{self, Clang, MODERN};
use super::headers::{self, PRELUDE};
use super::recipe::{self, Tools};
use super::unit::Unit;
use super::{Code, diagnostics, text};
use crate::builder::{Ran, Tool, Toolchain, prebuild, private_folder, shared_folder};
use crate::files::library::WithLibrary;
use crate::{BotFiles, BuildError, BuildLimits, BuilderError, Built, Profile, Refused, archive};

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
    /// Holds the precompiled prelude.
    prebuilt: PathBuf,
    identity: String,
}

impl ConfinedClang {
    pub fn find(cache: &Path) -> Result<Self, BuilderError> {
        let clang = Clang::find(Profile::Contest).map_err(unavailable)?;
        // Asked before it has seen any stranger's text, clang says what it reads and how it links.
        let empty = private_folder()?;
        fs::write(empty.path().join(OBJECT), "")?;
        let ask = |mut command: Command, arguments: &[&str]| {
            command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
            let output = command.args(arguments).current_dir(empty.path()).output();
            output.map(|output| text::decode(&output.stderr))
        };
        let folders = search_path(&ask(clang.command(MODERN), &["-E", "-v", "-xc++", "-"])?);
        let mut link =
            link_command(&ask(clang.link_command(), &["-###", OBJECT, "-o", "bot.wasm"])?);
        if !link.first().is_some_and(|linker| Path::new(linker).is_file()) {
            return Err(incomplete("its linker, wasm-ld, is missing"));
        }
        let linker = PathBuf::from(link.remove(0));
        link.push("--threads=1".into());
        let identity = format!("{:?}", (clang.identity(), headers::digest(), &link));
        let prebuilt = shared_folder(cache, &identity)?;
        let program = PathBuf::from(clang.command(MODERN).get_program());
        let compiler = Tool::new(&program, [folders, vec![prebuilt.clone()]].concat())?;
        let linker = Tool::new(&linker, [libraries(&link), vec![prebuilt.clone()]].concat())?;
        let found = Self { clang, compiler, linker, link, prebuilt, identity };
        prebuild(&found.prebuilt, || found.precompile())?;
        Ok(found)
    }

    /// Ends by building a bot, which shows that no part of the toolchain is missing.
    fn precompile(&self) -> Result<(), BuilderError> {
        let limits = BuildLimits { wall_seconds: 600, ..BuildLimits::default() };
        let prelude = self.prebuilt.join(PRELUDE.0);
        fs::write(&prelude, PRELUDE.1)?;
        let arguments =
            vec!["-xc++-header".into(), prelude.into(), "-o".into(), "prelude.pch".into()];
        let ran = self.run_clang(MODERN, arguments, &self.prebuilt, limits)?;
        if !ran.succeeded {
            return Err(incomplete(&text::decode(&ran.printed)));
        }
        let trial = BotFiles::read("bot.cpp", TRIAL.as_bytes())?;
        match self.build(&trial.with_library(None), private_folder()?.path(), limits) {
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
}

/// One bot's build. Its runs share the time on the clock, however many files it has.
struct Session<'a> {
    toolchain: &'a ConfinedClang,
    scratch: &'a Path,
    limits: BuildLimits,
    started: Instant,
}

impl Session<'_> {
    fn check_time(&self) -> Result<BuildLimits, BuilderError> {
        let seconds = self.limits.wall_seconds;
        match self.started.elapsed().as_secs() < seconds {
            true => Ok(self.limits),
            false => Err(crate::builder::too_long(seconds).into()),
        }
    }
}

impl Tools for Session<'_> {
    type Error = BuilderError;

    fn folder(&self) -> &Path {
        self.scratch
    }

    fn prelude(&self) -> Option<PathBuf> {
        Some(self.toolchain.prebuilt.join("prelude.pch"))
    }

    fn compile(&self, standard: &str, arguments: Vec<OsString>) -> Result<Ran, BuilderError> {
        self.toolchain.run_clang(standard, arguments, self.scratch, self.check_time()?)
    }

    fn link(&self, objects: Vec<OsString>) -> Result<Ran, BuilderError> {
        let in_place =
            |word: &String| if word == OBJECT { objects.clone() } else { vec![word.into()] };
        let arguments = self.toolchain.link.iter().flat_map(in_place);
        self.toolchain.linker.run(arguments, self.scratch, self.check_time()?)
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
        with_library: &WithLibrary,
        scratch: &Path,
        limits: BuildLimits,
    ) -> Result<Code, BuilderError> {
        let bot = &*with_library.files;
        let unit = Unit::of(with_library, Path::new(bot.main()))?;
        archive::write(&scratch.join(ORIGINALS), bot.files())?;
        archive::write(scratch, &unit.copies())?;
        let session = Session { toolchain: self, scratch, limits, started: Instant::now() };
        let home = Path::new(ORIGINALS).join(bot.main()).with_file_name("");
        let outcome = recipe::follow(&unit, &home, &session)?;
        let printed = outcome.printed.replace(&format!("{ORIGINALS}/"), "");
        let printed = printed.replace(&format!("{}/", self.prebuilt.display()), "");
        if outcome.is_linked {
            let module = recipe::finish(&unit, fs::read(scratch.join(recipe::MODULE))?);
            return Ok(Code { module, printed });
        }
        let output = diagnostics::explain(&printed, Path::new(bot.main()));
        let errors = diagnostics::locate(&output, bot, Severity::Error);
        Err(BuilderError::Refused(Refused::errors(errors, output)))
    }

    fn finish(&self, with_library: &WithLibrary, code: Code) -> Result<Built, BuilderError> {
        let (bot, main) = (&*with_library.files, Path::new(with_library.files.main()));
        let output = diagnostics::explain(&code.printed, main);
        // The errors of a build that succeeded are those of files that it did without.
        let errors = diagnostics::locate(&output, bot, Severity::Error);
        let mut warnings = diagnostics::locate(&output, bot, Severity::Warning);
        warnings.extend(errors);
        let module = with_files(&code.module, Unit::of(with_library, main)?.data());
        Ok(Built { module, warnings, output })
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
