//! A package's files, and the zip whose SHA-256 names it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::{Cursor, Write};
use std::sync::Arc;

use stallmanite_cause::{Cause, cause};
use stallmanite_scripts::{Script, ScriptLanguage, with_files};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::download::{self, Origin, house_bot_of};
use super::manifest::{self, Manifest};
use crate::error::quoted;
use crate::sandbox::Library;
use crate::{Diagnostic, Digest};

pub use stallmanite_scripts::File;

const MODULE: &str = "game.wasm";
const FOLDERS: [&str; 3] = ["bots/", "images/", "starters/"];

/// The files of an organiser's game. It never changes, and cloning is cheap.
#[derive(Clone)]
pub struct Package(Arc<Contents>);

/// The file that the rules start in.
struct RulesFile {
    path: String,
    /// None for a module.
    language: Option<ScriptLanguage>,
}

struct Contents {
    manifest: Arc<Manifest>,
    files: BTreeMap<String, Vec<u8>>,
    rules: RulesFile,
    library: Library,
    sha256: Digest,
    public_sha256: Digest,
    /// Of a download, which has none of their files.
    withheld_bots: Vec<String>,
}

impl Package {
    /// The most bytes that its files may hold together. Past it, it is refused.
    pub const MAX_BYTES: usize = 24 << 20;
    /// The most files. Past it, it is refused.
    pub const MAX_FILES: usize = 2000;

    /// It keeps every file, and contestants can read all but the secret house bots. `kit` chooses
    /// which files of a folder to give it.
    pub fn new(files: impl IntoIterator<Item = File>) -> Result<Package, Diagnostic> {
        let mut files = BTreeMap::from_iter(files.into_iter().map(script_as_utf8));
        let manifest =
            files.get(manifest::FILE).ok_or_else(|| missing(Cause::verbatim(manifest::FILE)))?;
        let manifest = Manifest::parse(&text(manifest::FILE, manifest)?)?;
        let origin = files.remove(download::FILE);
        let origin = origin.map(|it| Origin::parse(&text(download::FILE, &it)?)).transpose()?;
        let rules = find_rules(&files)?;
        let library = Library::new(library(&files));
        Package::check_size(files.len(), files.values().map(Vec::len).sum())?;
        for (path, bytes) in &files {
            if path.starts_with("images/") && media_type(bytes).is_none() {
                let wanted = cause!(
                    "picture-kind",
                    "a picture must be a PNG, JPEG, GIF or WebP file. An SVG can hold \
                     scripts, so export it as a PNG"
                );
                return Err(Diagnostic::new(&quoted(path, 200), 0, wanted));
            }
            if is_rules_page(path) {
                text(path, bytes)?;
            }
        }
        let own = Digest::of(&zip(&manifest.name, &files));
        let public_sha256 = Digest::of(&zip(&manifest.name, public(&manifest, &files)));
        // A download that has been changed is a package of its own.
        let origin = origin.filter(|origin| origin.public == own && !origin.bots.is_empty());
        let (sha256, withheld_bots) = origin.map_or((own, Vec::new()), |it| (it.package, it.bots));
        let manifest = Arc::new(manifest);
        Ok(Package(Arc::new(Contents {
            manifest,
            files,
            rules,
            library,
            sha256,
            public_sha256,
            withheld_bots,
        })))
    }

    /// Refuses more files or bytes than a package may have.
    pub fn check_size(files: usize, bytes: usize) -> Result<(), Diagnostic> {
        let (most_files, most_mib) = (Package::MAX_FILES, Package::MAX_BYTES >> 20);
        let problem = if files > most_files {
            cause!(
                "package-files",
                "the package is too large: it may have {most_files} files",
                most_files
            )
        } else if bytes > Package::MAX_BYTES {
            cause!(
                "package-bytes",
                "the package is too large: its files may hold {most_mib} MiB together",
                most_mib
            )
        } else {
            return Ok(());
        };
        Err(Diagnostic::new("", 0, problem))
    }

    /// What `game.toml` says.
    pub fn manifest(&self) -> &Manifest {
        &self.0.manifest
    }

    pub(super) fn shared_manifest(&self) -> Arc<Manifest> {
        self.0.manifest.clone()
    }

