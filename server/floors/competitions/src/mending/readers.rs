//! Whether a script may have used a part of its game's library that a new version changes. It could
//! then play otherwise, even where the rules play its old actions back the same.

use std::collections::{BTreeMap, BTreeSet};

use stallmanite_kit::BotFiles;
use stallmanite_languages::{File, Mentions};

/// A package's library, by path.
pub(super) type Library<'a> = BTreeMap<&'a str, &'a [u8]>;

fn is_named(path: &str, by: &Mentions) -> bool {
    by.include(path) || path.rsplit('/').skip(1).any(|folder| by.spell(folder))
}

/// In doubt it says yes, which only costs a match that is played again.
pub(super) fn meets_a_change(sources: &[File], old: &Library, new: &Library) -> bool {
    let (mut imports, mut words) = (Mentions::default(), Mentions::default());
    let mut unread = Vec::from_iter(sources.iter().map(|(_, text)| &text[..]));
    let (mut code, data): (BTreeSet<&str>, _) =
        old.keys().chain(new.keys()).copied().partition(|path| BotFiles::is_source(path));
    let is_changed = |path: &str| old.get(path) != new.get(path);
    while !unread.is_empty() {
        for text in unread.drain(..) {
            words.add(text);
            // Nearly every bot has the word `game`, and few import the rules.
            let text = String::from_utf8_lossy(text);
            let lines = text.lines().filter(|it| it.contains("import") || it.contains("from"));
            let statements = lines.filter(|it| !it.trim_start().starts_with(['#', '/', '*', '"']));
            statements.for_each(|line| imports.add(line.as_bytes()));
        }
        for path in code.extract_if(.., |path| is_named(path, &imports)) {
            if is_changed(path) {
                return true;
            }
            unread.push(old[path]);
        }
    }
    data.into_iter().any(|path| is_changed(path) && is_named(path, &words))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_reaches_those_who_import_or_read_it_however_indirectly() {
        let old = [
            ("game.py", "import aid\nopen(f'maps/{name}.txt')"),
            ("lib/aid.py", "from geometry import (\n  far,\n)"),
            ("lib/geometry/far.py", ""),
            ("maps/small.txt", ""),
        ];
        let old = Library::from(old.map(|(path, text)| (path, text.as_bytes())));
        let bots = ["# from the game\ndef play(game): 0", "import aid", "from game import Game"];
        for (changed, reached) in [
            ("game.py", [false, false, true]),
            ("lib/geometry/far.py", [false, true, true]),
            ("maps/new.txt", [false, false, true]),
            ("lib/unused.py", [false; 3]),
        ] {
            let mut new = old.clone();
            new.insert(changed, b"changed");
            let meets = |bot: &str| meets_a_change(&[("bot.py".into(), bot.into())], &old, &new);
            assert_eq!(bots.map(meets), reached, "{changed}");
        }
    }
}
