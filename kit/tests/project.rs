//! Finding a bot in a file or a zip.

use std::io::{Cursor, Write};
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stallmanite_kit::Project;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const CPP: &str = "extern \"C\" void IaMain() {}";
const PYTHON: &str = "def play(): pass";

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        match text.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(*path, target, SimpleFileOptions::default()).unwrap(),
            None => {
                zip.start_file(*path, SimpleFileOptions::default()).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

/// The language, the main file and then every path, or the refusal.
fn read(files: &[(&str, &str)]) -> String {
    match Project::read("jdoe.zip", &zipped(files)) {
        Ok(project) => {
            let paths: Vec<_> = project.files().iter().map(|(path, _)| path.as_str()).collect();
            format!("{} {}: {}", project.language(), project.main(), paths.join(" "))
        }
        Err(cause) => cause.to_string(),
    }
}

#[test]
fn a_folder_is_found_as_macos_and_windows_zip_it() {
    let macos = [
        ("Été/bot.py", "from brain import play"),
        ("Été/brain.py", PYTHON),
        ("Été/.DS_Store", ""),
        ("Été/report.pdf", ""),
        ("Été/__pycache__/brain.pyc", ""),
        ("Été/.venv/bin/python", "-> /usr/bin/python3"),
        ("__MACOSX/Été/._bot.py", ""),
    ];
    assert_eq!(read(&macos), "python bot.py: bot.py brain.py");
    let windows = [("a\\b\\v2\\main.cpp", CPP), ("a\\b\\util.h", ""), ("a\\b\\v2\\main.exe", "")];
    assert_eq!(read(&windows), "cpp v2/main.cpp: util.h v2/main.cpp");
    let cargo = [
        ("b/Cargo.toml", ""),
        ("b/src/lib.rs", "bot!(play);"),
        ("b/sdk/Cargo.toml", ""),
        ("b/sdk/src/lib.rs", "bot!"),
        ("b/target/x.json", ""),
    ];
    assert_eq!(read(&cargo), "rust src/lib.rs: Cargo.toml src/lib.rs");
}

#[test]
fn the_bot_is_told_from_its_neighbours_and_older_copies() {
    for (files, main) in [
        (&[("jdoe.py", PYTHON), ("try.py", PYTHON)][..], "python jdoe.py:"),
        (&[("bot.py", PYTHON), ("old/bot.py", PYTHON)], "python bot.py:"),
        (&[("main.py", PYTHON), ("maths.py", "")], "python main.py:"),
        (&[("bot.cpp", ""), ("main.cpp", CPP), ("plot.py", "")], "cpp main.cpp:"),
        (&[("only.c", "")], "c only.c:"),
    ] {
        assert!(read(files).starts_with(main), "{files:?} gave {}", read(files));
    }
}

#[test]
fn a_bad_zip_is_refused_with_its_cause() {
    let huge = " ".repeat(Project::MAX_BYTES + 1);
    let names: Vec<_> = (0..=Project::MAX_FILES).map(|n| format!("{n}.h")).collect();
    let many: Vec<_> = names.iter().map(|name| (name.as_str(), "")).collect();
    for (files, cause) in [
        (&[("notes.txt", "")][..], "hold no bot"),
        (&[("a.py", ""), ("b.py", "")], "hold no bot"),
        (&[("out/mine.wasm", ""), ("notes.txt", "")], "only `out/mine.wasm`: use that file"),
        (&[("bot.ipynb", "")], "`bot.ipynb`: this is a Jupyter notebook"),
        (&[("a.cpp", CPP), ("b.cpp", CPP)], "several bots, such as `a.cpp` and `b.cpp`"),
        (&[("ann/bot.py", PYTHON), ("bob/bot.py", PYTHON)], "several bots"),
        (&[("bot.py", PYTHON), ("bot.cpp", CPP)], "several bots"),
        (&[("bot.cpp", CPP), ("../x.h", "")], "`../x.h` is outside"),
        (&[("bot.cpp", CPP), ("/x.h", "")], "`/x.h` is outside"),
        (&[("bot.cpp", CPP), ("x.h", "-> ../secret")], "`x.h` is a link"),
        (&[("bot.cpp", CPP), ("x.h", ""), ("x.h/y.h", "")], "two files are called `x.h`"),
        (&[("bot.cpp", CPP), ("a\nb.h", "")], "`a\\nb.h` cannot name a file"),
        (&[("bot.cpp", &huge)], "larger than 2 MiB"),
        (&many, "at most 200 files"),
    ] {
        assert!(read(files).contains(cause), "{cause}: {}", read(files));
    }
}

#[test]
fn a_zip_that_cannot_be_read_is_explained_in_plain_words() {
    let whole = zipped(&[("bot.py", PYTHON)]);
    let directory = whole.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    // A file's flags and its method are in its own header, and again in the directory.
    let with = |offset: usize, value: u8| {
        let mut zip = whole.clone();
        (zip[offset], zip[directory + offset + 2]) = (value, value);
        zip
    };
    let cuts = (2..whole.len() - 2).map(|length| (whole[..length].to_vec(), "cut off or damaged"));
    let others = [
        (b"Rar!".to_vec(), "it is not a zip"),
        (with(6, 1), "it has a password"),
        (with(8, 14), "an unusual way"),
        (with(14, !whole[14]), "cut off or damaged"),
    ];
    for (zip, words) in cuts.chain(others) {
        let message = Project::read("a.zip", &zip).unwrap_err().to_string();
        assert!(message.contains(words), "{} bytes: {message}", zip.len());
    }
}

#[test]
fn files_that_come_together_make_a_zip_named_for_their_folder_or_their_bot() {
    let gather = |files: &[(&str, &str)]| {
        let files = files.iter().map(|&(path, text)| (path.to_owned(), text.as_bytes().to_vec()));
        let (name, zip) = Project::gather(&Vec::from_iter(files)).map_err(|it| it.to_string())?;
        let project = Project::read(&name, &zip).map_err(|it| it.to_string())?;
        let paths = Vec::from_iter(project.files().iter().map(|(path, _)| path.as_str()));
        Ok::<_, String>(format!("{name}: {}", paths.join(" ")))
    };
    assert_eq!(gather(&[("aid.py", ""), ("mine.py", PYTHON)]).unwrap(), "mine.zip: aid.py mine.py");
    assert_eq!(
        gather(&[("é 2/bot.py", PYTHON), ("é 2/lib/aid.py", "")]).unwrap(),
        "é 2.zip: bot.py lib/aid.py"
    );
    assert_eq!(
        gather(&[("lib/aid.py", ""), ("bot.py", PYTHON)]).unwrap(),
        "bot.zip: bot.py lib/aid.py"
    );
    assert!(gather(&[("a.py", PYTHON), ("b.py", PYTHON)]).unwrap_err().contains("several bots"));
    assert!(gather(&[("a.py", PYTHON), ("a.py", "")]).unwrap_err().contains("two files"));
    assert!(gather(&[("a.py", PYTHON), ("../b.py", "")]).unwrap_err().contains("outside"));
}

#[test]
fn a_module_is_never_taken_for_source() {
    assert!(Project::is_meant_by("C:\\bots\\Bot (1).PY", b""));
    assert!(!Project::is_meant_by("bot.py", b"\0asm"));
    assert!(!Project::is_meant_by("report.docx", b"PK"));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_zip_gives_a_project_or_a_cause(edits in prop::collection::vec((any::<usize>(), any::<u8>()), 1..6)) {
        let mut zip = zipped(&[("é/src/bot.cpp", CPP), ("é/a.h", "int a;")]);
        for (at, byte) in edits {
            let at = at % zip.len();
            zip[at] = byte;
        }
        if let Ok(project) = Project::read("a.zip", &zip) {
            prop_assert!(project.files().iter().any(|(path, _)| *path == project.main()));
            prop_assert_eq!(Project::read("b.zip", &project.to_zip()), Ok(project));
        }
    }

    #[test]
    fn no_path_leaves_the_folder(paths in prop::collection::btree_set(r"([.]{1,2}|/|\\|é|src|bot){0,6}[.](py|rs|c)", 1..4)) {
        let files: Vec<_> = paths.iter().map(|path| (path.as_str(), "IaMain def play")).collect();
        for (path, _) in Project::read("a.zip", &zipped(&files)).map_or(vec![], |it| it.files().to_vec()) {
            let is_plain = |part| matches!(part, std::path::Component::Normal(_));
            prop_assert!(Path::new(&path).components().all(is_plain), "{path}");
        }
    }
}
