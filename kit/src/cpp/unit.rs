//! A bot's C or C++ files and the author's files that they include, as the compiler is given them.
//!
//! The copies are UTF-8 outside their literals, and start with a `#line` so that errors name the
//! originals. Under `using namespace std` the API's `vector` is ambiguous with the library's, and no
//! header can mend that, so there the copies call the API's by another name.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::tokens::{self, Kind, Token};
use super::{headers, text};
use crate::archive::File;
use crate::lines::COMPILED_IN;
use crate::{BuildError, source};

/// As long as `vector`, so that the compiler's columns and carets stay true.
pub(super) const RENAMED_VECTOR: &str = "ia_vec";

/// The name of the main file's copy.
const MAIN: &str = "bot.cpp";

/// Each is compiled under limits of its own, so a server bounds their number.
pub(super) const MOST_SOURCES: usize = 32;

pub(super) const NOT_TEXT: &str = "is not plain text: save the C++ source from a code editor";

/// Whether a bot may include the file at a canonical path.
pub(crate) type MayRead<'a> = &'a dyn Fn(&Path) -> bool;

struct Original {
    /// As the author would write it.
    path: PathBuf,
    canonical: PathBuf,
    saved: Vec<u8>,
    text: Vec<u8>,
}

pub(super) struct Unit {
    /// The main file comes first.
    originals: Vec<Original>,
    /// Which of them are compiled, and linked together. The main file comes first.
    sources: Vec<usize>,
    /// The folder that they must all be in, and that messages name them from.
    root: Option<PathBuf>,
}

impl Unit {
    /// With `with_neighbours`, the sources in the main file's folder are part of the bot.
    pub fn read(main: &Path, with_neighbours: bool) -> Result<Unit, BuildError> {
        Unit::read_only(main, with_neighbours, &|_| true)
    }

    /// Leaves out each included file whose canonical path is not one that it `may_read`.
    pub fn read_only(
        main: &Path,
        with_neighbours: bool,
        may_read: MayRead,
    ) -> Result<Unit, BuildError> {
        Unit::read_from(main, with_neighbours, None, may_read)
    }

    /// Reads no file outside `root`, a canonical path: those are left to the confined compiler.
    pub fn read_within(root: &Path, main: &str) -> Result<Unit, BuildError> {
        Unit::read_from(&root.join(main), true, Some(root), &|path| path.starts_with(root))
    }

    fn read_from(
        main: &Path,
        with_neighbours: bool,
        root: Option<&Path>,
        may_read: MayRead,
    ) -> Result<Unit, BuildError> {
        let root = root.map(Path::to_owned);
        let mut unit = Unit { originals: Vec::new(), sources: Vec::new(), root };
        let mut included = unit.add(main, may_read)?;
        let has_entry = unit.originals.iter().any(|original| defines(&original.text, b"IaMain"));
        // Beside a bot there may lie its older versions, and programs that test it.
        let is_program = |file: &Path| {
            let text = fs::read(file).ok().and_then(|saved| text::normalise(&saved));
            text.is_none_or(|text| {
                defines(&text, b"main") || has_entry && defines(&text, b"IaMain")
            })
        };
        let mut others = if with_neighbours { neighbours(main)? } else { Vec::new() };
        others.retain(|file| unit.index(file).is_none() && !is_program(file));
        for file in &others {
            included.extend(unit.add(file, may_read)?);
        }
        let included: HashSet<_> = included.iter().filter_map(|file| unit.index(file)).collect();
        let others = others.iter().filter_map(|file| unit.index(file));
        unit.sources = [0].into_iter().chain(others.filter(|it| !included.contains(it))).collect();
        if unit.sources.len() > MOST_SOURCES {
            let reason = format!("lies beside too many sources: a bot may have {MOST_SOURCES}");
            return Err(BuildError::no_source(main, reason));
        }
        Ok(unit)
    }

    /// Reads a file and what it includes, and returns the paths that were included.
    fn add(&mut self, file: &Path, may_read: MayRead) -> Result<Vec<PathBuf>, BuildError> {
        let is_inside = |path: &PathBuf| path.canonicalize().is_ok_and(|path| may_read(&path));
        let (mut waiting, mut included) = (vec![file.to_owned()], Vec::new());
        while let Some(path) = waiting.pop() {
            if self.index(&path).is_some() {
                continue;
            }
            let saved = fs::read(&path).map_err(BuildError::at(&path))?;
            let canonical = path.canonicalize().map_err(BuildError::at(&path))?;
            let text =
                text::normalise(&saved).ok_or_else(|| BuildError::no_source(&path, NOT_TEXT))?;
            let headers = tokens::split(&text).into_iter().filter(|t| t.kind == Kind::Header);
            let own = headers.filter_map(|header| own_file(&path, header.text)).filter(is_inside);
            let own: Vec<_> = own.collect();
            included.extend_from_slice(&own);
            waiting.extend(own);
            self.originals.push(Original { path, canonical, saved, text });
        }
        Ok(included)
    }

