//! Finding a script's files: one file, a folder or a zip.

use std::fs;
use std::path::{Path, PathBuf};

use stallmanite_languages::{Mentions, Script, ScriptLanguage, mistaken_file};

use crate::archive::File;
use crate::{BuildError, Project};

/// Where a script is.
#[derive(Clone, Debug)]
pub(crate) enum Place {
    /// One file, whatever lies beside it.
    Alone(PathBuf),
    /// The main file of a folder.
    InFolder(PathBuf),
    Zip(PathBuf),
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn language_of(path: &Path) -> Option<ScriptLanguage> {
    ScriptLanguage::of_file(&name_of(path))
}

/// Whether its name is that of a file that people take for a script.
pub(crate) fn is_mistaken(path: &Path) -> bool {
    mistaken_file(&name_of(path), &[]).is_some()
}

/// Whether a file is called `bot`, or after its folder.
pub(crate) fn is_named_main(file: &Path) -> bool {
    let whole = std::path::absolute(file).unwrap_or_default();
    let folder = whole.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
    file.file_stem().is_some_and(|stem| stem == "bot" || Some(stem) == folder.file_name())
}

/// Which of a folder's scripts has `play`, if none is named for it.
pub(crate) fn main_among<'a>(scripts: &[&'a PathBuf]) -> Option<&'a PathBuf> {
    let defines_play = |file: &&&PathBuf| {
        let text = fs::read(file).unwrap_or_default();
        language_of(file).is_some_and(|language| language.seems_to_define_play(&text))
    };
    match (scripts, &scripts.iter().filter(defines_play).collect::<Vec<_>>()[..]) {
        ([main], _) | (_, &[main]) => Some(main),
        _ => None,
    }
}

impl Place {
    pub fn read(&self) -> Result<Script, BuildError> {
        let (Place::Alone(path) | Place::InFolder(path) | Place::Zip(path)) = self;
        let (name, bytes) = (name_of(path), fs::read(path).map_err(BuildError::at(path))?);
        let advice = if let Place::Zip(_) = self { ". To look inside, unpack it" } else { "" };
        let refuse = |cause| BuildError::no_source(path, format!("is no bot: {cause}{advice}"));
        if let Some(cause) = mistaken_file(&name, &bytes) {
            return Err(refuse(cause));
        }
        let project = Project::read(&name, &bytes).map_err(refuse)?;
        let Some(language) = ScriptLanguage::named(project.language()) else {
            let reason = "is a zip archive of a bot that must be compiled: unpack it";
            return Err(BuildError::no_source(path, reason));
        };
        let mut files = project.files().to_vec();
        if let Place::InFolder(main) = self {
            let folder = main.parent().filter(|folder| *folder != Path::new(""));
            add_imported(folder.unwrap_or(Path::new(".")), language, &mut files)?;
            let sizes = files.iter().map(|(path, bytes)| (&path[..], bytes.len()));
            Project::check_files(sizes).map_err(refuse)?;
        }
        Ok(Script::new(language, project.main(), files))
    }
}

/// It opens only what the bot names, so `bot.py` can lie in a home folder. It follows no link, so
/// a hand-in cannot borrow another's files.
fn add_imported(
    folder: &Path,
    language: ScriptLanguage,
    files: &mut Vec<File>,
) -> Result<(), BuildError> {
    let list = |inside: &str| -> Result<Vec<(String, bool)>, BuildError> {
        let entries = fs::read_dir(folder.join(inside)).map_err(BuildError::at(folder))?;
        let usable = entries.flatten().filter_map(|entry| {
            let (name, kind) = (entry.file_name().into_string().ok()?, entry.file_type().ok()?);
            let is_source = kind.is_file() && ScriptLanguage::of_file(&name) == Some(language);
            let is_wanted = !name.starts_with('.') && (is_source || kind.is_dir());
            is_wanted.then(|| (format!("{inside}{name}"), kind.is_dir()))
        });
        Ok(usable.collect())
    };
    let mut mentions = Mentions::default();
    mentions.add(&files[0].1);
    let mut waiting = list("")?;
    waiting.retain(|(path, _)| *path != files[0].0);
    while let Some(at) = waiting.iter().position(|(path, _)| mentions.include(path)) {
        match waiting.swap_remove(at) {
            (path, true) => waiting.extend(list(&format!("{path}/"))?),
            (path, false) => {
                let file = folder.join(&path);
                let bytes = fs::read(&file).map_err(BuildError::at(&file))?;
                mentions.add(&bytes);
                files.push((path, bytes));
            }
        }
    }
    Ok(())
}
