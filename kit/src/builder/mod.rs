//! Compiling strangers' C, C++ and Rust. Every tool runs confined, or not at all.

mod confinement;
mod diagnostic;
mod rustc;
mod serde_crates;
mod tool;
mod toolset;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io};

use sha2::{Digest, Sha256};
use stallmanite_cause::{Cause, cause};
use stallmanite_referee::Package;
use tempfile::TempDir;

pub(crate) use self::diagnostic::{MOST_DIAGNOSTICS, near, placed};
pub(crate) use self::tool::{Ran, Tool, too_long};
pub use self::toolset::Toolset;
use crate::cpp::{Code, ConfinedClang, Entry};
use crate::files::library::WithLibrary;
use crate::{BotFiles, Diagnostic, folders, habits};

/// How long a missing compiler is remembered, so that one installed meanwhile is found.
const RETRY: Duration = Duration::from_secs(60);

/// The file that marks a folder of [`prebuild`]'s as whole.
const COMPLETE: &str = "complete";

/// A bot that a [`Builder`] has built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Built {
    /// The WebAssembly module.
    pub module: Vec<u8>,
    /// The warnings about the author's own files.
    pub warnings: Vec<Diagnostic>,
    /// What the compiler printed.
    pub output: String,
}

/// Why a bot did not become a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refused {
    /// In a line.
    pub cause: Cause,
    /// The errors that have a place in the author's files.
    pub diagnostics: Vec<Diagnostic>,
    /// All that the compiler printed, or its first part.
    pub output: String,
}

impl From<Cause> for Refused {
    fn from(cause: Cause) -> Self {
        Self { cause, diagnostics: Vec::new(), output: String::new() }
    }
}

impl Refused {
    /// The refusal of a source with errors, which it names by the first.
    pub fn errors(diagnostics: Vec<Diagnostic>, output: String) -> Self {
        let cause = match diagnostics.first() {
            Some(first) => cause!("build-error", "{error}", error = first.headline()),
            None => cause!("build-failed", "the source does not compile"),
        };
        Self { cause, diagnostics, output }
    }
}

/// Why [`Builder::build`] gave no module.
#[derive(Debug, thiserror::Error)]
pub enum BuilderError {
    /// The source is at fault.
    #[error("{}", .0.cause)]
    Refused(Refused),
    /// This machine lacks the compiler, or cannot confine it. The text says what to install, for
    /// an admin: it may name the machine's paths.
    #[error("{0}")]
    Unavailable(String),
    /// This machine failed, as when its disk is full.
    #[error("a build failed on this machine: {0}")]
    Host(#[from] io::Error),
}

impl From<Cause> for BuilderError {
    fn from(cause: Cause) -> Self {
        Self::Refused(cause.into())
    }
}

/// What one run of a compiler or linker may use. Past any of these, the source is refused.
#[derive(Clone, Copy, Debug)]
pub struct BuildLimits {
    /// Processor time, in seconds.
    pub cpu_seconds: u64,
    /// Time on the clock, in seconds, which a busy machine stretches.
    pub wall_seconds: u64,
    /// Memory, in MiB.
    pub memory_mib: u64,
    /// Each file written, messages included, in MiB. A bot's data adds twice its size.
    pub output_mib: u64,
}

impl Default for BuildLimits {
    fn default() -> Self {
        Self { cpu_seconds: 20, wall_seconds: 120, memory_mib: 1024, output_mib: 64 }
    }
}

/// One language's tools, ready to build.
pub(crate) trait Toolchain: Send + Sync {
    /// Text that changes whenever the same source could give another module.
    fn identity(&self) -> &str;

    /// The folder that [`prebuild`] filled for it.
    fn prebuilt(&self) -> &Path;

    /// Builds a bot in `scratch`, an empty folder.
    fn build(
        &self,
        bot: &WithLibrary,
        scratch: &Path,
        limits: BuildLimits,
    ) -> Result<Code, BuilderError>;