    /// Whether it is C, and not C++.
    pub fn is_c(&self) -> bool {
        is_c(&self.originals[0].path)
    }

    /// The main file, as messages name it.
    pub fn main(&self) -> &Path {
        self.shown(&self.originals[0].path)
    }

    /// The names of the copies to compile, the main file's first.
    pub fn sources(&self) -> Vec<String> {
        self.sources.iter().map(|&index| copy_name(index)).collect()
    }

    fn shown<'a>(&self, path: &'a Path) -> &'a Path {
        self.root.as_ref().and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path)
    }

    /// What backtraces call a file that DWARF names, if it is the author's. It is the same wherever
    /// the bot's folder lies, so that a source gives one module.
    pub fn own_name(&self, recorded: &Path) -> Option<String> {
        let is_it = |original: &&Original| {
            let shown = self.shown(&original.path).to_string_lossy().replace(char::is_control, "?");
            Path::new(COMPILED_IN).join(shown) == Path::new(COMPILED_IN).join(recorded)
        };
        Some(self.path_from_top(self.originals.iter().find(is_it)?))
    }

    /// From the deepest folder that holds all the originals.
    fn path_from_top(&self, original: &Original) -> String {
        let holds_all = |top: &&Path| self.originals.iter().all(|o| o.canonical.starts_with(top));
        let top = original.canonical.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
        let path = original.canonical.iter().skip(top.iter().count());
        path.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    fn index(&self, path: &Path) -> Option<usize> {
        let canonical = path.canonicalize().ok()?;
        self.originals.iter().position(|original| original.canonical == canonical)
    }

    /// Whether the copies are all that the result depends on, which `#include MACRO` undoes.
    pub fn is_whole(&self) -> bool {
        let mut tokens = self.originals.iter().flat_map(|original| tokens::split(&original.text));
        tokens.all(|token| token.kind != Kind::ComputedHeader)
    }

    /// The files to put in the compiler's folder.
    pub fn copies(&self) -> Vec<File> {
        let rename = self.originals.iter().any(|original| imports_std_vector(&original.text));
        let copied = |(name, text): File| {
            let copy = self.copy(Path::new(&name), &text, rename);
            (name, copy)
        };
        let mut files: Vec<_> = headers::of_sdk(self.is_c()).into_iter().map(copied).collect();
        files.extend(headers::stand_ins());
        for (index, original) in self.originals.iter().enumerate() {
            files.push((copy_name(index), self.copy(&original.path, &original.text, rename)));
        }
        files
    }

    fn copy(&self, path: &Path, text: &[u8], rename: bool) -> Vec<u8> {
        let quoted = self.shown(path).to_string_lossy().replace('\\', r"\\").replace('"', "\\\"");
        let quoted = quoted.replace(char::is_control, "?");
        let mut out = format!("#line 1 \"{quoted}\"\n").into_bytes();
        let tokens = tokens::split(text);
        let pairs = code(&tokens).zip(code(&tokens).skip(1));
        let templates = pairs.filter(|(_, next)| *next == b"<").map(|(name, _)| name).collect();
        for (at, token) in tokens.iter().enumerate() {
            let own = || self.index(&own_file(path, token.text)?);
            match token.kind {
                Kind::Literal => out.extend(token.text),
                Kind::Header if let Some(name) = api_name(token.text) => {
                    out.extend(format!("\"{name}\"").bytes());
                }
                Kind::Header if let Some(index) = own() => {
                    out.extend(format!("\"{}\"", copy_name(index)).bytes());
                }
                Kind::Code if rename && is_api_vector(&tokens, at, &templates) => {
                    out.extend(RENAMED_VECTOR.bytes());
                }
                _ => out.extend(text::decode(token.text).bytes()),
            }
        }
        out.push(b'\n');
        out
    }

    /// The originals as saved, with paths from the deepest folder that holds them all.
    pub fn into_files(self) -> Vec<File> {
        let file = |original: &Original| (self.path_from_top(original), original.saved.clone());
        self.originals.iter().map(file).collect()
    }
}

pub(crate) fn is_c(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("c"))
}

