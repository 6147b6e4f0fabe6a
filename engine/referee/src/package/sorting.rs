//! Which of the files in a game's folder belong to its rules.

use std::collections::{BTreeMap, HashSet};

use stallmanite_cause::cause;
use stallmanite_languages::{File, Mentions, ScriptLanguage};

use super::files::missing;
use super::manifest;
use crate::Diagnostic;

pub const MODULE: &str = "game.wasm";

/// The file that the rules start in.
pub struct RulesFile {
    pub path: String,
    /// None for a module.
    pub language: Option<ScriptLanguage>,
}

/// Finds the rules, and adds to `files` those of the `others` that are theirs: `lib/`, the scripts
/// that they may import, and the data that they name. It returns the paths of the rest too.
pub fn take_rules(
    files: &mut BTreeMap<String, Vec<u8>>,
    others: BTreeMap<String, Vec<u8>>,
) -> Result<(RulesFile, Vec<String>), Diagnostic> {
    let rules = find(|path| files.contains_key(path) || others.contains_key(path))?;
    let others = Vec::from_iter(others.into_iter().map(script_as_utf8));
    let is_script = |path: &str| ScriptLanguage::of_file(path).is_some();
    let (mut kept, rest): (Vec<&File>, Vec<&File>) =
        others.iter().partition(|(path, _)| *path == rules.path || path.starts_with("lib/"));
    let (mut scripts, data): (Vec<&File>, Vec<&File>) =
        rest.into_iter().partition(|(path, _)| is_script(path));

    let mut mentions = Mentions::default();
    kept.iter().filter(|(path, _)| is_script(path)).for_each(|(_, source)| mentions.add(source));
    scripts.retain(|(path, _)| ScriptLanguage::of_file(path) == rules.language);
    kept.extend(mentions.follow(&mut scripts));

    let code = kept.iter().filter(|(path, _)| is_script(path) || is_compiled_source(path));
    let names = Names::among(code.map(|(_, source)| source).chain(files.get(manifest::FILE)));
    // A module's strings run into one another, so all that can be told is whether it opens files.
    let opens_any =
        files.get(MODULE).is_some_and(|it| it.windows(9).any(|word| word == b"path_open"));
    kept.extend(
        data.into_iter()
            .filter(|(path, _)| !is_compiled_source(path) && (opens_any || names.include(path))),
    );

    files.extend(kept.into_iter().cloned());
    let left_out =
        others.into_iter().map(|(path, _)| path).filter(|path| !files.contains_key(path));
    Ok((rules, left_out.collect()))
}

fn find(has: impl Fn(&str) -> bool) -> Result<RulesFile, Diagnostic> {
    let scripts = ScriptLanguage::all().map(|it| (format!("game.{}", it.extension()), Some(it)));
    let mut found = scripts.chain([(MODULE.to_owned(), None)]).filter(|(path, _)| has(path));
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
    let text = ScriptLanguage::of_file(&path).and_then(|_| stallmanite_text::decode(&bytes));
    let utf8 = text.map(|text| text.as_bytes().to_vec());
    (path, utf8.unwrap_or(bytes))
}

fn is_compiled_source(path: &str) -> bool {
    let extension = path.rsplit_once('.').unwrap_or_default().1;
    ["c", "cc", "cpp", "h", "hpp", "rs", "go", "zig"].contains(&extension)
}

/// What some code says of the files that it opens.
struct Names {
    mentions: Mentions,
    /// The extensions that it puts after a name of its own making, as in `*.lay` or `{name}.lay`.
    endings: HashSet<Vec<u8>>,
}

impl Names {
    fn among<'a>(texts: impl Iterator<Item = &'a Vec<u8>>) -> Names {
        let mut names = Names { mentions: Mentions::default(), endings: HashSet::new() };
        for text in texts {
            names.mentions.add(text);
            let parts = Vec::from_iter(text.split(|&byte| byte == b'.'));
            for pair in parts.windows(2) {
                if matches!(
                    pair[0],
                    [.., b'*' | b'}' | b'"' | b'\'' | b'`'] | [.., b'%', b's' | b'd']
                ) {
                    let ending = pair[1].iter().take_while(|byte| byte.is_ascii_alphanumeric());
                    names.endings.insert(ending.copied().collect());
                }
            }
        }
        names
    }

    /// A folder is taken whole, since the names in it are often worked out.
    fn include(&self, path: &str) -> bool {
        let (top, _) = path.split_once('/').unwrap_or((path, ""));
        let extension = top.rsplit_once('.').map(|(_, extension)| extension.as_bytes());
        self.mentions.spell(top) || extension.is_some_and(|it| self.endings.contains(it))
    }
}
