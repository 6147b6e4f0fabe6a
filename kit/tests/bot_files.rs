//! Finding a bot in a file or a zip.

use std::io::{Cursor, Write};
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stallmanite_kit::{BotFiles, clutter_among, sift};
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
    match BotFiles::read("jdoe.zip", &zipped(files)) {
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
        (&[("jdoe.cpp", CPP), ("bot.cpp", CPP), ("sim.py", PYTHON)], "cpp jdoe.cpp:"),
        (&[("bot.py", PYTHON), ("jdoe.py", PYTHON), ("old.cpp", CPP)], "python bot.py:"),
        (&[("Cargo.toml", ""), ("src/lib.rs", ""), ("bot.py", PYTHON)], "rust src/lib.rs:"),
        (&[("build/bot.py", PYTHON), ("build/w.json", "")], "python bot.py: bot.py w.json"),
    ] {
        assert!(read(files).starts_with(main), "{files:?} gave {}", read(files));
    }
}

#[test]
fn a_bad_zip_is_refused_with_its_cause() {
    let huge = " ".repeat(BotFiles::MAX_SOURCE + 1);
    let names: Vec<_> = (0..BotFiles::MAX_FILES).map(|n| format!("{n}.h")).collect();
    let many: Vec<_> = names.iter().map(|name| (name.as_str(), "")).chain([("a.c", "")]).collect();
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
        (&[("bot.cpp", "-> ../secret")], "`bot.cpp` is a link"),
        (&[("bot.cpp", CPP), ("x.h", ""), ("x.h/y.h", "")], "two files are called `x.h`"),
        (&[("bot.cpp", CPP), ("a\nb.h", "")], "`a\\nb.h` cannot name a file"),
        (&[("bot.cpp", &huge)], "larger than 2 MiB"),
        (&many, "at most 5000 files"),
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
        let message = BotFiles::read("a.zip", &zip).unwrap_err().to_string();
        assert!(message.contains(words), "{} bytes: {message}", zip.len());
    }
}