/// The other sources of the main file's language in its folder. No link is followed, so that a
/// hand-in cannot borrow another's files.
fn neighbours(main: &Path) -> Result<Vec<PathBuf>, BuildError> {
    let folder = main.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let entries = fs::read_dir(folder).map_err(BuildError::at(folder))?.flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let names = files.map(|entry| entry.file_name()).filter(|name| !source::is_hidden(name));
    let mut files: Vec<_> = names.map(|name| main.with_file_name(name)).collect();
    files.retain(|file| source::is_c_or_cpp(file) && is_c(file) == is_c(main));
    files.sort();
    Ok(files)
}

/// Whether a file holds the body of `IaMain`.
pub(crate) fn has_entry(file: &Path) -> bool {
    let text = fs::read(file).ok().and_then(|saved| text::normalise(&saved));
    text.is_some_and(|text| defines(&text, b"IaMain"))
}

fn defines(text: &[u8], function: &[u8]) -> bool {
    let tokens = tokens::split(text);
    let words: Vec<_> = code(&tokens).collect();
    let has_body = |rest: &[&[u8]]| {
        let close = rest.iter().take(24).position(|word| *word == b")");
        close.is_some_and(|close| rest.get(close + 1) == Some(&&b"{"[..]))
    };
    (0..words.len()).any(|at| words[at..].starts_with(&[function, b"("]) && has_body(&words[at..]))
}

fn copy_name(index: usize) -> String {
    if index == 0 { MAIN.to_owned() } else { format!("included-by-bot-{index}.h") }
}

fn header_path(header: &[u8]) -> String {
    text::decode(header).trim_matches(['"', '<', '>']).replace('\\', "/")
}

/// Any `ia_user.h` means this program's own: a copy beside the source may date from 2005. So do
/// the SDK's other headers.
fn api_name(header: &[u8]) -> Option<String> {
    let name = header_path(header).rsplit('/').next()?.to_ascii_lowercase();
    headers::is_sdk(&name).then_some(name)
}

fn own_file(includer: &Path, header: &[u8]) -> Option<PathBuf> {
    let path = includer.parent()?.join(header_path(header));
    (header.starts_with(b"\"") && api_name(header).is_none() && path.is_file()).then_some(path)
}

fn code<'a>(tokens: &[Token<'a>]) -> impl DoubleEndedIterator<Item = &'a [u8]> {
    tokens.iter().filter(|token| token.kind != Kind::Blank).map(|token| token.text)
}

fn imports_std_vector(text: &[u8]) -> bool {
    let tokens = tokens::split(text);
    let words: Vec<_> = code(&tokens).filter(|&word| word != b"::").collect();
    words.windows(3).any(|three| {
        matches!(three, [b"using", b"namespace", b"std"] | [b"using", b"std", b"vector"])
    })
}

/// The library's is always written `std::vector` or `vector<`.
fn is_api_vector(tokens: &[Token], at: usize, templates: &HashSet<&[u8]>) -> bool {
    if tokens[at].text != b"vector" || code(&tokens[at + 1..]).next() == Some(b"<") {
        return false;
    }
    match code(&tokens[..at]).rev().take(2).collect::<Vec<_>>()[..] {
        [b"::", b"std"] => false,
        // `#define vec vector` means whichever `vec` is used as.
        [alias, b"define"] => !templates.contains(alias),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn copied(text: &[u8]) -> Vec<u8> {
        let copy = Unit { originals: Vec::new(), sources: Vec::new(), root: None }.copy(
            Path::new("a"),
            text,
            true,
        );
        copy["#line 1 \"a\"\n".len()..copy.len() - 1].to_vec()
    }

    #[test]
    fn only_the_apis_vector_is_renamed() {
        for (text, expected) in [
            ("vector a; ::vector b;", "ia_vec a; ::ia_vec b;"),
            ("vector /**/ <vector> a;", "vector /**/ <ia_vec> a;"),
            ("std :: vector a{1}; my_vector b;", "std :: vector a{1}; my_vector b;"),
            ("# include <vector>\rvector a;", "# include <vector>\ria_vec a;"),
            ("'\"' vector \"\\\" vector\"", "'\"' ia_vec \"\\\" vector\""),
            ("R\"x()\" vector)x\" 1'0 vector", "R\"x()\" vector)x\" 1'0 ia_vec"),
            (
                "#define a vector\n#define b vector\na<b>",
                "#define a vector\n#define b ia_vec\na<b>",
            ),
            ("// l'axe vector\nvector", "// l'axe vector\nia_vec"),
        ] {
            assert_eq!(String::from_utf8(copied(text.as_bytes())).unwrap(), expected);
        }
    }

    #[test]
    fn literals_keep_their_bytes_and_names_become_utf8() {
        assert_eq!(copied(b"char \xe9t\xe9 = '\xe9';"), b"char \xc3\xa9t\xc3\xa9 = '\xe9';");
    }
}
