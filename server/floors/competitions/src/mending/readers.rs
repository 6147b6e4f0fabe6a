//! Whether a bot may have used a part of its game's library that a new version changes. It could
//! then play otherwise, even where the rules play its old actions back the same.
//!
//! In doubt the answer is yes, which only costs a match that is played again.

use std::collections::{BTreeMap, BTreeSet};

use stallmanite_kit::BotFiles;
use stallmanite_scripts::{File, Mentions, Script, ScriptLanguage, split_files};

/// A package's library, by path.
pub(super) type Library<'a> = BTreeMap<&'a str, &'a [u8]>;

/// What a script needs in order to run code whose name it does not spell out.
const SIGNS_OF_ANY_IMPORT: [&str; 7] =
    ["importlib", "__import__", "import(", "exec(", "eval(", "pickle", "/game"];

pub(super) fn meets_a_change(module: &[u8], old: &Library, new: &Library) -> bool {
    let paths = BTreeSet::from_iter(old.keys().chain(new.keys()).copied());
    let changed = Vec::from_iter(paths.into_iter().filter(|path| old.get(path) != new.get(path)));
    // A path can come from anywhere, such as the view, so any bot that can open a file may have.
    let has_other_data = changed.iter().any(|path| !BotFiles::is_source(path));
    match Script::from_module(module) {
        Some(script) => {
            script.runtime().has_files() && (has_other_data || imports_any(&script, old, &changed))
        }
        None => {
            let (code, files) = split_files(module);
            has_other_data && files.is_some() && code.windows(9).any(|word| word == b"path_open")
        }
    }
}

fn imports_any(script: &Script, library: &Library, changed: &[&str]) -> bool {
    let is_own_language = |path: &str| ScriptLanguage::of_file(path) == Some(script.language());
    let sources = script.files().iter().filter(|(path, _)| is_own_language(path));
    let mut unread = Vec::from_iter(sources.map(|(_, text): &File| &text[..]));
    let all = library.keys().chain(changed).copied();
    let mut code = BTreeSet::from_iter(all.filter(|path| is_own_language(path)));
    let (mut imports, mut may_import_any) = (Mentions::default(), false);
    while !unread.is_empty() {
        for text in unread.drain(..).map(String::from_utf8_lossy) {
            may_import_any |= SIGNS_OF_ANY_IMPORT.iter().any(|sign| text.contains(sign));
            // Nearly every bot has the word `game`, and few import the rules.
            stallmanite_kit::imports(&text).for_each(|line| imports.add(line.as_bytes()));
        }
        let is_named = |path: &&str| {
            may_import_any
                || imports.include(path)
                || path.rsplit('/').skip(1).any(|it| imports.spell(it))
        };
        for path in code.extract_if(.., is_named) {
            if changed.contains(&path) {
                return true;
            }
            unread.push(library[path]);
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use stallmanite_scripts::with_files;

    use super::*;

    #[test]
    fn a_change_reaches_all_who_could_import_or_read_it() {
        let old = [
            ("game.py", "import aid\nopen(f'maps/{name}.txt')"),
            ("lib/aid.py", "from geometry import (\n  far,\n)"),
            ("lib/geometry/far.py", ""),
            ("maps/small.txt", ""),
        ];
        let old = Library::from(old.map(|(path, text)| (path, text.as_bytes())));
        let python = ScriptLanguage::named("python").unwrap();
        let script = |code: &str| Script::new(python, "bot.py", [("bot.py".into(), code.into())]);
        let compiled =
            |name: &str| with_files(&[b"\0asm\x01\0\0\0\0\x0a\x09", name.as_bytes()].concat(), []);
        let bots = [
            script("# from the game\ndef play(game): 0").to_module(),
            script("import json, \\\n    aid").to_module(),
            script("import aid").to_module(),
            script("from game import Game").to_module(),
            script("__import__('a' + 'id')").to_module(),
            script("import aid").as_released()[0].to_module(),
            compiled("path_open"),
            compiled("fuel_left"),
        ];
        for (changed, reached) in [
            ("game.py", "...xx..."),
            ("lib/geometry/far.py", ".xxxx..."),
            ("maps/new.txt", "xxxxx.x."),
            ("lib/unused.py", "....x..."),
            ("lib/aid.h", "........"),
        ] {
            let mut new = old.clone();
            new.insert(changed, b"changed");
            let mark = |bot: &Vec<u8>| if meets_a_change(bot, &old, &new) { 'x' } else { '.' };
            assert_eq!(String::from_iter(bots.iter().map(mark)), reached, "{changed}");
        }
    }
}
