//! Many games: on two threads beside one, through the server and PostgreSQL beside neither, and
//! what they do to the server's memory and to the wait for a trial.

#[path = "../../tests/support/server.rs"]
mod server;
#[path = "../../tests/support/mod.rs"]
mod support;

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use server::{Caller, Server};

const BOTS: usize = 4;
const GAMES_PER_MATCH: u64 = 6;

fn main() {
    let parts: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let wanted = |part: &str| parts.is_empty() || parts.iter().any(|arg| arg == part);
    // On a private PostgreSQL, since a test's does not wait for the disk.
    let start = || {
        Server::launch(None, |command| command.arg("--no-demo").env_remove("STALLMANITE_WORKERS"))
    };
    if wanted("threads") {
        threads();
    }
    if wanted("rate") {
        let server = start();
        against_no_server(&server.admin(), "perfectionist", 40);
        against_no_server(&server.admin(), "save-all", 5000);
    }
    if wanted("trial") {
        trial_during_a_round_robin(&start().admin());
    }
    if wanted("memory") {
        memory(&start());
    }
}

fn threads() {
    let compare = |threads: u32| {
        let bots = "house:perfectionist house:perfectionist";
        let args = format!("compare {bots} --games 96 --seed 1 --threads {threads}");
        let start = Instant::now();
        support::run(support::repository(), args.split(' ')).succeeds();
        start.elapsed()
    };
    let [two, one] = [2, 1].map(compare);
    let ratio = one.div_duration_f64(two);
    println!(
        "compare with perfectionist: {one:.2?} on 1 thread, {two:.2?} on 2: {ratio:.2} times as fast"
    );
}

fn module(house_bot: &str) -> Vec<u8> {
    stallmanite_kit::house::module("conveyor", house_bot).unwrap().into_owned()
}

/// A contest named after a house bot, among copies of it whose trials are over.
fn open_contest(admin: &Caller, slug: &str, copies: usize) {
    let contest = json!({"slug": slug, "name": slug, "game": "conveyor", "house_bots": false, "ladder": false});
    admin.post("/contests", contest).is(201);
    for copy in 0..copies {
        admin.upload_bytes(slug, &format!("bot{copy}"), module(slug)).is(201);
    }
    play(admin, slug, 1);
}

/// Returns the finished tournament, and the time from its request to its end.
fn play(admin: &Caller, slug: &str, repeats: u64) -> (Value, Duration) {
    let bots = Vec::from_iter((0..BOTS).map(|copy| format!("bot{copy}")));
    let plan = json!({"format": "round_robin", "repeats": repeats, "seed": 1, "bots": bots});
    let start = Instant::now();
    let id = &admin.post(&format!("/contests/{slug}/tournaments"), plan).is(202)["id"];
    (admin.finished(id), start.elapsed())
}

fn against_no_server(admin: &Caller, house_bot: &str, repeats: u64) {
    open_contest(admin, house_bot, BOTS);
    let folder = tempfile::tempdir().unwrap();
    let files = Vec::from_iter((0..BOTS).map(|copy| format!("bot{copy}.wasm")));
    files
        .iter()
        .for_each(|file| std::fs::write(folder.path().join(file), module(house_bot)).unwrap());
    let alone = |repeats: u64| {
        let args = format!("tournament --json --seed 1 --repeats {repeats} {}", files.join(" "));
        let start = Instant::now();
        (support::run(folder.path(), args.split(' ')).json(), start.elapsed())
    };
    alone(1);

    let (expected, without) = alone(repeats);
    let (tournament, through) = play(admin, house_bot, repeats);
    let scores = |tournament: &Value| {
        Vec::from_iter(
            tournament["standings"].as_array().unwrap().iter().map(|row| row["mean_score"].clone()),
        )
    };
    assert_eq!(scores(&tournament), scores(&expected), "both play the same games");
    let games = repeats * GAMES_PER_MATCH;
    let [with_rate, without_rate] =
        [through, without].map(|time| games as f64 / time.as_secs_f64());
    println!(
        "{games} games of {house_bot}: {with_rate:.1} a second through the server, {without_rate:.1} without: {:.0}%",
        100.0 * with_rate / without_rate
    );
}

fn trial_during_a_round_robin(admin: &Caller) {
    const SLUG: &str = "big-ones";
    open_contest(admin, SLUG, 100);
    let upload_to_trial = || {
        let start = Instant::now();
        let version = &admin.upload_bytes(SLUG, "late", module(SLUG)).is(201)["version"];
        let is_back =
            |each: &Value| each["version"] == *version && each["trial"]["game_id"].is_i64();
        let versions =
            || admin.get(&format!("/contests/{SLUG}/bots/late")).is(200)["versions"].take();
        while !versions().as_array().unwrap().iter().any(is_back) {
            assert!(start.elapsed() < Duration::from_secs(60), "the trial never came back");
            std::thread::sleep(Duration::from_millis(2));
        }
        start.elapsed()
    };
    let median_wait = || {
        let mut waits = [(); 11].map(|()| upload_to_trial());
        waits.sort();
        waits[5]
    };
    let idle = median_wait();
    let bots = Vec::from_iter((0..100).map(|copy| format!("bot{copy}")));
    let (plan, start) = (json!({"format": "round_robin", "bots": bots}), Instant::now());
    let id = &admin.post(&format!("/contests/{SLUG}/tournaments"), plan).is(202)["id"];
    let busy = median_wait();
    assert_eq!(admin.get(&format!("/tournaments/{id}")).is(200)["status"], "running");
    let games = admin.finished(id)["games_done"].as_u64().unwrap();
    let workers = std::thread::available_parallelism().unwrap().get() as u32;
    let (whole, matches) = (start.elapsed(), (games / GAMES_PER_MATCH) as u32);
    let bound = 2 * idle + whole * workers / matches;
    println!("a round robin of 100 {SLUG}: {games} games in {whole:.1?}");
    println!(
        "  upload to trial result: {idle:.1?} idle, {busy:.1?} during it: {:.2} of twice the idle time plus a match",
        busy.div_duration_f64(bound)
    );
}

fn memory(server: &Server) {
    let admin = server.admin();
    open_contest(&admin, "save-all", BOTS);
    let resident_kib = || -> f64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        line.trim().trim_end_matches(" kB").parse().unwrap()
    };
    let after_each_ten_thousand = [(); 10].map(|()| {
        play(&admin, "save-all", 10_000u64.div_ceil(GAMES_PER_MATCH));
        resident_kib() / 1024.0
    });
    let [first, .., last] = after_each_ten_thousand;
    println!(
        "the server's memory: {first:.1} MiB after 10,000 games, {last:.1} after 100,000: {:+.0}%",
        100.0 * (last / first - 1.0)
    );
}
