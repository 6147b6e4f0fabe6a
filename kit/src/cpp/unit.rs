//! A C++ file and the author's files that it includes, as the compiler is given them.
//!
//! The copies are UTF-8 outside their literals, and start with a `#line` so that errors name the
//! originals. Under `using namespace std` the API's `vector` is ambiguous with the library's, and no
//! header can mend that, so there the copies call the API's by another name.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::text;
use super::tokens::{self, Kind, Token};
use crate::BuildError;
use crate::archive::File;

pub(crate) const HEADER: &str = include_str!("../../../bot-sdk/include/ia_user.h");

/// As long as `vector`, so that the compiler's columns and carets stay true.
pub(super) const RENAMED_VECTOR: &str = "ia_vec";

/// The name of the main file's copy.
pub(super) const MAIN: &str = "bot.cpp";

/// The name and text of the file that is read before the main one.
pub(super) const PRELUDE: (&str, &str) = ("before-bot.h", include_str!("prelude.h"));

/// Headers that g++ has, or had in 2005, and clang's library lacks.
const STAND_INS: [(&str, &str); 3] = [
    ("iostream.h", "#include <iostream>\nusing std::cerr;\nusing std::cout;\nusing std::endl;\n"),
    ("iomanip.h", "#include <iomanip>\nusing std::setprecision;\nusing std::setw;\n"),
    ("bits/stdc++.h", include_str!("stdc++.h")),
];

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
    /// The folder that they must all be in, and that messages name them from.
    root: Option<PathBuf>,
}

impl Unit {
    pub fn read(main: &Path) -> Result<Unit, BuildError> {
        Unit::read_from(main, None)
    }

    /// Reads no file outside `root`, a canonical path: those are left to the confined compiler.
    pub fn read_within(root: &Path, main: &str) -> Result<Unit, BuildError> {
        Unit::read_from(&root.join(main), Some(root))
    }

    fn read_from(main: &Path, root: Option<&Path>) -> Result<Unit, BuildError> {
        let mut unit = Unit { originals: Vec::new(), root: root.map(Path::to_owned) };
        let is_inside = |path: &PathBuf| {
            root.is_none_or(|root| path.canonicalize().is_ok_and(|path| path.starts_with(root)))
        };
        let mut waiting = vec![main.to_owned()];
        while let Some(path) = waiting.pop() {
            if unit.index(&path).is_some() {
                continue;
            }
            let saved = fs::read(&path).map_err(BuildError::at(&path))?;
            let canonical = path.canonicalize().map_err(BuildError::at(&path))?;
            let reason = "is not plain text: save the C++ source from a code editor";
            let text =
                text::normalise(&saved).ok_or_else(|| BuildError::no_source(&path, reason))?;
            let headers = tokens::split(&text).into_iter().filter(|t| t.kind == Kind::Header);
            waiting.extend(
                headers.filter_map(|header| own_file(&path, header.text)).filter(is_inside),
            );
            unit.originals.push(Original { path, canonical, saved, text });
        }
        Ok(unit)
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
        let header = self.copy(Path::new("ia_user.h"), HEADER.as_bytes(), rename);
        let mut files =
            vec![("ia_user.h".to_owned(), header), (PRELUDE.0.to_owned(), PRELUDE.1.into())];
        files.extend(STAND_INS.map(|(name, text)| (name.to_owned(), text.into())));
        for (index, original) in self.originals.iter().enumerate() {
            files.push((copy_name(index), self.copy(&original.path, &original.text, rename)));
        }
        files
    }

    fn copy(&self, path: &Path, text: &[u8], rename: bool) -> Vec<u8> {
        let shown = self.root.as_ref().and_then(|root| path.strip_prefix(root).ok());
        let quoted =
            shown.unwrap_or(path).to_string_lossy().replace('\\', r"\\").replace('"', "\\\"");
        let quoted = quoted.replace(char::is_control, "?");
        let mut out = format!("#line 1 \"{quoted}\"\n").into_bytes();
        let tokens = tokens::split(text);
        let pairs = code(&tokens).zip(code(&tokens).skip(1));
        let templates = pairs.filter(|(_, next)| *next == b"<").map(|(name, _)| name).collect();
        for (at, token) in tokens.iter().enumerate() {
            let own = || self.index(&own_file(path, token.text)?);
            match token.kind {
                Kind::Literal => out.extend(token.text),
                Kind::Header if is_api(token.text) => out.extend(b"\"ia_user.h\""),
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
        let main = self.originals[0].canonical.clone();
        let holds_all = |top: &&Path| self.originals.iter().all(|o| o.canonical.starts_with(top));
        let top = main.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
        let file = |original: Original| {
            let path = original.canonical.iter().skip(top.iter().count());
            let parts: Vec<_> = path.map(|part| part.to_string_lossy()).collect();
            (parts.join("/"), original.saved)
        };
        self.originals.into_iter().map(file).collect()
    }
}

fn copy_name(index: usize) -> String {
    if index == 0 { MAIN.to_owned() } else { format!("included-by-bot-{index}.h") }
}

fn header_path(header: &[u8]) -> String {
    text::decode(header).trim_matches(['"', '<', '>']).replace('\\', "/")
}

/// Any `ia_user.h` means this program's own: a copy beside the source may date from 2005.
fn is_api(header: &[u8]) -> bool {
    header_path(header).rsplit('/').next().is_some_and(|f| f.eq_ignore_ascii_case("ia_user.h"))
}

fn own_file(includer: &Path, header: &[u8]) -> Option<PathBuf> {
    let path = includer.parent()?.join(header_path(header));
    (header.starts_with(b"\"") && !is_api(header) && path.is_file()).then_some(path)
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
        let copy = Unit { originals: Vec::new(), root: None }.copy(Path::new("a"), text, true);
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
