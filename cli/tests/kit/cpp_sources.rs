//! Building C++ as people write and save it.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::{env, fs};

use crate::folder::{Folder, assert_has};
use crate::support::{self, Ran};

const CLEAN: &str = "// Déjà vu\n#include \"ia_user.h\"\n\nextern \"C\" void IaMain() {\n  \
                     int côté = PlayerPos().x; // été\n  ActionMove(côté);\n}\n";

fn first_log(folder: &Folder, source: &str) -> String {
    let game = folder.run(&format!("play {source} --json --logs --set duration=1")).json();
    game["seats"][0]["journal"]["logs"][0]["text"].as_str().unwrap().to_owned()
}

#[test]
fn every_way_of_saving_gives_the_same_module() {
    let folder = Folder::new();
    // Backtraces name the file, so the module holds its name, but not its folder's.
    folder.write("-mon bot.CC", CLEAN);
    Ran::from(folder.command("build -o jdoe.wasm").arg("./-mon bot.CC")).succeeds();
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 5] = [
        CLEAN.chars().map(|c| c as u8).collect(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into(),
        format!("{}\x1a", CLEAN.replace('\n', "\r").trim_end()).into(),
        CLEAN.replace("\"ia_user.h\"", "<IA_USER.H>").into(),
        utf16,
    ];
    for (index, form) in forms.iter().enumerate() {
        let name = "l'été \"2005\"/-mon bot.CC";
        folder.write(name, form);
        Ran::from(folder.command("build -o other.wasm").arg(name)).succeeds();
        assert!(folder.read("other.wasm") == folder.read("jdoe.wasm"), "form {index}");
    }
}

#[test]
fn both_vectors_work_under_using_namespace_std() {
    let body = r#"
        vector twice(vector v) { return Vector(2 * v.x, 2 * v.y); }
        extern "C" void IaMain() {
          vector<vector> path(3, twice(PlayerPos()));
          std::vector<int> none;
          printf("vector %d %d", path.back().x, (int)none.size());
        }"#;
    for head in [
        "#include <vector>\nusing namespace std;\n#include \"ia_user.h\"",
        "#include \"ia_user.h\"\n#include <bits/stdc++.h>\nusing namespace std;",
        "#include \"ia_user.h\"\n#include <vector>\nusing std::vector;",
        "#include \"lib/common.h\"",
    ] {
        let folder = Folder::new();
        folder.write(
            "lib/common.h",
            "#include <vector>\n#include \"ia_user.h\"\nusing namespace std;",
        );
        folder.write("a.cpp", format!("{head}\n{body}"));
        assert_eq!(first_log(&folder, "a.cpp"), "vector 4 0", "{head}");
    }
}

#[test]
fn what_was_legal_in_2005_still_is() {
    let folder = Folder::new();
    folder.write("ia_user.h", "#error the header of 2005").write(
        "a.cpp",
        b"#include \"ia_user.h\"\n#include <iostream.h>\nusing namespace std;\n\
          typedef unsigned char byte; byte size = 3; char word[5] = \"d\xe9j\xe0\";\n\
          int show() { register int n = size; cout << word << n << (word[1] == '\xe9'); }\n\
          extern \"C\" void IaMain() { show(); }",
    );
    assert_eq!(first_log(&folder, "a.cpp"), "déjà31");
}

#[test]
fn the_c_library_is_whole_and_leaves_a_bot_its_coordinates() {
    let folder = Folder::new();
    let code = r#"#include <cmath>
        #include <ctime>
        #include "ia_user.h"
        int x1, y1 = 2;
        void IaMain() { printf("%d %.1Lf %d", y1, 0.5L, clock() >= 0); }"#;
    assert_eq!(first_log(folder.write("a.cpp", code), "a.cpp"), "2 0.5 1");
}

#[test]
fn errors_name_the_users_own_file_and_line() {
    let folder = Folder::new();
    folder.write("mes idées/a.cpp", "#include \"ia_user.h\"\r\nusing namespace std;\r\n#include \"b.h\"\r\nint grid[LOCAL_SIZE];");
    folder.write("mes idées/b.h", b"// \xe9\nvector v = oops;\n#warning \x1b[2J\n");
    let said = Ran::from(folder.command("build").arg("mes idées/a.cpp"))
        .fails(1, "a.cpp does not compile");
    assert_has(
        &said,
        &["mes idées/b.h:2:12: error", "vector v = oops;", "mes idées/a.cpp:4:5: error"],
    );
    assert_has(&said, &["hint:", "MAX_LOCAL_SIZE"]);
    assert!(!said.contains('\x1b'));
    assert!(!folder.path("a.wasm").exists());
}

