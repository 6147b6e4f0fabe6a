//! Which files a bot or a package takes from the disk, and what the user is told of the rest.

use std::fs;

use stallmanite_referee::{Script, ScriptLanguage};

use crate::cpp_rules::{first_log, play};
use crate::folder::{Folder, assert_has, edit, new_game};
use crate::support::{self, Ran};

const PLAY: &str = "\ndef play(): pass\n";

/// The paths in a script's module, and what `build` said of them.
fn packed(folder: &Folder, bot: &str) -> (String, String) {
    let ran = folder.run(&format!("build {bot} -o out.wasm"));
    let said = ran.stderr.clone();
    ran.succeeds();
    let script = Script::from_module(&folder.read("out.wasm")).unwrap();
    (Vec::from_iter(script.files().iter().map(|(path, _)| &**path)).join(" "), said)
}

#[test]
fn a_folder_is_packed_but_for_its_junk_which_is_listed() {
    let folder = Folder::new();
    folder.write("a/bot.py", PLAY).write("a/w.npy", "").write("a/train.py", "");
    folder.write("a/env/pyvenv.cfg", "").write("a/env/bin/tool.py", "").write("a/Icon\r", "");
    folder.write("a/report.pdf", "").write("secret.txt", "");
    std::os::unix::fs::symlink("../secret.txt", folder.path("a/link.txt")).unwrap();
    let (paths, said) = packed(&folder, "a");
    assert_eq!(paths, "bot.py train.py w.npy");
    assert_has(&said, &["Data files: w.npy\n", "env/ (a virtual", "report.pdf (a document)"]);
    assert_has(&said, &["link.txt (a link", "Icon\\r"]);
}

#[test]
fn a_file_takes_only_what_it_names_from_a_folder_that_may_be_a_home() {
    let folder = Folder::new();
    let code = "import aid, os\n# my diary\nW = open('weights.json')\nM = os.listdir('maps')\n\
                L = [open(f'net/layer{n}.npy') for n in (1, 2)]\nview['taxes']";
    let named = ["aid.py", "weights.json", "maps/a.lay", "net/layer1.npy"];
    let private = ["diary.txt", "marks.csv", "taxes/2024.csv", "net/passwords.txt", "other.py"];
    for path in named.into_iter().chain(private) {
        folder.write(&format!("Downloads/{path}"), "");
    }
    fs::File::create(folder.path("Downloads/film.bin")).unwrap().set_len(1 << 30).unwrap();
    for (file, bot) in
        [("bot.py", "Downloads/bot.py"), ("bot.py", "Downloads"), ("jdoe.py", "Downloads/jdoe.py")]
    {
        folder.write(&format!("Downloads/{file}"), format!("{code}{PLAY}"));
        let (paths, said) = packed(&folder, bot);
        assert_eq!(paths, format!("aid.py {file} maps/a.lay net/layer1.npy weights.json"));
        assert_eq!(said.contains("marks.csv"), file == "bot.py", "{said}");
    }
}

#[test]
fn a_file_that_may_be_missed_is_warned_of_and_a_starters_folder_is_whole() {
    let folder = Folder::new();
    let code = format!("def load(name): open(name + '.json'){PLAY}");
    let (paths, said) = packed(folder.write("x/jdoe.py", &code).write("x/w.json", ""), "x/jdoe.py");
    assert_eq!(paths, "jdoe.py");
    assert_has(&said, &["warning: jdoe may need w.json", "name the folder"]);

    folder.write("x/b/bot.py", format!("def load(): open('../w.json'){PLAY}"));
    assert_has(&packed(&folder, "x/b").1, &["b may need ../w.json, which is left out (outside"]);

    folder.run("new a --lang python").succeeds();
    folder.write("a/bot.py", &code).write("a/w.json", "");
    assert_eq!(packed(&folder, "a/bot.py").0, "bot.py w.json");
}

#[test]
fn too_much_data_is_refused_with_the_largest_files_and_the_setting() {
    let folder = Folder::new();
    folder.write("a/bot.py", PLAY).write("a/big.npy", vec![0; 17 << 20]).write("a/small.txt", "1");
    assert_has(&folder.run("check a").fails(1, "16 MiB (data_mib)"), &["`big.npy` (17 MiB)"]);
    folder.run("check a --set data_mib=18").succeeds();
    folder.write("a.tar.gz", "").run("check a.tar.gz").fails(1, "compress the folder as a .zip");
}

#[test]
fn a_script_reads_its_data_as_a_folder_or_a_lone_file() {
    let folder = Folder::new();
    folder.write("a/jdoe.py", format!("print(open('w.txt').read(), end=''){PLAY}"));
    folder.write("a/w.txt", "1 2 3");
    for bot in ["a", "a/jdoe.py"] {
        assert_eq!(first_log(&play(&folder, &format!("{bot} --set duration=1"))), "1 2 3");
    }
}

