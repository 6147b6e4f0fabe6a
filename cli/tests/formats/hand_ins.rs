use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{Ran, fixture, stallmanite, wat_bot};
use crate::{CRASHES, PASSES, column, run};

fn make_folder(parent: &Path, name: &str) -> PathBuf {
    fs::create_dir_all(parent.join(name)).unwrap();
    parent.join(name)
}

fn sorted(names: &Value) -> Vec<&str> {
    let mut names: Vec<&str> = names.as_array().unwrap().iter().flat_map(Value::as_str).collect();
    names.sort_unstable();
    names
}

#[test]
fn a_class_plays_on_without_its_broken_hand_ins() {
    let folder = tempdir().unwrap();
    let class = make_folder(folder.path(), "class");
    wat_bot(&class, "crashes", CRASHES);
    wat_bot(&make_folder(&class, "Zoé Martin_42/work"), "bot", PASSES);
    fs::copy(fixture("conveyor/idle.cpp"), class.join("source.cpp")).unwrap();
    wat_bot(&class, "source", CRASHES);
    for ignored in [".DS_Store", "._crashes.wasm", "README.txt", "shared.h"] {
        fs::write(class.join(ignored), "").unwrap();
    }
    fs::write(class.join("empty.wasm"), "").unwrap();
    fs::write(class.join("typo.cpp"), "void IaMain() {\n  oops();\n}\n").unwrap();
    fs::write(class.join("packed.zip"), "PK").unwrap();
    fs::write(make_folder(&class, "rusty").join("Cargo.toml"), "").unwrap();
    make_folder(&class, "absent");
    for name in ["one", "other"] {
        wat_bot(&make_folder(&class, "undecided"), name, PASSES);
    }

    let ran = run(folder.path(), "tournament class --set duration=3 --json");
    let said = ran.stderr.clone();
    let result = ran.json();
    assert_eq!(sorted(&result["seeding"]), ["Zoé Martin_42", "crashes", "source"]);
    for line in result["standings"].as_array().unwrap() {
        assert_eq!(line["lost_turns"], if line["bot"] == "crashes" { 24 } else { 0 }, "{line}");
    }
    let causes = [
        ("absent", "holds no bot"),
        ("empty", "is empty"),
        ("packed", "cut off or damaged"),
        ("rusty", "hold no bot"),
        ("typo", "typo.cpp:2:"),
        ("undecided", "holds 2 bots"),
    ];
    assert_eq!(column(&result["left_out"], "bot"), json!(causes.map(|(bot, _)| bot)));
    for ((bot, cause), given) in causes.iter().zip(result["left_out"].as_array().unwrap()) {
        assert!(given["cause"].as_str().unwrap().contains(cause), "{given}");
        assert!(said.contains(&format!("{bot} is left out")), "{said}");
    }
}

#[test]
fn names_stay_text_in_the_spreadsheet_and_the_terminal() {
    let folder = tempdir().unwrap();
    let class = make_folder(folder.path(), "class");
    for name in ["=1+1", "a;@b", "é, \"x\"", "\u{1b}[2J"] {
        wat_bot(&class, name, PASSES);
    }
    fs::write(class.join("-late.wasm"), "").unwrap();
    let ran = run(folder.path(), "tournament class --csv out.csv");
    assert!(!ran.succeeds().contains('\u{1b}'));

    let text = fs::read_to_string(folder.path().join("out.csv")).unwrap();
    assert!(text.starts_with("\u{feff}rank,bot,points,mean_score,games,lost_turns,left_out\n"));
    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).into_records().flatten().collect();
    let names = rows.iter().map(|row| &row[1]).collect();
    assert_eq!(sorted(&names), ["'-late", "'=1+1", "\\u{1b}[2J", "a;'@b", "é, \"x\""]);
    assert_eq!((&rows[0][0], &rows[0][4], &rows[4][0]), ("1", "6", ""));
}