    /// Adds the bot's data to what was built, perhaps earlier, and reads the warnings.
    fn finish(&self, bot: &WithLibrary, code: Code) -> Result<Built, BuilderError>;
}

/// A toolchain, or when it was found missing and why.
type Found = Result<Arc<dyn Toolchain>, (Instant, String)>;

/// The tools that have built a bot, and those that cannot, each with what to do about it.
pub type Tried = BTreeMap<Toolset, Result<(), String>>;

/// Builds bots with the compilers of this machine, which it finds on first use.
pub struct Builder {
    limits: BuildLimits,
    cache: PathBuf,
    /// By [`Toolset`].
    found: [Mutex<Option<Found>>; 3],
    tried: Mutex<Tried>,
    _temporary_cache: Option<TempDir>,
}

impl Builder {
    /// Keeps modules and the prebuilt SDK in `cache`, or else in a temporary folder.
    pub fn new(cache: Option<&Path>, limits: BuildLimits) -> io::Result<Builder> {
        let (cache, temporary) = match cache {
            Some(cache) => (std::path::absolute(cache)?, None),
            None => private_folder().map(|folder| (folder.path().to_owned(), Some(folder)))?,
        };
        let (found, tried) = Default::default();
        Ok(Builder { limits, cache, found, tried, _temporary_cache: temporary })
    }

    /// A crate that a Rust bot uses, and that no builder has.
    pub fn missing_crate(bot: &BotFiles) -> Option<String> {
        let manifest: toml::Table = str::from_utf8(bot.file("Cargo.toml")?).ok()?.parse().ok()?;
        let sources = bot.sources().filter(|(path, _)| path.ends_with(".rs"));
        let sources: String = sources.map(|(_, text)| text).collect();
        let known = &serde_crates::CRATES[..if serde_crates::are_needed_by(bot) { 3 } else { 1 }];
        let mut names =
            manifest.get("dependencies")?.as_table()?.keys().map(|it| it.replace('-', "_"));
        names.find(|name| !known.contains(&name.as_str()) && sources.contains(&format!("{name}::")))
    }

    /// Fails, saying what is missing, where no compiler can be confined.
    pub fn can_confine() -> Result<(), String> {
        confinement::check()
    }

    /// Gets some tools ready, which takes some seconds once on each machine, and has them build a
    /// starter unless they have built a bot already.
    pub fn prepare(&self, tools: Toolset) -> Result<(), BuilderError> {
        let toolchain = self.toolchain(tools)?;
        if self.tried().get(&tools) == Some(&Ok(())) {
            return Ok(());
        }
        let (sample, limits) = (tools.sample(), BuildLimits::default());
        match toolchain.build(&sample.with_library(None), private_folder()?.path(), limits) {
            Ok(_) => self.note(tools, Ok(())),
            Err(BuilderError::Refused(Refused { cause, .. })) => {
                let advice =
                    format!("The compiler is installed, but cannot build a starter: {cause}");
                *self.slot(tools) = Some(Err((Instant::now(), advice.clone())));
                self.note(tools, Err(advice.clone()));
                return Err(BuilderError::Unavailable(advice));
            }
            Err(fault) => return Err(fault),
        }
        Ok(())
    }

    /// Builds the crates of Rust bots in the cache, and no bot, so it needs no confinement.
    pub fn prebuild_rust(&self) -> Result<(), BuilderError> {
        let both = [Toolset::Rustc, Toolset::RustcWithSerde];
        both.into_iter().try_for_each(|tools| rustc::Rustc::find(&self.cache, tools).map(drop))
    }

    /// What is known so far of this machine's tools.
    pub fn tried(&self) -> Tried {
        self.tried.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn note(&self, tools: Toolset, outcome: Result<(), String>) {
        self.tried.lock().unwrap_or_else(PoisonError::into_inner).insert(tools, outcome);
    }

    fn slot(&self, tools: Toolset) -> MutexGuard<'_, Option<Found>> {
        self.found[tools as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The module of a bot, with the library of its game's package if it uses that. A script needs
    /// no compiler.
    pub fn build(&self, bot: &BotFiles, package: Option<&Package>) -> Result<Built, BuilderError> {
        if let Some(script) = bot.to_script() {
            let module = script.to_module();
            return Ok(Built { module, warnings: Vec::new(), output: String::new() });
        }
        let tools = Toolset::of(bot);
        let toolchain = self.toolchain(tools)?;
        let whole = bot.with_library(package);
        let files = whole.files.files().iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]);
        let borrowed = whole.borrowed.join("\n");
        let inputs = files.chain([bot.main(), &borrowed, toolchain.identity()].map(str::as_bytes));
        let entry = Entry::module(&self.cache, inputs);
        let code = match entry.code() {
            Some(code) => code,
            None => {
                // What is compiled in is written twice: as code, and as the optimiser's input.
                let data_mib = bot.data().map(|(_, bytes)| bytes.len() as u64).sum::<u64>() >> 20;
                let output_mib = self.limits.output_mib + 2 * data_mib;
                let limits = BuildLimits { output_mib, ..self.limits };
                let built = toolchain.build(&whole, private_folder()?.path(), limits);
                match built {
                    Ok(_) => self.note(tools, Ok(())),
                    // No source is blamed by tools that can build nothing.
                    Err(BuilderError::Refused(_)) => self.prepare(tools)?,
                    Err(_) => {}
                }
                let code = built.map_err(|error| in_the_library(error, &whole))?;
                entry.store_code(&code);
                code
            }
        };
        let mut built = toolchain.finish(&whole, code)?;
        built.warnings.retain(|warning| !whole.borrowed.contains(&warning.file));
        let own = habits::warnings(bot);
        built.output += &habits::print(&own, Path::new(""));
        built.warnings.splice(..0, own);
        Ok(built)
    }

