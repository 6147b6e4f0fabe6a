//! A bot's source on its author's machine, and building it there.

use crate::Language;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use stallmanite_cause::Cause;
use stallmanite_referee::Package;
use stallmanite_scripts::{Script, mistaken_file, split_files, with_files};

use crate::files::{Place, Reach};
use crate::{BotFiles, BuildError, archive, cargo, cpp};

/// A zip may hold much that is no part of its bot.
const MOST_ZIP_BYTES: u64 = 1 << 30;

/// Where a bot's source is: a file, a folder or a zip.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    /// As it was typed.
    path: PathBuf,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    Files(Place),
    /// Cargo finds the files in this folder by itself.
    Cargo(PathBuf),
    Zip,
}

/// What a build is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// For playing, as a server builds it.
    Contest,
    /// Backtraces name every function, at a cost in fuel.
    Debug,
}

/// A bot that was built on its author's machine.
#[derive(Debug)]
pub struct Compiled {
    /// The WebAssembly module.
    pub module: Vec<u8>,
    /// The warnings, as compilers print them. They may hold control characters.
    pub output: String,
}

impl Source {
    /// Whether a path is meant as a source, going by its name or its being a folder.
    pub fn is_meant_by(path: &Path) -> bool {
        let name = name_of(path);
        path.is_dir()
            || name == "Cargo.toml"
            || BotFiles::is_meant_by(&name, &[])
            || mistaken_file(&name, &[]).is_some()
    }