    /// The SHA-256 of [its zip](Package::to_zip), however it was packed before. [A
    /// download](Package::to_public_zip) gives that of the package that it says it was made from.
    pub fn sha256(&self) -> Digest {
        self.0.sha256
    }

    /// The SHA-256 of its files without the secret house bots. A download cannot merely claim it.
    pub fn public_sha256(&self) -> Digest {
        self.0.public_sha256
    }

    /// Its files in one folder, always as the same bytes.
    pub fn to_zip(&self) -> Vec<u8> {
        if self.is_download() {
            self.to_public_zip()
        } else {
            zip(&self.0.manifest.name, &self.0.files)
        }
    }

    /// What contestants may download: its zip, with only the names of the house bots that are not
    /// [public](Manifest::is_public_bot). It plays, shows and proves the same games.
    pub fn to_public_zip(&self) -> Vec<u8> {
        let Contents { manifest, files, sha256, public_sha256, withheld_bots, .. } = &*self.0;
        let secret = files.keys().filter_map(|path| secret_bot_of(manifest, path));
        let bots: BTreeSet<_> = secret.map(String::from).chain(withheld_bots.clone()).collect();
        let origin =
            Origin { package: *sha256, public: *public_sha256, bots: Vec::from_iter(bots) };
        let (path, text) = (download::FILE.to_owned(), origin.to_text().into_bytes());
        let origin = (!origin.bots.is_empty()).then_some((&path, &text));
        zip(&manifest.name, public(manifest, files).chain(origin))
    }

    /// Whether it was read from [a download](Package::to_public_zip) that lacks some house bots.
    pub fn is_download(&self) -> bool {
        !self.0.withheld_bots.is_empty()
    }

    /// Whether it is a download that lacks the house bot of this name.
    pub fn withholds(&self, bot: &str) -> bool {
        self.0.withheld_bots.iter().any(|withheld| withheld == bot)
    }

    /// The files under a folder such as `bots/`, in order, with their paths from there.
    pub fn files_in<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        self.0
            .files
            .iter()
            .filter_map(move |(path, bytes)| Some((path.strip_prefix(folder)?, &bytes[..])))
    }

    /// The media type and bytes of a picture, by its path with or without `images/`.
    pub fn image(&self, path: &str) -> Option<(&'static str, &[u8])> {
        let path = path.trim_start_matches("./");
        let bytes = self
            .0
            .files
            .get(&format!("images/{}", path.strip_prefix("images/").unwrap_or(path)))?;
        Some((media_type(bytes)?, bytes))
    }

    /// The Markdown of its rules' page, in a language (`en` or `fr`) if it has that one.
    pub fn rules_page(&self, language: &str) -> Option<String> {
        let paths = [format!("rules.{language}.md"), "rules.md".into(), "rules.fr.md".into()];
        let bytes = paths.iter().find_map(|path| self.0.files.get(path))?;
        stallmanite_text::decode(bytes).map(String::from)
    }

    /// What its rules and its bots may read: the rules' source, `lib/`, and the data files.
    pub fn library(&self) -> impl Iterator<Item = (&str, &[u8])> {
        library(&self.0.files)
    }

    pub(crate) fn mounted_library(&self) -> Library {
        self.0.library.clone()
    }

    /// The rules, as a module.
    pub fn rules_module(&self) -> Vec<u8> {
        self.rules_module_under(crate::Versions::OF_PACKAGES.rules)
    }

    /// Another runtime could draw other chance, so each version of the packages' rules keeps one.
    pub(super) fn rules_module_under(&self, version: u32) -> Vec<u8> {
        let RulesFile { path, language } = &self.0.rules;
        let files = self.library().map(|(path, bytes)| (path.to_owned(), bytes.to_vec()));
        match language {
            Some(language) => {
                let script = Script::new(*language, path, files);
                script.on_runtime(version.min(2)).unwrap_or(script).to_module()
            }
            None if version == 1 => self.0.files[path].clone(),
            None => with_files(&self.0.files[path], files),
        }
    }

    /// The path of the file that the rules start in.
    pub fn rules_file(&self) -> &str {
        &self.0.rules.path
    }

    /// A fault in one of the rules' functions, at the line that defines it if that can be found.
    pub(super) fn fault_in(&self, function: &str, message: Cause) -> Diagnostic {
        let file = self.rules_file();
        let source = ScriptLanguage::of_file(file)
            .and_then(|_| stallmanite_text::decode(&self.0.files[file]));
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let defines = |line: &str| {
            let (name, _) = line
                .trim()
                .trim_start_matches("def ")
                .trim_start_matches("static ")
                .split_once('(')
                .unwrap_or_default();
            plain(name) == plain(function)
        };
        let line = source.and_then(|source| source.lines().position(defines));
        Diagnostic::new(file, line.map_or(0, |line| line as u32 + 1), message)
    }
}

