//! Every name of the 2005 API can be found, in the crate's docs and in `docs/api.md`.

use std::fs;
use std::path::Path;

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
fn each_name_is_an_alias_or_a_constant() {
    let source = read("bot-sdk/src") + &read("engine/rules/src/conveyor");
    for name in NAMES.split_whitespace() {
        let (quoted, constant) = (format!("{name:?}"), format!("pub const {name}:"));
        let found = source.lines().map(str::trim_start).any(|line| {
            (line.starts_with("#[doc(alias") && line.contains(&quoted))
                || line.starts_with(&constant)
        });
        assert!(found, "nothing is called {name}");
    }
}

#[test]
fn the_manual_lists_each_name() {
    let manual = read("docs/api.md");
    let first_cells = manual.lines().filter_map(|row| row.strip_prefix('|')?.split('|').next());
    let words = first_cells.flat_map(|cell| cell.split(|c: char| !c.is_alphanumeric() && c != '_'));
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