#[test]
fn files_that_come_together_make_a_zip_named_for_their_folder_or_their_bot() {
    let gather = |files: &[(&str, &str)]| {
        let files = files.iter().map(|&(path, text)| (path.to_owned(), text.as_bytes().to_vec()));
        let (name, zip) = BotFiles::gather(&Vec::from_iter(files)).map_err(|it| it.to_string())?;
        let project = BotFiles::read(&name, &zip).map_err(|it| it.to_string())?;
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

fn loose(files: &[(&str, &[u8])]) -> Vec<(String, Vec<u8>)> {
    files.iter().map(|&(path, bytes)| (path.into(), bytes.into())).collect()
}

/// Each path that was left out, with a `!` if the source names it.
fn left_out(files: &[(&str, &str)]) -> String {
    let bot = BotFiles::read("jdoe.zip", &zipped(files)).unwrap();
    let line = |it: &stallmanite_kit::LeftOut| it.path.clone() + if it.is_named { "!" } else { "" };
    Vec::from_iter(bot.left_out().iter().map(line)).join(" ")
}

#[test]
fn junk_is_left_out_before_names_and_limits_are_checked() {
    let huge = " ".repeat(BotFiles::MAX_SOURCE + 1);
    let many =
        Vec::from_iter((0..6000).map(|n| format!("a/env/lib/python3.12/site-packages/{n}.py")));
    let mut files = vec![
        ("a/bot.py", PYTHON),
        ("a/w.json", "[]"),
        ("a/Icon\r", ""),
        ("a/env/bin/python", "-> /usr/bin/python3"),
        ("a/py312/pyvenv.cfg", ""),
        ("a/py312/bin/activate_this.py", &huge),
        ("a/node_modules/x/index.js", &huge),
        ("a/build/lib/bot.py", &huge),
        ("a/docs/report.pdf", ""),
        ("a/docs/slides.pptx", ""),
        ("a/stallmanite/__init__.pyi", ""),
        ("a/a.wasm", ""),
        ("a/last.replay", ""),
        ("a/bot.py~", ""),
        ("a/trainer", "\x7fELF"),
        ("a/trainer.cpp", ""),
        ("a/shortcut.txt", "-> /etc/passwd"),
    ];
    files.extend(many.iter().map(|path| (path.as_str(), "")));
    assert_eq!(read(&files), "python bot.py: bot.py w.json");
    assert_eq!(
        left_out(&files),
        "Icon\r a.wasm bot.py~ build/lib/bot.py docs/ env/ last.replay node_modules/ py312/ \
         shortcut.txt stallmanite/__init__.pyi trainer trainer.cpp"
    );
}

#[test]
fn a_folder_called_env_is_kept_unless_it_is_a_virtual_environment() {
    let package = [("bot.py", PYTHON), ("env/__init__.py", ""), ("env/board.txt", "")];
    assert_eq!(read(&package), "python bot.py: bot.py env/__init__.py env/board.txt");
    let in_place = [("bot.py", PYTHON), ("pyvenv.cfg", ""), ("bin/activate", ""), ("w.bin", "")];
    assert_eq!(read(&in_place), "python bot.py: bot.py w.bin");
}

#[test]
fn what_the_source_names_is_packed_or_else_pointed_out() {
    let code = "def play(): open('book.md'); open(f'tiles/{n}.png'); open('build/t.bin')\n\
                open('.env'); open('far.txt'); open('a.wasm')";
    let mut files = vec![("bot.py", code), ("far.txt", "-> ../x")];
    let others = ["book.md", "notes.md", "tiles/1.png", "build/t.bin", ".env", "a.wasm"];
    files.extend(others.map(|path| (path, "")));
    assert_eq!(read(&files), "python bot.py: book.md bot.py build/t.bin tiles/1.png");
    assert_eq!(left_out(&files), ".env! a.wasm! far.txt! notes.md");
}

#[test]
fn thousands_of_small_files_are_packed_and_the_list_of_the_rest_is_short() {
    let names = (0..3000).flat_map(|n| [format!("book/{n}.txt"), format!("{n}.pdf")]);
    let files = names.chain(["bot.py".into()]).map(|path| (path, PYTHON.into()));
    let bot = BotFiles::of("", files.collect()).unwrap();
    assert_eq!((bot.data().count(), bot.left_out().len()), (3000, 51));
    assert_eq!(bot.left_out()[50].why.to_string(), "and 2950 more");
}

#[test]
fn past_a_limit_the_largest_files_are_named() {
    let [nine, eight] = [9, 8].map(|mib: usize| vec![0; mib << 20]);
    let files = [("bot.py", PYTHON.as_bytes()), ("a.npy", &eight), ("old/b.npy", &nine)];
    let bot = BotFiles::of("", loose(&files)).unwrap();
    assert_eq!(bot.check_data(17 << 20), Ok(()));
    assert_eq!(
        bot.check_data(16 << 20).unwrap_err().to_string(),
        "the data files hold 17 MiB, and the limit is 16 MiB (data_mib). \
         Largest: `old/b.npy` (9216 KiB), `a.npy` (8192 KiB)"
    );
}

#[test]
fn a_zip_bomb_is_refused_by_what_it_declares_or_at_its_first_lie() {
    let honest = zipped(&[("bot.py", PYTHON), ("w.bin", &"0".repeat(100_000))]);
    let directory = honest.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    for (declared, words) in [(4_000_000_000_u32, "`w.bin` (3815 MiB)"), (10, "cut off or damaged")]
    {
        let mut zip = honest.clone();
        zip[directory + 24..][..4].copy_from_slice(&declared.to_le_bytes());
        let message = BotFiles::read("a.zip", &zip).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn another_kind_of_archive_is_told_to_be_a_zip() {
    for (name, bytes) in [("a.tar.gz", &b""[..]), ("a.zip", b"\x1f\x8b\x08\0"), ("a.RAR", b"")] {
        assert!(BotFiles::is_meant_by(name, bytes));
        let message = BotFiles::read(name, bytes).unwrap_err().to_string();
        assert!(message.contains("compress the folder as a .zip"), "{message}");
    }
}

#[test]
fn source_becomes_utf8_and_data_keeps_its_bytes_through_a_zip() {
    let utf16 = Vec::from_iter("\u{feff}# é\nimport bot".encode_utf16().flat_map(u16::to_le_bytes));
    let files = [("mine.py", &utf16[..]), ("cafe\u{301}.csv", &utf16), ("aid.py", b"# \xe9t\xe9")];
    let bot = BotFiles::of("mine", loose(&files)).unwrap();
    assert_eq!(
        Vec::from_iter(bot.sources()),
        [("aid.py", "# été"), ("mine.py", "# é\nimport bot")]
    );
    assert_eq!(Vec::from_iter(bot.data()), [("café.csv", &utf16[..])]);
    assert_eq!(BotFiles::read("other.zip", &bot.to_zip()), Ok(bot));
}

#[test]
fn files_that_make_no_bot_are_sifted_by_the_same_rules() {
    let files = loose(&[("map.png", b""), ("w.npy", b""), (".DS_Store", b""), ("a.wasm", b"")]);
    let (kept, left_out) = sift(files).unwrap();
    assert_eq!(Vec::from_iter(kept.iter().map(|(path, _)| &**path)), ["map.png", "w.npy"]);
    assert_eq!(Vec::from_iter(left_out.iter().map(|it| &*it.path)), [".DS_Store", "a.wasm"]);

    let paths = ["a/Cargo.toml", "a/target/", "a/src/", "a/e/pyvenv.cfg", "a/e/lib/", "a/b.pdf"];
    let clutter = clutter_among(&paths.map(String::from));
    assert_eq!(Vec::from_iter(clutter.iter().map(|it| &*it.path)), ["a/e/", "a/target/"]);
}

#[test]
fn a_module_is_never_taken_for_source() {
    assert!(BotFiles::is_meant_by("C:\\bots\\Bot (1).PY", b""));
    assert!(!BotFiles::is_meant_by("bot.py", b"\0asm"));
    assert!(!BotFiles::is_meant_by("report.docx", b"PK"));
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
        if let Ok(project) = BotFiles::read("a.zip", &zip) {
            prop_assert!(project.files().iter().any(|(path, _)| *path == project.main()));
            let again = BotFiles::read("b.zip", &project.to_zip()).unwrap();
            prop_assert_eq!((again.main(), again.files()), (project.main(), project.files()));
        }
    }

    #[test]
    fn no_path_leaves_the_folder(paths in prop::collection::btree_set(r"([.]{1,2}|/|\\|é|src|bot){0,6}[.](py|rs|c)", 1..4)) {
        let files: Vec<_> = paths.iter().map(|path| (path.as_str(), "IaMain def play")).collect();
        for (path, _) in BotFiles::read("a.zip", &zipped(&files)).map_or(vec![], |it| it.files().to_vec()) {
            let is_plain = |part| matches!(part, std::path::Component::Normal(_));
            prop_assert!(Path::new(&path).components().all(is_plain), "{path}");
        }
    }
}