#[test]
fn students_bots_with_files_and_numpy_play() {
    let bots = support::fixture("real-bots");
    let folder = Folder::new();
    let table =
        Vec::from_iter((0..70_000).map(|n| format!("{:.4}", f64::from(n) * 0.618 % 2.0 - 1.0)));
    folder.write("big-table/bot.py", fs::read(bots.join("big-table/bot.py")).unwrap());
    folder.write("big-table/weights.py", format!("W = [{}]", table.join(", ")));
    std::os::unix::fs::symlink(bots, folder.path("real")).unwrap();
    let game = |bot: &str| play(&folder, &format!("{bot} house:random --game connect-four"));
    for end in ["", "/bot.py"] {
        assert_eq!(first_log(&game(&format!("real/weights-file{end}"))), "[1, 2, 3, 9, 3, 2, 1]\n");
        game(&format!("real/sys-path{end}"));
    }
    for bot in ["big-table", "real/numpy-board.py", "real/log-to-file.py", "real/console-time.js"] {
        game(bot);
    }
}

#[test]
fn a_replay_of_an_earlier_release_is_proved_from_source() {
    let folder = Folder::new();
    let code = format!("\u{feff}import aid{PLAY}");
    folder.write("a/bot.py", &code).write("a/aid.py", "").write("a/w.json", "");
    let files = [("bot.py".into(), code.into()), ("aid.py".into(), Vec::new())];
    let script = Script::new(ScriptLanguage::named("python").unwrap(), "bot.py", files);
    folder.write("old-a.wasm", script.on_runtime(1).unwrap().to_module());
    folder.write("b.cpp", "extern \"C\" void IaMain() {}").run("build b.cpp").succeeds();
    folder.write("old-b.wasm", stallmanite_scripts::split_files(&folder.read("b.wasm")).0);
    folder.run("play old-a.wasm old-b.wasm --set duration=1 --replay r").succeeds();
    assert_has(&folder.run("verify r a b.cpp").succeeds(), &["used the same fuel"]);
}

#[test]
fn notes_and_junk_do_not_make_a_package_another_version() {
    let folder = new_game("python");
    edit(&folder, "game.py", "class Game", "MAP = 'maps/a.lay'\n\n\nclass Game");
    folder.write("stones/maps/a.lay", "");
    let pack = || {
        let ran = folder.run("game pack stones");
        (ran.stderr.clone(), ran.succeeds())
    };
    let (_, tidy) = pack();
    for path in ["notes.txt", "maps/README.md", "a.replay", "env/pyvenv.cfg", "marks.csv", "Icon\r"]
    {
        folder.write(&format!("stones/{path}"), "");
    }
    let (said, untidy) = pack();
    assert_eq!(tidy, untidy);
    assert_has(&said, &["contestants can read: maps/a.lay\n", "notes.txt", "marks.csv", "env/"]);
    let again = Ran::from(&mut folder.command("game pack stones.zip")).succeeds();
    assert_eq!(again, tidy);

    // Past the limit, only what the rules name counts.
    let enlarge = |path| fs::File::create(folder.path(path)).unwrap().set_len(1 << 30).unwrap();
    enlarge("stones/marks.csv");
    assert_eq!(pack().1, tidy);
    enlarge("stones/maps/a.lay");
    folder.run("game pack stones").fails(1, "Largest: `maps/a.lay` (1024 MiB)");
}

#[test]
fn a_project_keeps_the_data_beside_its_source_and_a_method_called_play_is_no_bot() {
    let folder = Folder::new();
    let agent = "import board\nprint(open('data/w.txt').read())\ndef play(): pass";
    folder.write("p/src/agent.py", agent).write("p/data/w.txt", "found");
    folder.write("p/src/board.py", "class Board:\n    def play(self): pass");
    assert_eq!(first_log(&play(&folder, "p --set duration=1")), "found\n");
}

#[test]
fn a_zip_of_cpp_is_built_like_its_folder() {
    let folder = Folder::new();
    let files = [
        ("bot.cpp".into(), br#"extern "C" void IaMain() {}"#.to_vec()),
        ("w.txt".into(), b"1".to_vec()),
    ];
    for (path, bytes) in &files {
        folder.write(&format!("bot/{path}"), bytes);
    }
    folder.write("bot.zip", stallmanite_kit::BotFiles::gather(&files).unwrap().1);
    folder.run("build bot -o a.wasm").succeeds();
    folder.run("build bot.zip -o b.wasm").succeeds();
    assert!(folder.read("a.wasm") == folder.read("b.wasm"));
}
