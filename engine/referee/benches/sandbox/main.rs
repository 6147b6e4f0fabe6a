//! The referee beside its baselines: the same bots linked natively, and a process for each bot.

mod meterings;
mod net;
mod pipes;

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};
use stallmanite_bots::conveyor::{perfectionist, save_all};
use stallmanite_referee::{Compiler, Entrant, Fixture, Referee, Settings, conveyor};

const MODULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../bots/wasm/conveyor");

fn main() {
    pipes::echo_if_asked();
    let wanted = |part: &str| {
        let mut parts = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).peekable();
        parts.peek().is_none() || parts.any(|arg| arg == part)
    };
    let referee = Referee::new(None, Compiler::InProcess, stallmanite_languages::runtime).unwrap();
    if wanted("patrol") {
        let sandbox = against_native(&referee, "save-all", save_all::play, 2000);
        let pipes = median((0..15).map(|_| pipes::game()).collect());
        println!(
            "  4,800 round trips over pipes {pipes:.2?}: {:.1} times as fast",
            pipes.div_duration_f64(sandbox)
        );
    }
    if wanted("search") {
        against_native(&referee, "perfectionist", perfectionist::play, 9);
    }
    if wanted("net") {
        net::compare(&referee);
    }
    if wanted("meterings") {
        meterings::compare(&referee);
    }
}

/// Plays each seed both ways in turn, so that both meet the same load. Returns the sandbox's time.
fn against_native(referee: &Referee, name: &str, bot: impl Fn(), games: u64) -> Duration {
    let settings = Settings::defaults(&conveyor::description());
    let module = std::fs::read(format!("{MODULES}/{name}.wasm")).unwrap();
    let entrant = Entrant { name: name.into(), bot: referee.check(&module, &settings).unwrap() };
    let mut fixture =
        Fixture { settings, seed: 0, seats: vec![Some(entrant); 4], keep_journals: false };
    let (mut sandboxed, mut native, mut largest) = (Vec::new(), Vec::new(), 0);
    for seed in 1..=games {
        fixture.seed = seed;
        let replay = timed(&mut sandboxed, || referee.run(&fixture).unwrap().replay);
        let scores = timed(&mut native, || {
            stallmanite_sdk::conveyor::testing::Game::new(seed).play(|_| bot())
        });
        let same = replay.result().seats.iter().map(|seat| seat.score).eq(scores.0.map(i64::from));
        assert!(same, "seed {seed} gives another game natively");
        largest = largest.max(replay.to_bytes().len());
    }
    let (sandboxed, native) = (median(sandboxed), median(native));
    let ratio = sandboxed.div_duration_f64(native);
    println!(
        "a game of four {name}: {sandboxed:.2?}, natively {native:.2?}: {ratio:.2} times the time"
    );
    println!("  its largest replay: {largest} bytes");
    sandboxed
}

/// In this thread's CPU time.
fn timed<T>(times: &mut Vec<Duration>, work: impl FnOnce() -> T) -> T {
    let now = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap();
    let start = now();
    let result = work();
    times.push(now() - start);
    result
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
