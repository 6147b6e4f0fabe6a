use std::fs;
use std::path::{Path, PathBuf};

use crate::{BuildError, archive, cargo, cpp};

/// A bot's source: a C++ file or a Cargo project.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    CppFile(PathBuf),
    CargoFolder(PathBuf),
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
    /// `NAME.zip`, or the name of a C++ file that includes none of its author's others.
    pub file_name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

impl Source {
    /// Whether a path is meant as a source, going by its name or its being a folder.
    pub fn is_meant_by(path: &Path) -> bool {
        path.is_dir() || is_cpp(path) || is_rust(path)
    }

    /// The source at a path: a C++ file, a folder with one, or a Cargo project or a file of it.
    pub fn find(path: &Path) -> Result<Source, BuildError> {
        let is_folder = fs::metadata(path).map_err(BuildError::at(path))?.is_dir();
        if is_folder {
            Source::in_folder(path)
        } else if is_cpp(path) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            Ok(Source { name, kind: Kind::CppFile(path.to_owned()) })
        } else if is_rust(path) {
            let whole = path.canonicalize().map_err(BuildError::at(path))?;
            let project = whole.ancestors().find(|folder| folder.join("Cargo.toml").is_file());
            let reason = "is in no Cargo project: `stallmanite new NAME --lang rust` makes one";
            Source::in_folder(project.ok_or_else(|| BuildError::no_source(path, reason))?)
        } else {
            Err(BuildError::no_source(path, "is neither a .cpp or .cc file nor a Cargo project"))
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
            let files: Vec<_> = entries.flatten().map(|e| e.path()).filter(|p| is_cpp(p)).collect();
            match (files.iter().find(|file| file.file_stem() == Some(name)), &files[..]) {
                (Some(file), _) | (None, [file]) => Kind::CppFile(file.clone()),
                (None, []) => {
                    return Err(BuildError::no_source(folder, "holds no Cargo.toml or .cpp file"));
                }
                (None, _) => {
                    let reason = "holds several C++ files: name the one with IaMain";
                    return Err(BuildError::no_source(folder, reason));
                }
            }
        };
        Ok(Source { name: name.to_string_lossy().into_owned(), kind })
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
            Kind::CppFile(file) => cpp::build(file, profile, cache),
            Kind::CargoFolder(folder) => cargo::build(folder, profile),
        }
    }

    /// The author's files, exactly as saved.
    pub fn hand_in(&self) -> Result<HandIn, BuildError> {
        let mut files = match &self.kind {
            Kind::CppFile(file) => cpp::files(file)?,
            Kind::CargoFolder(folder) => cargo::files(folder)?,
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

fn is_cpp(path: &Path) -> bool {
    has_extension(path, &["cpp", "cc", "cxx", "c++"])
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
