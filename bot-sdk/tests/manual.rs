//! Every name of the 2005 API can be found, in the crate's docs and in `docs/api.md`.

use std::fs;
use std::path::Path;

use stallmanite_sdk::conveyor::{BORDER_SIZE, Direction, MIDDLE_SIZE, Seat};

const NAMES: &str = "IaMain vector packet Vector RED BLUE GREEN YELLOW UNCOLOR SELF RIGHT TOP LEFT
    BOTTOM NOTHING MAX_ROUND MAX_TIME LOCAL_SIZE BORDER_SIZE MIDDLE_SIZE TERRAIN_SIZE NumPacket
    GetPacket PlayerPos Turn Round TimeLeft NewThrow Random Score RollingFloor ActionMove
    ActionReverse ActionPass SaveInt SaveTab RecoverInt RecoverTab Global_NumPacket Global_GetPacket
    Global_PlayerPos GlobalRollingFloor ActionGlobalMove Glob2Loc Loc2Glob Owner Color";

/// The text of a file, or of every file under a folder, from the top of the repository.
fn read(path: impl AsRef<Path>) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    match fs::read_dir(&path) {
        Ok(folder) => folder.map(|entry| read(entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn the_docs_search_finds_each_name() {
    // The search misses aliases in private modules, macros aside, so those files do not count.
    let public = ["lib.rs", "entry.rs", "conveyor/mod.rs", "conveyor/global.rs"];
    let source = public.map(|file| read(format!("bot-sdk/src/{file}"))).concat();
    let aliases: String = source.lines().filter(|line| line.starts_with("#[doc(alias")).collect();
    // These are found by their own names, since the search ignores case.
    let items = format!("{:?} {:?} BORDER_SIZE MIDDLE_SIZE", Seat::ALL, Direction::ALL);
    let items: Vec<_> = items.split([' ', ',', '[', ']']).map(str::to_uppercase).collect();
    assert_eq!((BORDER_SIZE, MIDDLE_SIZE), (1, 2));
    for name in NAMES.split_whitespace() {
        let found = aliases.contains(&format!("{name:?}")) || items.iter().any(|item| item == name);
        assert!(found, "nothing is called {name}");
    }
}

#[test]
fn the_manual_lists_each_name() {
    let manual = read("docs/api.md");
    let cpp_cells = manual.lines().filter_map(|row| row.strip_prefix('|')?.split('|').nth(3));
    let words = cpp_cells.flat_map(|cell| cell.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let listed: Vec<_> = words.collect();
    for name in NAMES.split_whitespace() {
        assert!(listed.contains(&name), "docs/api.md lacks {name}");
    }
}

#[test]
fn the_manuals_examples_are_doc_tests() {
    let (manual, source) = (read("docs/api.md"), read("bot-sdk/src/conveyor"));
    let doc_lines = source.lines().filter_map(|line| line.strip_prefix("//!"));
    let docs: String = doc_lines.map(|line| format!("{}\n", line.trim())).collect();
    // The first block only names the imports.
    let examples: Vec<_> = manual.split("```rust\n").skip(2).collect();
    assert_eq!(examples.len(), 2);
    for example in examples {
        let lines = example.lines().take_while(|line| *line != "```");
        let code: String = lines.map(|line| format!("{}\n", line.trim())).collect();
        assert!(docs.contains(&code), "no doc test runs:\n{code}");
    }
}