    /// The source at a path: a script or a C++ file, a folder with a bot, a zip of that, or a file
    /// of a Cargo project.
    pub fn find(path: &Path) -> Result<Source, BuildError> {
        if fs::metadata(path).map_err(BuildError::at(path))?.is_dir() {
            return Source::in_folder(path);
        }
        let file = name_of(path);
        if let Some(cause) = mistaken_file(&file, &[]) {
            return Err(no_bot(path)(cause));
        }
        let kind = match Language::of_file(&file)
            .or((file == "Cargo.toml").then_some(Language::Rust))
        {
            Some(Language::Rust) => {
                let whole = path.canonicalize().map_err(BuildError::at(path))?;
                let project = whole.ancestors().find(|folder| folder.join("Cargo.toml").is_file());
                return Source::in_folder(project.ok_or_else(|| no_cargo(path))?);
            }
            Some(_) => Kind::Files(Place::of_file(path)),
            None if BotFiles::is_meant_by(&file, &[]) => Kind::Zip,
            None => {
                let reason =
                    "is no .py or .js script, and neither a .cpp or .cc file nor a Cargo project";
                return Err(BuildError::no_source(path, reason));
            }
        };
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Source { name, path: path.to_owned(), kind })
    }

    fn in_folder(folder: &Path) -> Result<Source, BuildError> {
        // `.` and `..` have no name of their own.
        let whole = folder.canonicalize().map_err(BuildError::at(folder))?;
        let name = name_of(if folder.file_name().is_some() { folder } else { &whole });
        let kind = match folder.join("Cargo.toml").is_file() {
            true => Kind::Cargo(folder.to_owned()),
            false => match Place::in_folder(folder, &name).map_err(no_bot(folder))? {
                place if place.language() != Language::Rust => Kind::Files(place),
                place if place.folder.join("Cargo.toml").is_file() => Kind::Cargo(place.folder),
                _ => return Err(no_cargo(folder)),
            },
        };
        Ok(Source { name, path: folder.to_owned(), kind })
    }

    /// Whether it needs no compiler. A zip is taken for a script until it is opened.
    pub fn is_script(&self) -> bool {
        match &self.kind {
            Kind::Files(place) => place.language().is_script(),
            Kind::Cargo(_) => false,
            Kind::Zip => true,
        }
    }

    /// Whether it is a folder with a module that another language's compiler made.
    pub fn is_ready_module(&self) -> bool {
        matches!(&self.kind, Kind::Files(place) if place.language() == Language::Wasm)
    }

    /// The same, but a file takes nothing that lies beside it, which may be someone else's. It
    /// keeps what it includes.
    pub fn without_neighbours(mut self) -> Source {
        if let (Kind::Files(place), true) = (&mut self.kind, self.path.is_file()) {
            place.reach = Reach::Alone;
        }
        self
    }

    /// Whether it takes all that its folder holds, and not only what it names.
    pub fn is_whole_folder(&self) -> bool {
        !matches!(
            &self.kind,
            Kind::Files(Place { reach: Reach::Mentioned | Reach::Named | Reach::Alone, .. })
        )
    }

    /// Whether it is a folder, or a script that is called `bot` or after its folder.
    pub fn stands_for_its_folder(&self) -> bool {
        !matches!(&self.kind, Kind::Files(Place { reach: Reach::Named | Reach::Alone, .. }))
    }

    /// The bot's name: the file's stem, or the folder's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file in which the bot starts, or the zip or the project that holds it.
    pub fn main_file(&self) -> PathBuf {
        match &self.kind {
            Kind::Files(place) => place.folder.join(&place.main),
            Kind::Cargo(_) | Kind::Zip => self.path.clone(),
        }
    }

    /// Reads the bot's files.
    pub fn files(&self) -> Result<BotFiles, BuildError> {
        self.files_within(&|_| true)
    }

    /// The same for a stranger's source, which gets only what it `may_read` of the files that it
    /// includes or names, by their canonical paths.
    pub fn files_within(&self, may_read: &dyn Fn(&Path) -> bool) -> Result<BotFiles, BuildError> {
        let files = match &self.kind {
            Kind::Files(place) => place.read(may_read),
            Kind::Cargo(folder) => {
                Place::in_folder(folder, &self.name).and_then(|place| place.read(may_read))
            }
            Kind::Zip => {
                let mut zip = Vec::new();
                let read = |file: fs::File| file.take(MOST_ZIP_BYTES).read_to_end(&mut zip);
                fs::File::open(&self.path).and_then(read).map_err(BuildError::at(&self.path))?;
                BotFiles::read(&name_of(&self.path), &zip)
            }
        };
        files.map_err(no_bot(&self.path))
    }

    /// Compiles what has changed since the last build, with a package's library if it uses that.
    ///
    /// `cache` holds C++ results, and need not exist or be writable. Cargo keeps its own.
    pub fn build(
        &self,
        profile: Profile,
        package: Option<&Package>,
        cache: Option<&Path>,
    ) -> Result<Compiled, BuildError> {
        if let Kind::Cargo(folder) = &self.kind {
            // A project may be more than a server could take, and still build here.
            return cargo::build(folder, self.files().ok().as_ref(), package, profile);
        }
        let bot = self.files()?;
        let module = match (&self.kind, bot.to_script()) {
            (_, Some(script)) => script.to_module(),
            (Kind::Files(place), _) if bot.language().is_c_family() => {
                let main = place.folder.join(&place.main);
                return cpp::build(&bot.with_library(package), &main, profile, cache);
            }
            (Kind::Zip, _) if bot.language().is_c_family() => {
                let main = self.path.join(bot.main());
                return cpp::build(&bot.with_library(package), &main, profile, cache);
            }
            (Kind::Files(_), _) => {
                let module = bot.file(bot.main()).unwrap_or_default();
                match bot.data().next().is_some() && Script::from_module(module).is_none() {
                    true => {
                        let carried = split_files(module).1.unwrap_or_default();
                        with_files(
                            module,
                            carried.into_iter().chain(bot.data().map(archive::owned)),
                        )
                    }
                    false => module.to_vec(),
                }
            }
            _ => {
                let reason = "is a zip of a Rust project: unpack it, so that Cargo can build it";
                return Err(BuildError::no_source(&self.path, reason));
            }
        };
        Ok(Compiled { module, output: String::new() })
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn no_bot(path: &Path) -> impl FnOnce(Cause) -> BuildError {
    move |cause| BuildError::NoBot { path: path.to_owned(), cause }
}

fn no_cargo(path: &Path) -> BuildError {
    BuildError::no_source(
        path,
        "is in no Cargo project: `stallmanite new NAME --lang rust` makes one",
    )
}
