use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use crate::script::{self, Place};
use crate::{BuildError, archive, cargo, cpp};

/// A bot's source: a script, C or C++ files, or a Cargo project.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    /// One file, whatever lies beside it.
    CppFile(PathBuf),
    /// The main file of a folder.
    CppFolder(PathBuf),
    CargoFolder(PathBuf),
    Script(Place),
}

/// What a build is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Profile {
    Contest,
    Debug,
}

/// A compiled bot.
#[derive(Debug)]
pub struct Built {
    /// The WebAssembly module.
    pub module: Vec<u8>,
    /// What the compiler had to say, which may hold control characters.
    pub warnings: String,
}

/// A bot's source as one file, for the organiser to read.
#[derive(Debug)]
pub struct HandIn {
    /// `NAME.zip`, or the name of a file that includes none of its author's others.
    pub file_name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

impl Source {
    /// Whether a path is meant as a source, going by its name or its being a folder.
    pub fn is_meant_by(path: &Path) -> bool {
        path.is_dir() || is_c_or_cpp(path) || is_rust(path) || is_script(path)
    }

    /// The source at a path: a script or a C++ file, a folder with one, a zip of a script's folder,
    /// or a Cargo project or a file of it.
    pub fn find(path: &Path) -> Result<Source, BuildError> {
        let is_folder = fs::metadata(path).map_err(BuildError::at(path))?.is_dir();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if is_folder {
            Source::in_folder(path)
        } else if is_script(path) {
            let place = match path.to_owned() {
                zip if has_extension(path, &["zip"]) => Place::Zip(zip),
                main if script::is_named_main(path) => Place::InFolder(main),
                file => Place::Alone(file),
            };
            Ok(Source { name, kind: Kind::Script(place) })
        } else if is_c_or_cpp(path) {
            Ok(Source { name, kind: Kind::CppFile(path.to_owned()) })
        } else if is_rust(path) {
            let whole = path.canonicalize().map_err(BuildError::at(path))?;
            let project = whole.ancestors().find(|folder| folder.join("Cargo.toml").is_file());
            let reason = "is in no Cargo project: `stallmanite new NAME --lang rust` makes one";
            Source::in_folder(project.ok_or_else(|| BuildError::no_source(path, reason))?)
        } else {
            Err(BuildError::no_source(
                path,
                "is no .py or .js script, and neither a .cpp or .cc file nor a Cargo project",
            ))
        }
    }

    fn in_folder(folder: &Path) -> Result<Source, BuildError> {
        // `.` and `..` have no name of their own.
        let whole = folder.canonicalize().map_err(BuildError::at(folder))?;
        let name = folder.file_name().or(whole.file_name()).unwrap_or_default();
        let kind = if folder.join("Cargo.toml").is_file() {
            Kind::CargoFolder(folder.to_owned())
        } else {
            let entries = fs::read_dir(folder).map_err(BuildError::at(folder))?;
            let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
            files.retain(|file| !file.file_name().is_some_and(is_hidden));
            files.sort();
            Source::main_of(folder, name, &files)?
        };
        Ok(Source { name: name.to_string_lossy().into_owned(), kind })
    }

    fn main_of(folder: &Path, name: &OsStr, files: &[PathBuf]) -> Result<Kind, BuildError> {
        let mut cpp: Vec<_> = files.iter().filter(|file| is_c_or_cpp(file)).collect();
        cpp.retain(|file| !cpp::is_c(file) || cpp::has_entry(file));
        cpp.sort_by_key(|file| cpp::is_c(file));
        let scripts: Vec<_> = files.iter().filter(|f| script::language_of(f).is_some()).collect();
        let named = |stem: &OsStr| scripts.iter().find(|file| file.file_stem() == Some(stem));
        let in_folder = |main: &PathBuf| Ok(Kind::Script(Place::InFolder(main.clone())));
        if let Some(&file) = cpp.iter().find(|file| file.file_stem() == Some(name)) {
            return Ok(Kind::CppFolder(file.clone()));
        }
        if let Some(main) = named("bot".as_ref()).or(named(name)) {
            return in_folder(main);
        }
        if cpp.iter().any(|file| cpp::has_entry(file)) {
            cpp.retain(|file| cpp::has_entry(file));
        }
        if let Some(&file) = cpp.iter().find(|file| file.file_stem() == Some("bot".as_ref())) {
            return Ok(Kind::CppFolder(file.clone()));
        }
        let reason = match (&cpp[..], script::main_among(&scripts)) {
            (&[file], _) => return Ok(Kind::CppFolder(file.clone())),
            ([_, ..], _) => "holds several C++ files: call the one with IaMain bot.cpp, or name it",
            ([], Some(main)) => return in_folder(main),
            ([], None) if !scripts.is_empty() => {
                "holds several scripts: call the one with play bot.py or bot.js"
            }
            ([], None) => match files.iter().find(|file| script::is_mistaken(file)) {
                Some(file) => return Ok(Kind::Script(Place::Alone(file.clone()))),
                None => "holds no Cargo.toml or .cpp file, and no .py or .js file",
            },
        };
        Err(BuildError::no_source(folder, reason))
    }

