//! From saving the C++ starter to reading a game's result, against clang alone on the same edit.

#[path = "../tests/support/mod.rs"]
mod support;

use std::fs;
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use support::Ran;

const ROUNDS: usize = 15;
const CLANG: &str = "--target=wasm32-wasi -O2 -fno-exceptions -mexec-model=reactor \
                     -Wl,--export=IaMain,--stack-first,-z,stack-size=1048576 bot/bot.cpp -o bot.wasm";

fn main() {
    let folder = tempfile::tempdir().unwrap();
    support::run(folder.path(), ["new", "bot", "--lang", "cpp"]).succeeds();
    let source = folder.path().join("bot/bot.cpp");
    let starter = fs::read_to_string(&source).unwrap();
    let time = |command: &mut Command| {
        let start = Instant::now();
        Ran::from(command.current_dir(folder.path())).succeeds();
        start.elapsed()
    };
    let play =
        || time(support::stallmanite().args(["play", "bot", "house:save-all", "--seed", "1"]));
    play();

    let mut times: [Vec<Duration>; 3] = Default::default();
    for _ in 0..ROUNDS {
        // The edit changes the module, so that no cache can answer for it.
        let stamp = SystemTime::UNIX_EPOCH.elapsed().unwrap().subsec_nanos();
        let edited =
            starter.replace("IaMain() {", &format!("IaMain() {{ SaveInt(\"edit\", {stamp});"));
        assert_ne!(edited, starter);
        fs::write(&source, edited).unwrap();
        times[0].push(time(Command::new("clang++").args(CLANG.split_whitespace())));
        times[1].push(play());
        times[2].push(play());
    }
    let medians = times.map(|mut times| {
        times.sort();
        times[ROUNDS / 2].as_secs_f64()
    });
    for (what, median) in ["clang alone", "edit, then play", "play again"].iter().zip(medians) {
        println!("{what:16} {:6.0} ms  {:.2} x clang", median * 1e3, median / medians[0]);
    }
}
