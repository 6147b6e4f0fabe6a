//! Which of the files beside a game's rules belong to them.
//!
//! Contestants can read a package, and a teacher's folder also holds solutions and marks. So a file
//! gets in only if the code imports it or names it in quotes.

use std::collections::HashSet;

use stallmanite_scripts::{Mentions, ScriptLanguage};

use crate::archive::File;
use crate::files::kinds::is_source;
use crate::files::names::Names;
use crate::files::paths::{extension, folders_of, name};
use crate::files::sorting::imports;

const MODULE: &str = "game.wasm";

/// What the rules, the library and the manifest say of other files.
#[derive(Default)]
struct Said {
    imported: Mentions,
    names: Names,
    text: String,
}

/// Parts the files that belong to the package from the others. `is_own` tells those that always do.
pub(super) fn part(files: Vec<File>, is_own: impl Fn(&str) -> bool) -> (Vec<File>, Vec<File>) {
    let is_rules =
        |path: &str| ScriptLanguage::all().any(|it| path == format!("game.{}", it.extension()));
    let (mut kept, mut rest): (Vec<File>, Vec<File>) = files
        .into_iter()
        .partition(|(path, _)| is_own(path) || is_rules(path) || path.starts_with("lib/"));
    let language = kept
        .iter()
        .find(|(path, _)| is_rules(path))
        .and_then(|(path, _)| ScriptLanguage::of_file(path));

    let (mut said, mut read) = (Said::default(), 0);
    while read < kept.len() {
        let speaks = |(path, _): &&File| path == "game.toml" || is_source(path) && !is_own(path);
        kept[read..].iter().filter(speaks).for_each(|file| said.add(file));
        read = kept.len();
        let is_script =
            |path: &str| language.is_some() && ScriptLanguage::of_file(path) == language;
        kept.extend(rest.extract_if(.., |(path, _)| is_script(path) && said.imports(path)));
    }

    // A module's strings run into one another, so they can only be searched.
    let module = kept.iter().find(|(path, _)| path == MODULE);
    let module = module.map(|(_, bytes)| String::from_utf8_lossy(bytes).into_owned());
    let module = module.filter(|it| it.contains("path_open")).unwrap_or_default();
    let is_named =
        |path: &str| said.names(path) || module.contains(path.split('/').next().unwrap_or(path));
    kept.extend(rest.extract_if(.., |(path, _)| !is_source(path) && is_named(path)));

    // A pattern such as "*.csv" is for the top of the package only if no folder has such files.
    let in_folders = kept.iter().filter(|(path, _)| path.contains('/') && !is_own(path));
    let explained = HashSet::<String>::from_iter(in_folders.map(|(path, _)| extension(path)));
    let is_listed = |path: &str| !explained.contains(&extension(path)) && said.lists(path);
    kept.extend(
        rest.extract_if(.., |(path, _)| !is_source(path) && !path.contains('/') && is_listed(path)),
    );
    (kept, rest)
}

impl Said {
    fn add(&mut self, (path, bytes): &File) {
        let source = stallmanite_text::decode(bytes).unwrap_or_default();
        if is_source(path) {
            let code = |line| str::split(line, " #").next().unwrap_or(line);
            imports(&source).for_each(|line| self.imported.add(code(line).as_bytes()));
        }
        self.names.add(path, &source);
        self.text += &source;
    }

    /// A module in a folder may also be imported by a name that is put together.
    fn imports(&self, path: &str) -> bool {
        let is_reached =
            |folder: &str| self.imported.spell(name(folder)) || self.names.spell(folder);
        let is_named =
            self.imported.include(path) || path.contains('/') && self.names.have_stem(path);
        is_named && folders_of(path).all(is_reached)
    }

    /// A folder that is named as a path is taken whole, since the names in it are often worked out.
    fn names(&self, path: &str) -> bool {
        match path.split_once('/') {
            Some((top, _)) => {
                self.names.spell(top) || self.names.have_word(top) && self.names.include(path)
            }
            None => self.names.include(path),
        }
    }

    fn lists(&self, path: &str) -> bool {
        let pattern = format!("*.{}", extension(path));
        ['"', '\''].iter().any(|quote| self.text.contains(&format!("{quote}{pattern}{quote}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BESIDE: [&str; 12] = [
        "answers.json",
        "board.py",
        "handins/alice/board.py",
        "maps/open.csv",
        "maps/small.csv",
        "marks.csv",
        "one.level",
        "solution.py",
        "table.json",
        "units/grades.csv",
        "variants/__init__.py",
        "variants/quick.py",
    ];

    fn taken(rules: &str) -> String {
        let files = BESIDE.map(|path| (path.to_owned(), Vec::new())).into_iter();
        let all = files.chain([("game.py".into(), rules.into())]).collect();
        let (kept, _) = part(all, |_| false);
        Vec::from_iter(kept[1..].iter().map(|(path, _)| &**path)).join(" ")
    }

    #[test]
    fn what_the_rules_import_or_open_is_taken_and_nothing_like_it() {
        let maps = "maps/open.csv maps/small.csv";
        for (rules, expected) in [
            ("import board", "board.py"),
            ("open(f'maps/{name}.csv')", maps),
            ("Path('maps').glob('*.csv')", maps),
            ("MAPS = 'maps'\nSIZES = ['small']\nload(MAPS, size + '.csv')", "maps/small.csv"),
            ("open('table.json')", "table.json"),
            ("glob('*.level')", "one.level"),
            (
                "KINDS = ['quick']\nimport_module('variants.' + kind)",
                "variants/__init__.py variants/quick.py",
            ),
        ] {
            assert_eq!(taken(rules), expected, "{rules}");
        }
    }

    #[test]
    fn a_comment_or_a_key_takes_nothing() {
        for rules in [
            "# The answer is in solution.py, and the marks are in \"marks.csv\".",
            "\"\"\"There is always a solution on this board.\"\"\"",
            "import json  # not the solution",
            "return {'units': units, 'answers': answers}",
        ] {
            assert_eq!(taken(rules), "", "{rules}");
        }
    }
}
