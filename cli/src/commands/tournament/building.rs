//! Building a folder's hand-ins, which are strangers' source, as a server would.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use stallmanite_kit::{
    BotFiles, BuildError, Builder, BuilderError, Profile, Source, folders, house,
};
use stallmanite_referee::Package;

pub struct Compilers<'a> {
    folder: &'a Path,
    package: Option<&'a Package>,
    /// `None` if the user trusts the hand-ins.
    confined: Option<Builder>,
}

/// A module, or what is wrong with the hand-in.
type Built = Result<Vec<u8>, String>;

impl<'a> Compilers<'a> {
    pub fn new(folder: &'a Path, package: Option<&'a Package>, unconfined: bool) -> Result<Self> {
        Ok(Compilers { folder, package, confined: (!unconfined).then(house::builder).transpose()? })
    }

    /// Whether a hand-in lies among the others, with no folder of its own.
    pub fn is_loose(&self, path: &Path) -> bool {
        path.parent() == Some(self.folder)
    }

    /// It fails only by this machine's fault.
    pub fn build(&self, path: &Path, source: &Source) -> Result<Built> {
        let Some(builder) = &self.confined else { return self.build_unconfined(path, source) };
        if source.is_ready_module() {
            return self.build_unconfined(path, source);
        }
        let bot = match self.files(path, source) {
            Ok(bot) => bot,
            Err(cause) => return Ok(Err(cause.to_string())),
        };
        match builder.build(&bot, self.package) {
            Ok(built) => Ok(Ok(built.module)),
            Err(BuilderError::Refused(refused)) => {
                Ok(Err(does_not_compile(path, &refused.cause.to_string())))
            }
            Err(BuilderError::Unavailable(advice)) => {
                bail!(
                    "{advice}\nhint: where a compiler cannot be confined, --unconfined builds hand-ins that you trust"
                )
            }
            Err(fault) => Err(fault.into()),
        }
    }

    fn files(&self, path: &Path, source: &Source) -> Result<BotFiles> {
        if source.is_script() {
            return Ok(source.files()?);
        }
        let (own, folder) = (self.entry_of(path)?, self.folder.canonicalize()?);
        if !path.canonicalize()?.starts_with(&own) {
            bail!("{}: it is a link that leaves its hand-in", path.display());
        }
        // A header at the top may be the teacher's. Any other file there is another student's.
        let is_shared = |file: &Path| {
            file.parent() == Some(&folder)
                && file.extension().is_some_and(|it| it == "h" || it == "hpp")
        };
        Ok(source.files_within(&|file| file.starts_with(&own) || is_shared(file))?)
    }

    /// The student's own file or folder, at the top.
    fn entry_of(&self, path: &Path) -> io::Result<PathBuf> {
        let entry = path.ancestors().find(|it| it.parent() == Some(self.folder));
        entry.unwrap_or(path).canonicalize()
    }

    fn build_unconfined(&self, path: &Path, source: &Source) -> Result<Built> {
        Ok(match source.build(Profile::Contest, self.package, folders::cache().as_deref()) {
            Ok(built) => Ok(built.module),
            Err(error @ BuildError::Toolchain(_)) => return Err(error.into()),
            Err(BuildError::Compile { diagnostics, .. }) => {
                let first = diagnostics.lines().find(|line| line.contains("error"));
                Err(does_not_compile(path, first.unwrap_or_default()))
            }
            Err(error) => Err(error.to_string()),
        })
    }
}

fn does_not_compile(path: &Path, error: &str) -> String {
    format!("{} does not compile: {}", path.display(), error.chars().take(300).collect::<String>())
}