#[test]
fn a_failed_build_keeps_the_last_module_and_says_what_is_missing() {
    let folder = Folder::new();
    folder.write("a.wasm", "last").write("a.cpp", "int main() {}");
    folder.run("build a.cpp").fails(1, "hint: a bot defines `extern \"C\" void IaMain()");
    folder.write("a.cpp", "void f(); extern \"C\" void IaMain() { f(); }");
    folder.run("build a.cpp").fails(1, "a.cpp: error: undefined symbol: f()");
    assert_eq!(folder.read("a.wasm"), b"last");
    folder.run("build a.cpp -o a.cpp").fails(1, "is a source's name");
    folder.run("build b.cpp").fails(1, "b.cpp: No such file");
    folder.run("build a.wasm").fails(1, "neither a .cpp or .cc file nor a Cargo project");
    folder.module("c.cpp").run("build c.cpp").fails(1, "`c.cpp` is not plain text");
}

#[test]
fn cstlm_builds_as_build_does() {
    let folder = Folder::new();
    folder.write("src/jdoe.cpp", CLEAN).run("build src/jdoe.cpp -o built.wasm").succeeds();
    let mut cstlm = Command::new(env!("CARGO_BIN_EXE_cstlm"));
    Ran::from(support::isolate(&mut cstlm).arg("src/jdoe.cpp").current_dir(folder.path("")))
        .succeeds();
    assert!(folder.read("jdoe.wasm") == folder.read("built.wasm"));
}

#[test]
fn only_what_changed_is_compiled_again() {
    let folder = Folder::new();
    let script = "#!/bin/sh\ncase \"$*\" in *IaMain*) echo >> \"$RUNS\";; esac\nPATH=$REAL exec clang++ \"$@\"";
    folder.write("bin/clang++", script).write("n.h", "int n = 1;");
    fs::set_permissions(folder.path("bin/clang++"), fs::Permissions::from_mode(0o755)).unwrap();
    folder.write(
        "a.cpp",
        "#include \"ia_user.h\"\n#include \"n.h\"\nvoid IaMain() { ActionMove(n); }",
    );
    let runs_after_build = || {
        let mut build = folder.command("build a.cpp");
        build.env("PATH", folder.path("bin")).env("REAL", env::var_os("PATH").unwrap());
        build.env("RUNS", folder.path("runs")).env("STALLMANITE_CACHE_DIR", folder.path("cache"));
        Ran::from(build.env_remove("WASI_SDK_PATH")).succeeds();
        (folder.read("runs").len(), folder.read("a.wasm"))
    };
    let (first, again) = (runs_after_build(), runs_after_build());
    assert_eq!((first.0, &first.1), (1, &again.1));
    assert_eq!(again.0, 1);

    folder.write("n.h", "int n = 2;");
    let edited = runs_after_build();
    assert_eq!(edited.0, 2);
    assert!(edited.1 != first.1);

    for entry in fs::read_dir(folder.path("cache/cpp")).unwrap() {
        fs::write(entry.unwrap().path(), "").unwrap();
    }
    assert!(runs_after_build().1 == edited.1, "a damaged cache only costs time");
}

#[test]
fn a_missing_compiler_gives_the_command_that_installs_it() {
    let folder = Folder::new();
    folder.write("a.cpp", CLEAN).run("new r --lang rust").succeeds();
    let without = |line| {
        let mut build = folder.command(line);
        build.env_remove("CARGO").env_remove("RUSTC").env_remove("WASI_SDK_PATH");
        Ran::from(build.env("PATH", folder.path("bin")).env("XDG_CACHE_HOME", folder.path("cache")))
    };
    let apt = "sudo apt install clang lld wasi-libc libc++-dev-wasm32 libclang-rt-dev-wasm32";
    without("build a.cpp").fails(1, apt);
    without("build r").fails(1, "Rust is not installed");
    without("build r").fails(1, "have the server build it");

    for (program, script) in [
        ("clang++", "echo \"ia_user.h:17:10: fatal error: 'string' file not found\" >&2; exit 1"),
        ("rustc", "echo /no/such/target/lib"),
        ("cargo", "exit 1"),
    ] {
        let file = format!("bin/{program}");
        folder.write(&file, format!("#!/bin/sh\n{script}"));
        fs::set_permissions(folder.path(&file), fs::Permissions::from_mode(0o755)).unwrap();
    }
    without("build a.cpp").fails(1, apt);
    without("build r").fails(1, "\n    rustup target add wasm32-unknown-unknown");
}
