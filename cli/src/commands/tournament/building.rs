//! Building a folder's hand-ins, which are strangers' source, as a server would.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, bail};
use stallmanite_kit::{BuildError, Builder, BuilderError, Project, Source, folders, house};

pub struct Compilers<'a> {
    folder: &'a Path,
    /// `None` if the user trusts the hand-ins.
    confined: Option<Builder>,
}

/// A module, or what is wrong with the hand-in.
type Built = Result<Vec<u8>, String>;

impl<'a> Compilers<'a> {
    pub fn new(folder: &'a Path, unconfined: bool) -> Result<Self> {
        Ok(Compilers { folder, confined: (!unconfined).then(house::builder).transpose()? })
    }

    /// It fails only by this machine's fault.
    pub fn build(&self, path: &Path, source: &Source) -> Result<Built> {
        let Some(builder) = &self.confined else { return build_unconfined(path, source) };
        let project = match self.project(path, source) {
            Ok(Some(project)) => project,
            Ok(None) => return build_unconfined(path, source),
            Err(cause) => return Ok(Err(format!("{}: {cause}", path.display()))),
        };
        match builder.build(&project) {
            Ok(module) => Ok(Ok(module)),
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

    /// What to compile, or `None` for a script, which runs nothing as it is built.
    fn project(&self, path: &Path, source: &Source) -> Result<Option<Project>> {
        if source.is_script() {
            // A zip is taken for a script until it is opened.
            let name = path.to_string_lossy();
            let zipped = fs::read(path).ok().and_then(|bytes| Project::read(&name, &bytes).ok());
            return Ok(zipped.filter(|project| Builder::LANGUAGES.contains(&project.language())));
        }
        let (own, folder) = (self.entry_of(path)?, self.folder.canonicalize()?);
        if !path.canonicalize()?.starts_with(&own) {
            bail!("it is a link that leaves its hand-in");
        }
        // A header at the top may be the teacher's. Any other file there is another student's.
        let is_shared = |file: &Path| {
            file.parent() == Some(&folder)
                && file.extension().is_some_and(|it| it == "h" || it == "hpp")
        };
        let hand_in = source.hand_in_of(&|file| file.starts_with(&own) || is_shared(file))?;
        Project::read(&hand_in.file_name, &hand_in.bytes).map(Some).map_err(anyhow::Error::msg)
    }

    /// The student's own file or folder, at the top.
    fn entry_of(&self, path: &Path) -> io::Result<PathBuf> {
        let entry = path.ancestors().find(|it| it.parent() == Some(self.folder));
        entry.unwrap_or(path).canonicalize()
    }
}

fn build_unconfined(path: &Path, source: &Source) -> Result<Built> {
    Ok(match source.build(folders::cache().as_deref()) {
        Ok(built) => Ok(built.module),
        Err(error @ BuildError::Toolchain(_)) => return Err(error.into()),
        Err(BuildError::Compile { diagnostics, .. }) => {
            let first = diagnostics.lines().find(|line| line.contains("error"));
            Err(does_not_compile(path, first.unwrap_or_default()))
        }
        Err(error) => Err(error.to_string()),
    })
}

fn does_not_compile(path: &Path, error: &str) -> String {
    format!("{} does not compile: {}", path.display(), error.chars().take(300).collect::<String>())
}