impl fmt::Debug for Package {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Package({}@{:.12})", self.manifest().name, self.sha256())
    }
}

fn secret_bot_of<'a>(manifest: &Manifest, path: &'a str) -> Option<&'a str> {
    house_bot_of(path).filter(|name| !manifest.is_public_bot(name))
}

fn public<'a>(
    manifest: &Manifest,
    files: &'a BTreeMap<String, Vec<u8>>,
) -> impl Iterator<Item = (&'a String, &'a Vec<u8>)> {
    files.iter().filter(|(path, _)| secret_bot_of(manifest, path).is_none())
}

fn is_read_by_name(path: &str) -> bool {
    [manifest::FILE, download::FILE, MODULE].contains(&path)
        || is_rules_page(path)
        || FOLDERS.iter().any(|folder| path.starts_with(folder))
}

fn is_rules_page(path: &str) -> bool {
    ["rules.md", "rules.fr.md"].contains(&path)
}

fn library(files: &BTreeMap<String, Vec<u8>>) -> impl Iterator<Item = (&str, &[u8])> {
    let readable = files.iter().filter(|(path, _)| !is_read_by_name(path));
    readable.map(|(path, bytes)| (&path[..], &bytes[..]))
}

fn find_rules(files: &BTreeMap<String, Vec<u8>>) -> Result<RulesFile, Diagnostic> {
    let scripts = ScriptLanguage::all().map(|it| (format!("game.{}", it.extension()), Some(it)));
    let mut found =
        scripts.chain([(MODULE.to_owned(), None)]).filter(|(path, _)| files.contains_key(path));
    match (found.next(), found.next()) {
        (None, _) => Err(missing(cause!("rules-files", "game.py, game.js or game.wasm"))),
        (Some((path, language)), None) => Ok(RulesFile { path, language }),
        (Some((one, _)), Some((other, _))) => {
            let problem = cause!("rules-twice", "there is {one} too: keep one file of rules", one);
            Err(Diagnostic::new(&other, 0, problem))
        }
    }
}

fn script_as_utf8((path, bytes): File) -> File {
    let is_script = !is_read_by_name(&path) && ScriptLanguage::of_file(&path).is_some();
    let text = is_script.then(|| stallmanite_text::decode(&bytes)).flatten();
    let utf8 = text.map(|text| text.as_bytes().to_vec());
    (path, utf8.unwrap_or(bytes))
}

fn missing(file: Cause) -> Diagnostic {
    let problem = cause!(
        "package-lacks",
        "there is no {file}. `stallmanite game new NAME` starts a game",
        file
    );
    Diagnostic::new("", 0, problem)
}

fn text(path: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    let text = stallmanite_text::decode(bytes).map(String::from);
    text.ok_or_else(|| {
        Diagnostic::new(path, 0, cause!("package-not-text", "this is not a text file"))
    })
}

fn media_type(picture: &[u8]) -> Option<&'static str> {
    match picture {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}

/// Stored and undated, so that it depends on nothing but the files. A test pins its bytes.
fn zip<'a>(folder: &str, files: impl IntoIterator<Item = (&'a String, &'a Vec<u8>)>) -> Vec<u8> {
    let options = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix)
        .unix_permissions(0o644);
    let write = || -> zip::result::ZipResult<_> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in files {
            zip.start_file(format!("{folder}/{path}"), options)?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    write().expect("zipping distinct files in memory cannot fail")
}
