//! A C++ bot's float32 net, beside the same source built for this machine with SSE2.

use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;
use stallmanite_referee::{Entrant, Fixture, Referee, Settings, conveyor};

use super::{median, meterings};

pub fn compare(referee: &Referee) {
    let given = json!({"duration": 100, "fuel": 100_000_000});
    let settings = Settings::new(&conveyor::description(), given.as_object().unwrap()).unwrap();
    for layer in ["by_rows", "by_columns"] {
        let source = format!("#define LAYER {layer}\n{}", include_str!("net.cpp"));
        let bot = referee.check(&meterings::clang(&source), &settings).unwrap();
        let seats = vec![Some(Entrant { name: layer.into(), bot })];
        let fixture = Fixture { settings: settings.clone(), seed: 1, seats, keep_journals: false };
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("net.cpp"), source).unwrap();
        let mut clang = Command::new("clang++");
        assert!(
            clang
                .args(["-O2", "net.cpp", "-o", "net"])
                .current_dir(&folder)
                .status()
                .unwrap()
                .success()
        );
        let (mut sandboxed, mut native) = (Vec::new(), Vec::new());
        for _ in 0..9 {
            sandboxed.push(on_the_clock(|| {
                referee.run(&fixture).unwrap().replay.result().seats[0].lost_turns == 0
            }));
            native.push(on_the_clock(|| {
                Command::new(folder.path().join("net")).status().unwrap().success()
            }));
        }
        let (sandboxed, native) = (median(sandboxed), median(native));
        let ratio = sandboxed.div_duration_f64(native);
        println!(
            "a float32 net, {layer}: {sandboxed:.2?}, natively {native:.2?}: {ratio:.2} times the time"
        );
    }
}

fn on_the_clock(succeeds: impl FnOnce() -> bool) -> Duration {
    let start = Instant::now();
    assert!(succeeds());
    start.elapsed()
}