#[test]
fn a_folder_is_seeded_by_lot_and_its_seeding_repeats_it() {
    let folder = tempdir().unwrap();
    for name in ["a", "b", "c", "d", "e"] {
        wat_bot(folder.path(), name, PASSES);
    }
    let play = |seed, bots: &str| {
        run(folder.path(), &format!("tournament --format swiss --seed {seed} --json {bots}")).json()
    };
    let (first, second) = (play(1, "."), play(2, "."));
    assert_ne!(first["seeding"], second["seeding"]);
    let seeding: Vec<String> = serde_json::from_value(first["seeding"].clone()).unwrap();
    assert_eq!(play(1, &seeding.join(" ")), first);
}

#[test]
fn a_missing_compiler_is_not_held_against_a_hand_in() {
    let folder = tempdir().unwrap();
    fs::copy(fixture("conveyor/idle.cpp"), folder.path().join("jdoe.cpp")).unwrap();
    let mut command = stallmanite();
    command.current_dir(&folder).args(["tournament", ".", "house:idle", "house:idle"]);
    command.env("PATH", "").env_remove("WASI_SDK_PATH");
    command.env("STALLMANITE_CACHE_DIR", folder.path().join(".cache"));
    Ran::from(&mut command).fails(1, "clang");
}

#[test]
fn a_folder_without_bots_says_so() {
    let folder = tempdir().unwrap();
    make_folder(folder.path(), "class");
    run(folder.path(), "tournament class").fails(1, "class holds no .wasm, .cpp or .cc file");
}

#[test]
fn hand_ins_are_built_confined_and_read_nothing_of_the_teachers_or_a_classmates() {
    let folder = tempdir().unwrap();
    let class = make_folder(folder.path(), "class");
    let (answers, ran) = (folder.path().join("answers.h"), folder.path().join("ran"));
    let sound = "#include \"ia_user.h\"\nvoid IaMain() {}\n";
    fs::write(&answers, sound).unwrap();
    fs::write(class.join("shared.h"), sound).unwrap();
    fs::write(class.join("honest.cpp"), "#include \"shared.h\"").unwrap();
    fs::write(class.join("copies.cpp"), "#include \"honest.cpp\"").unwrap();
    fs::write(class.join("peeks.cpp"), format!("#include {answers:?}")).unwrap();
    std::os::unix::fs::symlink(&answers, make_folder(&class, "links").join("bot.cpp")).unwrap();
    for name in ["scripted", "reads"] {
        run(&class, &format!("new {name} --lang rust")).succeeds();
    }
    let script = format!("fn main() {{ std::fs::write({ran:?}, \"\").unwrap(); }}");
    fs::write(class.join("scripted/build.rs"), script).unwrap();
    let source = fs::read_to_string(class.join("reads/src/lib.rs")).unwrap();
    let reads = format!("{source}\npub const A: &str = include_str!({answers:?});");
    fs::write(class.join("reads/src/lib.rs"), reads).unwrap();
    // It must not make the whole class one project.
    fs::write(class.join("Cargo.toml"), "").unwrap();

    let result = run(folder.path(), "tournament class --set duration=3 --json").json();
    assert_eq!(sorted(&result["seeding"]), ["honest", "scripted"], "{result}");
    assert_eq!(
        column(&result["left_out"], "bot"),
        json!(["Cargo", "copies", "links", "peeks", "reads"])
    );
    // As a shell gives `class/*`.
    let named = |bots: &str| {
        run(folder.path(), &format!("tournament class/honest {bots} --set duration=3"))
    };
    named("class/scripted").succeeds();
    for thief in ["class/copies.cpp", "class/peeks", "class/reads"] {
        named(thief).fails(1, "--unconfined");
    }
    assert!(!ran.exists());

    for name in ["scripted", "reads"] {
        fs::remove_dir_all(class.join(name)).unwrap();
    }
    let trusting = run(folder.path(), "tournament class --trust-cargo --set duration=3 --json");
    assert_eq!(sorted(&trusting.json()["seeding"]), ["copies", "honest", "links", "peeks"]);
}