    /// Whether it is a script, which needs no compiler.
    pub fn is_script(&self) -> bool {
        matches!(self.kind, Kind::Script(_))
    }

    /// The same, but a script is its one file. What lies beside it may be someone else's.
    pub fn without_neighbours(self) -> Source {
        match self.kind {
            Kind::Script(Place::InFolder(file)) => {
                Source { kind: Kind::Script(Place::Alone(file)), ..self }
            }
            _ => self,
        }
    }

    /// The bot's name: the file's stem, or the folder's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Compiles what has changed since the last build.
    ///
    /// `cache` holds C++ results, and need not exist or be writable. Cargo keeps its own.
    pub fn build(&self, cache: Option<&Path>) -> Result<Built, BuildError> {
        self.build_for(Profile::Contest, cache)
    }

    /// Like [`Source::build`], but backtraces name every function, at a cost in fuel.
    pub fn build_for_debugging(&self, cache: Option<&Path>) -> Result<Built, BuildError> {
        self.build_for(Profile::Debug, cache)
    }

    fn build_for(&self, profile: Profile, cache: Option<&Path>) -> Result<Built, BuildError> {
        match &self.kind {
            Kind::CppFile(file) => cpp::build(file, false, profile, cache),
            Kind::CppFolder(main) => cpp::build(main, true, profile, cache),
            Kind::CargoFolder(folder) => cargo::build(folder, profile),
            Kind::Script(place) => {
                Ok(Built { module: place.read()?.to_module(), warnings: String::new() })
            }
        }
    }

    /// The author's files, exactly as saved.
    pub fn hand_in(&self) -> Result<HandIn, BuildError> {
        self.hand_in_of(&|_| true)
    }

    /// The same for a stranger's source, which gets only the `#include`s that it `may_read`, by their
    /// canonical paths.
    pub fn hand_in_of(&self, may_read: &dyn Fn(&Path) -> bool) -> Result<HandIn, BuildError> {
        let mut files = match &self.kind {
            Kind::CppFile(file) => cpp::files(file, false, may_read)?,
            Kind::CppFolder(main) => cpp::files(main, true, may_read)?,
            Kind::CargoFolder(folder) => cargo::files(folder)?,
            Kind::Script(place) => place.read()?.files().to_vec(),
        };
        let (file_name, bytes) = match files.len() {
            1 => files.remove(0),
            _ => (format!("{}.zip", self.name), archive::zip(&self.name, &files)),
        };
        Ok(HandIn { file_name, bytes })
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|e| own.eq_ignore_ascii_case(e)))
}

/// Such as the `._bot.py` that macOS leaves beside `bot.py`.
pub(crate) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn is_script(path: &Path) -> bool {
    script::language_of(path).is_some()
        || script::is_mistaken(path)
        || has_extension(path, &["zip"])
}

pub(crate) fn is_c_or_cpp(path: &Path) -> bool {
    has_extension(path, &["cpp", "cc", "cxx", "c++", "c"])
}

fn is_rust(path: &Path) -> bool {
    has_extension(path, &["rs"]) || path.ends_with("Cargo.toml")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn handed_in(files: &[(&str, &str)], source: &str) -> (String, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        let files: Vec<_> = files.iter().map(|&(path, text)| (path.into(), text.into())).collect();
        archive::write(folder.path(), &files).unwrap();
        let hand_in = Source::find(&folder.path().join(source)).unwrap().hand_in().unwrap();
        let mut zip = zip::ZipArchive::new(std::io::Cursor::new(hand_in.bytes)).unwrap();
        let unpacked = tempfile::tempdir().unwrap();
        zip.extract(unpacked.path()).unwrap();
        let paths = cargo::files(unpacked.path()).unwrap().into_iter().map(|(path, _)| path);
        let paths: Vec<_> = paths.collect();
        assert_eq!(paths.len(), zip.len());
        (hand_in.file_name, paths)
    }

    #[test]
    fn a_cpp_hand_in_holds_what_the_file_includes() {
        let files = [
            ("v2/a.cpp", "#include \"../b.h\"\n// #include \"unused.h\""),
            ("v2/unused.h", ""),
            ("b.h", "#include \"b.h\""),
        ];
        assert_eq!(
            handed_in(&files, "v2/a.cpp"),
            ("a.zip".into(), vec!["a/b.h".into(), "a/v2/a.cpp".into()])
        );
    }

    #[test]
    fn a_rust_hand_in_leaves_out_products_and_hidden_files() {
        let files = ["a/Cargo.toml", "a/src/lib.rs", "a/target/x", "a/.env", "a/a.wasm"];
        assert_eq!(
            handed_in(&files.map(|path| (path, "")), "a").1,
            ["a/Cargo.toml", "a/src/lib.rs"]
        );
    }
}
