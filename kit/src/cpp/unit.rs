//! A bot's C or C++ files and the author's files that they include, as the compiler is given them.
//!
//! The copies start with a `#line`, so that errors name the originals. Under `using namespace std`
//! the API's `vector` is ambiguous with the library's, and no header can mend that, so there the
//! copies call the API's by another name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use stallmanite_cause::{Cause, cause};

use super::tokens::{self, Kind, Token};
use super::{headers, text};
use crate::BotFiles;
use crate::Language;
use crate::archive::File;
use crate::files::library::WithLibrary;
use crate::files::paths;
use crate::lines::COMPILED_IN;

/// As long as `vector`, so that the compiler's columns and carets stay true.
pub(super) const RENAMED_VECTOR: &str = "ia_vec";

/// The name of the main file's copy.
const MAIN: &str = "bot.cpp";

/// Each is compiled under limits of its own, so a server bounds their number.
const MOST_SOURCES: usize = 32;

struct Original<'a> {
    /// Among the bot's files.
    path: &'a str,
    /// As the author would write it, for messages.
    shown: PathBuf,
    text: String,
}

pub(super) struct Unit<'a> {
    bot: &'a BotFiles,
    /// The main file comes first.
    originals: Vec<Original<'a>>,
    /// Which of them are compiled, and linked together. The main file comes first.
    sources: Vec<usize>,
}