    fn toolchain(&self, tools: Toolset) -> Result<Arc<dyn Toolchain>, BuilderError> {
        let mut slot = self.slot(tools);
        slot.take_if(|found| match found {
            Ok(toolchain) => !toolchain.prebuilt().join(COMPLETE).exists(),
            Err((when, _)) => when.elapsed() > RETRY,
        });
        if slot.is_none() {
            *slot = Some(match self.find(tools) {
                Ok(toolchain) => Ok(toolchain),
                Err(fault @ BuilderError::Host(_)) => return Err(fault),
                Err(missing) => {
                    self.note(tools, Err(missing.to_string()));
                    Err((Instant::now(), missing.to_string()))
                }
            });
        }
        let found = slot.clone().expect("the slot was just filled");
        found.map_err(|(_, advice)| BuilderError::Unavailable(advice))
    }

    fn find(&self, tools: Toolset) -> Result<Arc<dyn Toolchain>, BuilderError> {
        confinement::check().map_err(BuilderError::Unavailable)?;
        Ok(match tools {
            Toolset::Clang => Arc::new(ConfinedClang::find(&self.cache)?),
            _ => Arc::new(rustc::Rustc::find(&self.cache, tools)?),
        })
    }
}

/// Names the library's files as the package does.
fn in_the_library(error: BuilderError, bot: &WithLibrary) -> BuilderError {
    let is_borrowed = |it: &Diagnostic| bot.borrowed.contains(&it.file);
    match error {
        BuilderError::Refused(mut refused) if refused.diagnostics.iter().any(is_borrowed) => {
            for each in refused.diagnostics.iter_mut().filter(|it| is_borrowed(it)) {
                each.file = format!("lib/{}", bot.files.beside_main(&each.file));
            }
            BuilderError::Refused(Refused::errors(refused.diagnostics, refused.output))
        }
        other => other,
    }
}

/// The folder for what every build with a toolchain shares, such as the compiled SDK.
pub(crate) fn shared_folder(cache: &Path, identity: &str) -> io::Result<PathBuf> {
    let folder = cache.join(folder_name(identity));
    let mut maker = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut maker, 0o700);
    maker.recursive(true).create(&folder)?;
    Ok(folder)
}

/// The same folder where it came ready built, as in the image, which no worker can write to.
fn shipped_folder(identity: &str) -> Option<PathBuf> {
    let folder = folders::variable("STALLMANITE_PREBUILT")?.join(folder_name(identity));
    folder.join(COMPLETE).exists().then_some(folder)
}

fn folder_name(identity: &str) -> PathBuf {
    Path::new("toolchains").join(hex::encode(&Sha256::digest(identity)[..16]))
}

/// Fills a shared folder, unless that was done before, perhaps by another process.
pub(crate) fn prebuild(
    folder: &Path,
    fill: impl FnOnce() -> Result<(), BuilderError>,
) -> Result<(), BuilderError> {
    let turn = fs::File::create(folder.with_extension("lock"))?;
    turn.lock()?;
    if !folder.join(COMPLETE).exists() {
        fs::remove_dir_all(folder).and_then(|()| fs::create_dir(folder))?;
        fill()?;
        fs::write(folder.join(COMPLETE), "")?;
    }
    Ok(())
}

/// A temporary folder that no other user of the machine can open.
pub(crate) fn private_folder() -> io::Result<TempDir> {
    let mut folder = tempfile::Builder::new();
    #[cfg(unix)]
    folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    folder.prefix("stallmanite-build-").tempdir()
}
