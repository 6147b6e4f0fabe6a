//! Compiled bots' data files, and a package's library for them.

use serde_json::json;
use stallmanite_kit::{BotFiles, Source, games, house};

use crate::cpp_rules::{first_log, play};
use crate::folder::{Folder, assert_has, new_game};

const STREAMS: &str = r#"#include <fstream>
    #include <iostream>
    #include <string>
    #include "ia_user.h"
    using namespace std;
    void IaMain() {
      int a = 0, b = 0;
      string line;
      ifstream weights("data/w.txt");
      weights >> a >> ws;
      getline(weights, line);
      ofstream("note.txt") << 4;
      ofstream("note.txt", ios::app) << 2;
      ifstream("note.txt") >> b;
      ifstream whole("data/w.txt", ios::binary | ios::ate);
      cout << a << ' ' << line << ' ' << b << ' ' << whole.tellg() << ' '
           << ifstream("bot.cpp").is_open() << flush;
    }"#;

#[test]
fn cpp_streams_read_data_and_write_scratch_files_whatever_the_library_lacks() {
    let folder = Folder::new();
    folder.write("a/data/w.txt", "7\nsecond line\n");
    for head in ["", "#define _LIBCPP_HAS_NO_FSTREAM\n"] {
        folder.write("a/bot.cpp", format!("{head}{STREAMS}"));
        for bot in ["a", "a/bot.cpp"] {
            let game = play(&folder, &format!("{bot} --set duration=1"));
            assert_eq!(first_log(&game), "7 second line 42 14 0", "{head} {bot}");
        }
    }
}

#[test]
fn c_opens_and_reopens_files_as_a_server_builds_it_too() {
    let code = r#"#include "ia_user.h"
        void IaMain(void) {
          int a = 0, b = 0;
          FILE *file = fopen("w.txt", "r");
          fscanf(file, "%d", &a);
          fclose(file);
          freopen("in.txt", "r", stdin);
          scanf("%d", &b);
          printf("%d %d", a, b);
        }"#;
    let folder = Folder::new();
    folder.write("a/bot.c", code).write("a/w.txt", "7").write("a/in.txt", "8");
    let zip = Source::find(&folder.path("a")).unwrap().files().unwrap().to_zip();
    let built = house::builder().unwrap().build(&BotFiles::read("a.zip", &zip).unwrap(), None);
    folder.write("confined.wasm", built.unwrap().module);
    for bot in ["a", "confined.wasm"] {
        assert_eq!(first_log(&play(&folder, &format!("{bot} --set duration=1"))), "7 8");
    }
    let said = folder.write("a/w.txt", "\u{feff}7").run("build a").stderr;
    assert_has(&said, &["w.txt is saved as UTF-8 with a byte order mark", "bot.c:4"]);
}

#[test]
fn a_ready_module_in_a_folder_gets_its_data() {
    let folder = Folder::new();
    folder.module("a/main.wasm").write("a/main.go", "").write("a/go.mod", "").write("a/w.bin", "1");
    for _ in 0..2 {
        folder.run("build a -o a/a.wasm").succeeds();
        let files = stallmanite_scripts::split_files(&folder.read("a/a.wasm")).1;
        assert_eq!(files.unwrap(), [("w.bin".into(), b"1".into())]);
    }
    folder.run("check a").succeeds();
}

const CPP_BOT: &str = "#include \"stallmanite_json.h\"\n#include \"take.h\"\nusing namespace stallmanite;\n\
                       Json play(const Json &) { printf(\"%d\", best()); return 1; }";

fn with_library() -> Folder {
    let folder = new_game("python");
    folder.write("stones/lib/take.h", "int best();\n");
    folder.write("stones/lib/take.cpp", "#include \"take.h\"\nint best() { return 1; }\n");
    folder.write("stones/lib/take.rs", "pub fn best() -> u32 { 1 }\npub fn spare() {}\n");
    folder.write("stones/lib/take.py", "BEST = 1\n");
    folder
}

#[test]
fn a_cpp_bot_gets_the_games_current_library_unless_it_has_changed_its_copy() {
    let folder = with_library();
    let best = |bot: &str| {
        first_log(&play(&folder, &format!("{bot} house:random --game stones"))).to_owned()
    };
    folder.run("new a --lang cpp --game stones").succeeds();
    folder.write("a/a.cpp", CPP_BOT).write("lone.cpp", CPP_BOT).run("build a").succeeds();
    folder.write("stones/lib/take.cpp", "#include \"take.h\"\nint best() { return 2; }\n");
    assert_eq!([best("a"), best("lone.cpp")], ["2", "2"]);

    let copy = String::from_utf8(folder.read("a/take.cpp")).unwrap();
    folder.write("a/take.cpp", copy.replace('\n', "\r\n"));
    assert_eq!(best("a"), "2");
    folder.write("a/take.cpp", copy.replace("return 1", "return 3"));
    assert_eq!(best("a"), "3");
}

#[test]
fn house_bots_keep_their_data_and_use_the_library() {
    let folder = with_library();
    let opens = CPP_BOT.replace("return 1;", "return fgetc(fopen(\"n.txt\", \"r\")) - '0';");
    folder.write("stones/bots/taker/bot.cpp", opens).write("stones/bots/taker/n.txt", "1");
    let report = folder.run("game check stones --json").json();
    assert_eq!(
        [&report["faults"], &report["house_bots"]],
        [&json!([]), &json!(["random", "taker"])]
    );
    assert_eq!(first_log(&play(&folder, "house:taker house:random --game stones")), "1");

    folder.write("stones/lib/take.cpp", "\noops");
    folder.run("game check stones").fails(1, "lib/take.cpp:2: ");
}

#[test]
fn a_rust_bot_declares_the_librarys_module_here_and_on_a_server() {
    let folder = with_library();
    folder.run("new a").succeeds();
    let code =
        "mod take;\nstallmanite_sdk::bot!(|| stallmanite_sdk::log!(\"best {}\", take::best()));";
    let said = folder.write("a/src/lib.rs", code).run("build a --game stones");
    assert_has(&said.stderr, &["a/src/take.rs is now a copy of the game's lib/take.rs"]);
    said.succeeds();

    folder.write(
        "stones/lib/take.rs",
        "pub fn best() -> &'static str { \"mended\" }\npub fn spare() {}",
    );
    let bot = Source::find(&folder.path("a")).unwrap().files().unwrap();
    let package = games::read_folder(&folder.path("stones")).unwrap();
    let built = house::builder().unwrap().build(&bot, Some(&package)).unwrap();
    assert_eq!(built.warnings, [], "the library's unused code is not the author's fault");
    folder.run("build a --game stones").succeeds();
    for module in [built.module, folder.read("a.wasm")] {
        assert!(module.windows(6).any(|word| word == b"mended"));
    }
}

#[test]
fn a_scripts_starter_shows_the_library_to_editors_and_packs_none_of_it() {
    let folder = with_library();
    folder.run("new a --lang python --game stones").succeeds();
    assert!(
        folder.read("a/take.py").starts_with(b"BEST = 1\n") && folder.path("a/game.py").exists()
    );
    let bot = Source::find(&folder.path("a")).unwrap().files().unwrap();
    assert_eq!(Vec::from_iter(bot.files().iter().map(|(path, _)| path)), ["bot.py"]);
}
