//! The smallest bots of docs/abi.md, as `scripts/build-abi-examples` compiled them.

use stallmanite_referee::Digest;

use crate::cpp_rules::play;
use crate::folder::{Folder, assert_has};
use crate::support::fixture;

const PAGE: &str = include_str!("../../../docs/abi.md");

/// A folder with the module of the page's example in this language, as `bot.wasm`.
fn built(language: &str) -> Folder {
    let source =
        PAGE.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap();
    let read = |ending: &str| std::fs::read(fixture(&format!("abi/{language}.{ending}"))).unwrap();
    let digest = Digest::of(source.as_bytes()).to_string();
    assert!(read("sha256").starts_with(digest.as_bytes()), "run scripts/build-abi-examples");
    let folder = Folder::new();
    folder.write("bot.wasm", zstd::decode_all(&read("wasm.zst")[..]).unwrap());
    folder
}

#[test]
fn go_zig_and_assemblyscript_play_the_same_game_and_lose_no_turn() {
    let [go, zig, assemblyscript] = ["go", "zig", "typescript"].map(|language| {
        let folder = built(language);
        let game = play(&folder, "bot --set compile_seconds=120 --replay r");
        assert_eq!(game["seats"][0]["journal"]["logs"][0]["text"], "ready\n", "{language}");
        folder.run("export r").succeeds().lines().skip(1).take(1200).collect::<String>()
    });
    assert_has(&go, &["\"red\":\"reverse\"", "\"red\":\"left\""]);
    assert!(go == zig && go == assemblyscript);
}

#[test]
fn assemblyscripts_abort_gives_its_message_and_place() {
    let aborts = r#"(module (import "env" "abort" (func $abort (param i32 i32 i32 i32)))
        (memory (export "memory") 1) (data (i32.const 4) "\04\00\00\00n\00o\00\08\00\00\00a\00.\00t\00s\00")
        (func (export "IaMain") (call $abort (i32.const 8) (i32.const 16) (i32.const 3) (i32.const 5))))"#;
    let report =
        Folder::new().write("a.wasm", wat::parse_str(aborts).unwrap()).run("play a").succeeds();
    assert_has(&report, &["first trap", "aborted at a.ts:3:5: no"]);
}
