//! Today's metering beside the first, in CPU time: playing, misbehaving and compiling.

use std::process::Command;
use std::time::Duration;

use stallmanite_referee::{Entrant, Fixture, Referee, Settings, conveyor};

use super::{MODULES, median, timed};

const TOUCHER: &str = r#"(module (memory (export "memory") 512) (func (export "IaMain") (local $at i32)
    (loop (i32.store (local.get $at) (i32.const 1))
      (br 0 (local.set $at (i32.add (local.get $at) (i32.const 4096)))))))"#;
const SPIN: &str =
    r#"(module (memory (export "memory") 1) (func (export "IaMain") (loop (br 0))))"#;
const NEW: &str = r#"int *volatile last;
    extern "C" void IaMain() { while (true) last = new int[1000]; }"#;
const IOSTREAM: &str = r#"#include <iostream>
    extern "C" void IaMain() { std::cout << 1.5 << std::endl; }"#;
const CURRENT: u32 = stallmanite_referee::Versions::OF_PACKAGES.metering;
const RARE_FACETS: &str = include_str!("../../../../kit/src/cpp/rare_facets.c");

pub fn compare(referee: &Referee) {
    let (whole, trimmed) = (clang(IOSTREAM), clang(&format!("{RARE_FACETS}{IOSTREAM}")));
    for (what, second) in [("linked whole", &whole), ("without its rare facets", &trimmed)] {
        report(
            &format!("compiling a bot with iostream, {what}, of {} KB", second.len() / 1000),
            9,
            |at| {
                referee.for_metering([1, CURRENT][at]).unwrap().load([&whole, second][at]).unwrap();
            },
        );
    }
    let house = |name| std::fs::read(format!("{MODULES}/{name}.wasm")).unwrap();
    for (name, module, seats, games) in [
        ("four save-all", house("save-all"), 4, 500),
        ("four perfectionist", house("perfectionist"), 4, 15),
        ("an endless loop", wat::parse_str(SPIN).unwrap(), 1, 1),
        ("an endless loop of new", clang(NEW), 1, 1),
        ("touching 32 MiB and crashing", wat::parse_str(TOUCHER).unwrap(), 1, 1),
    ] {
        let mut fixtures = [1, CURRENT].map(|version| {
            let bot = referee.for_metering(version).unwrap().load(&module).unwrap();
            let seats = vec![Some(Entrant { name: name.into(), bot }); seats];
            let settings = Settings::defaults(&conveyor::description());
            Fixture { settings, seed: 0, seats, keep_journals: false }
        });
        report(&format!("a game of {name}"), games, |at| {
            fixtures[at].seed += 1;
            referee.run(&fixtures[at]).unwrap();
        });
    }
}

/// `work` is given 0 for the first metering and 1 for the present one, in turn.
fn report(what: &str, rounds: usize, mut work: impl FnMut(usize)) {
    let mut times: [Vec<Duration>; 2] = Default::default();
    for at in (0..rounds).flat_map(|_| 0..2) {
        timed(&mut times[at], || work(at));
    }
    let [first, second] = times.map(median);
    let ratio = first.div_duration_f64(second);
    println!("{what}: {second:.2?}, under metering 1 {first:.2?}: {ratio:.2} times as fast");
}

pub fn clang(source: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bot.cpp"), source).unwrap();
    let mut clang = Command::new("clang++");
    clang.args([
        "--target=wasm32-wasi",
        "-O2",
        "-msimd128",
        "-fno-exceptions",
        "-mexec-model=reactor",
    ]);
    clang.args(["-Wl,--export=IaMain,--strip-debug", "bot.cpp", "-o", "bot.wasm"]);
    assert!(clang.current_dir(&folder).status().unwrap().success());
    std::fs::read(folder.path().join("bot.wasm")).unwrap()
}