impl<'a> Unit<'a> {
    /// The main file, which messages call `shown`, with the other sources of its folder.
    pub fn of(with_library: &'a WithLibrary, shown: &Path) -> Result<Unit<'a>, Cause> {
        let bot = &*with_library.files;
        let mut unit = Unit { bot, originals: Vec::new(), sources: Vec::new() };
        let mut included = unit.add(bot.main(), shown.to_owned());
        let has_entry = unit.originals.iter().any(|original| has_entry(&original.text));
        // A library may have a file in C for both languages, or one in each.
        let has_twin = |path: &str| {
            let is_twin = |other: &String| paths::stem(other) == paths::stem(path);
            let mut own = with_library.borrowed.iter();
            own.any(|other| Language::of_file(other) == Some(bot.language()) && is_twin(other))
        };
        let is_part = |&(path, text): &(&str, &str)| {
            let is_borrowed = with_library.borrowed.iter().any(|it| it == path);
            // Beside a bot there may lie its older versions, and programs that test it.
            paths::folder(path) == paths::folder(bot.main())
                && Language::of_file(path)
                    .is_some_and(|it| it == bot.language() || is_borrowed && !has_twin(path))
                && unit.index(path).is_none()
                && !defines(text, b"main")
                && !(has_entry && defines(text, b"IaMain"))
        };
        let others = Vec::from_iter(bot.sources().filter(is_part).map(|(path, _)| path));
        for &path in &others {
            included.extend(unit.add(path, shown.with_file_name(paths::name(path))));
        }
        let others = others.into_iter().filter(|path| !included.contains(path));
        unit.sources = [0].into_iter().chain(others.filter_map(|it| unit.index(it))).collect();
        if unit.sources.len() > MOST_SOURCES {
            return Err(cause!(
                "source-many-compiled",
                "a bot may have at most {most} .cpp or .c files",
                most = MOST_SOURCES
            ));
        }
        Ok(unit)
    }

    /// Takes in a file and what it includes, and returns the paths that were included.
    fn add(&mut self, path: &'a str, shown: PathBuf) -> HashSet<&'a str> {
        let (mut waiting, mut included) = (vec![(path, shown)], HashSet::new());
        while let Some((path, shown)) = waiting.pop() {
            let saved = self.bot.file(path).filter(|_| self.index(path).is_none());
            let Some(text) = saved.and_then(text::as_utf8) else { continue };
            let main = self.originals.first().map_or(&shown, |main| &main.shown);
            for header in own_includes(&text) {
                let Some(found) = self.resolve(path, &header) else { continue };
                included.insert(found);
                waiting.push(match found == paths::join(paths::folder(path), &header) {
                    true => (found, shown.with_file_name(&header)),
                    false => (found, main.with_file_name(self.bot.beside_main(found))),
                });
            }
            self.originals.push(Original { path, shown, text });
        }
        included
    }

    /// The file that an `#include` means. A package's `lib/` lies beside the main file.
    fn resolve(&self, includer: &str, header: &str) -> Option<&'a str> {
        let (here, home) = (paths::folder(includer), paths::folder(self.bot.main()));
        let in_library = header.trim_start_matches("../").trim_start_matches("lib/");
        let places = [(here, header), (home, header), (home, in_library)];
        let files = self.bot.files();
        places.into_iter().filter(|_| !header.starts_with('/')).find_map(|(folder, header)| {
            let wanted = paths::join(folder, header);
            Some(&*files[files.binary_search_by(|(path, _)| path.cmp(&wanted)).ok()?].0)
        })
    }

    /// Whether it is C, and not C++.
    pub fn is_c(&self) -> bool {
        self.bot.language() == Language::C
    }

    /// The main file, as messages name it.
    pub fn main(&self) -> &Path {
        &self.originals[0].shown
    }

    /// The names of the copies to compile, the main file's first, and whether each is C.
    pub fn sources(&self) -> Vec<(String, bool)> {
        let is_c =
            |index: usize| Language::of_file(self.originals[index].path) == Some(Language::C);
        self.sources.iter().map(|&index| (copy_name(index), is_c(index))).collect()
    }

    /// What the module carries: the data that is not compiled in. The main file's folder is where
    /// the bot opens files, and what lies outside it keeps its path from the top.
    pub fn data(&self) -> Vec<File> {
        let is_opened = |path: &str| {
            let quoted = format!("{}\"", paths::name(path));
            let has_it = |token: &Token| {
                token.kind == Kind::Literal && token.text.ends_with(quoted.as_bytes())
            };
            self.originals.iter().any(|it| tokens::split(it.text.as_bytes()).iter().any(has_it))
        };
        let data =
            self.bot.data().filter(|(path, _)| self.index(path).is_none() || is_opened(path));
        let mut data = Vec::from_iter(data);
        // Of two that come to have one path, the later is kept.
        data.sort_by_key(|(path, _)| self.bot.beside_main(path) != *path);
        let inside =
            |(path, bytes): (&str, &[u8])| (self.bot.beside_main(path).into(), bytes.into());
        data.into_iter().map(inside).collect()
    }

    /// What backtraces call a file that DWARF names, if it is the author's: its path from the
    /// deepest folder that holds them all. So a source gives one module, wherever it lies.
    pub fn own_name(&self, recorded: &Path) -> Option<String> {
        let is_it = |original: &&Original| {
            let shown = original.shown.to_string_lossy().replace(char::is_control, "?");
            Path::new(COMPILED_IN).join(shown) == Path::new(COMPILED_IN).join(recorded)
        };
        let path = self.originals.iter().find(is_it)?.path;
        let holds_all = |top: &&str| self.originals.iter().all(|it| it.path.starts_with(top));
        let top = paths::folders_of(path).take_while(holds_all).last().unwrap_or_default();
        Some(path[top.len()..].to_owned())
    }

    fn index(&self, path: &str) -> Option<usize> {
        self.originals.iter().position(|original| original.path == path)
    }

    /// Whether the copies are all that the result depends on, which `#include MACRO` undoes, and so
    /// does a path from the root of the disk.
    pub fn is_whole(&self) -> bool {
        let mut tokens = self.originals.iter().flat_map(|it| tokens::split(it.text.as_bytes()));
        !tokens.any(|token| {
            token.kind == Kind::ComputedHeader
                || token.kind == Kind::Header && header_path(token.text).starts_with('/')
        })
    }

    /// The files to put in the compiler's folder.
    pub fn copies(&self) -> Vec<File> {
        let rename = self.originals.iter().any(|it| imports_std_vector(it.text.as_bytes()));
        let copied = |(name, text): File| {
            let copy = copy(Path::new(&name), &text, rename, |_| None);
            (name, copy)
        };
        let mut files: Vec<_> = headers::of_sdk(self.is_c()).into_iter().map(copied).collect();
        files.extend(headers::stand_ins());
        for (index, Original { path, shown, text }) in self.originals.iter().enumerate() {
            let own = |header: &[u8]| self.index(self.resolve(path, &own_path(header)?)?);
            files.push((copy_name(index), copy(shown, text.as_bytes(), rename, own)));
        }
        files
    }
}

/// `own` gives the place among the originals of the file that an `#include` means.
fn copy(shown: &Path, text: &[u8], rename: bool, own: impl Fn(&[u8]) -> Option<usize>) -> Vec<u8> {
    let quoted = shown.to_string_lossy().replace('\\', r"\\").replace('"', "\\\"");
    let quoted = quoted.replace(char::is_control, "?");
    let mut out = format!("#line 1 \"{quoted}\"\n").into_bytes();
    let tokens = tokens::split(text);
    let pairs = code(&tokens).zip(code(&tokens).skip(1));
    let templates = pairs.filter(|(_, next)| *next == b"<").map(|(name, _)| name).collect();
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Header if let Some(name) = api_name(token.text) => {
                out.extend(format!("\"{name}\"").bytes());
            }
            Kind::Header if let Some(index) = own(token.text) => {
                out.extend(format!("\"{}\"", copy_name(index)).bytes());
            }
            Kind::Code if rename && is_api_vector(&tokens, at, &templates) => {
                out.extend(RENAMED_VECTOR.bytes());
            }
            _ => out.extend(token.text),
        }
    }
    out.push(b'\n');
    out
}

/// Whether a source holds the body of `IaMain`.
pub(crate) fn has_entry(text: &str) -> bool {
    text.contains("IaMain") && defines(text, b"IaMain")
}

/// The paths that a source includes, but for the SDK's headers and those between `<` and `>`.
pub(crate) fn own_includes(text: &str) -> impl Iterator<Item = String> {
    let headers = tokens::split(text.as_bytes()).into_iter().filter(|it| it.kind == Kind::Header);
    headers.filter_map(|header| own_path(header.text))
}

fn defines(text: &str, function: &[u8]) -> bool {
    let tokens = tokens::split(text.as_bytes());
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

fn own_path(header: &[u8]) -> Option<String> {
    (header.starts_with(b"\"") && api_name(header).is_none()).then(|| header_path(header))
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
        let copy = copy(Path::new("a"), text, true, |_| None);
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
}
