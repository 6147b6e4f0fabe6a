//! The last minute before a deadline: a class uploads while a hall watches a tournament.

use std::io::{BufRead, BufReader};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use reqwest::Method;
use rustix::process::Signal;
use serde_json::json;

use crate::server::{Answer, Caller};
use crate::{contest, house_bot, percentile, verdict};

const BROWSERS: usize = 200;
const UPLOADS: u32 = 100;
const MINUTE: Duration = Duration::from_secs(60);

#[derive(Default)]
struct Tally {
    times: Vec<Duration>,
    failures: usize,
}

impl Tally {
    fn time(&mut self, status: u16, request: impl FnOnce() -> Answer) -> Duration {
        let started = Instant::now();
        self.failures += usize::from(request().status != status);
        self.times.push(started.elapsed());
        started.elapsed()
    }

    fn report(what: &str, tallies: Vec<Tally>) -> bool {
        let failures: usize = tallies.iter().map(|tally| tally.failures).sum();
        let mut times: Vec<_> = tallies.into_iter().flat_map(|tally| tally.times).collect();
        let [median, tail, most] = [50, 95, 100].map(|share| percentile(&mut times, share));
        println!(
            "  {} {what}, {failures} failed: {}; median {median:.0} ms, 95% {tail:.0}, longest {most:.0}",
            times.len(),
            verdict(failures == 0)
        );
        failures == 0
    }
}

pub fn measure() -> bool {
    let mut server = contest(100, true);
    let admin = server.admin();
    let class: Vec<_> =
        (0..UPLOADS).map(|pupil| server.sign_up(&format!("pupil{pupil}"))).collect();
    let request = json!({"format": "round_robin", "repeats": 100});
    let id = admin.post("/contests/cup/tournaments", request).is(202)["id"].take();
    let summary = || admin.get(&format!("/tournaments/{id}/summary")).is(200);

    println!(
        "\n{BROWSERS} browsers on the leaderboard, a tournament, and {UPLOADS} uploads in a minute"
    );
    let visitors = [(); BROWSERS].map(|()| server.stranger());
    let streams = visitors.each_ref().map(|visitor| {
        let stream = visitor.request_at(Method::GET, "/events?about=contest:cup").send().unwrap();
        BufReader::new(stream.error_for_status().unwrap())
    });
    let stale = [(); BROWSERS].map(|()| AtomicBool::new(false));
    let (before, started) = (summary()["games_done"].as_u64().unwrap(), Instant::now());
    thread::scope(|all| {
        let listeners = streams.into_iter().zip(&stale).map(|(stream, stale)| {
            all.spawn(move || {
                let lines = stream.lines().map_while(Result::ok);
                lines
                    .filter(|line| line == "event: changed")
                    .for_each(|_| stale.store(true, Relaxed));
            })
        });
        let listeners: Vec<_> = listeners.collect();
        let browsers = visitors.iter().zip(&stale);
        let browsers =
            browsers.map(|(visitor, stale)| all.spawn(move || watch(visitor, stale, started)));
        let browsers: Vec<_> = browsers.collect();
        let pupils =
            class.iter().zip(0..).map(|(pupil, turn)| all.spawn(move || hand_in(pupil, turn)));
        let pupils: Vec<_> = pupils.collect();
        let [uploads, loads] = [pupils, browsers]
            .map(|threads| threads.into_iter().map(|each| each.join().unwrap()).collect());

        let (after, seconds) = (summary(), started.elapsed().as_secs_f64());
        let pace = (after["games_done"].as_u64().unwrap() - before) as f64 / seconds;
        let open = listeners.iter().filter(|listener| !listener.is_finished()).count();
        let held = open == BROWSERS && after["status"] == "running";
        println!(
            "  {open} streams still open, tournament {} at {pace:.0} games a second: {}",
            after["status"],
            verdict(held)
        );
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id()));
        if let Some(peak) =
            status.unwrap_or_default().lines().find_map(|line| line.strip_prefix("VmHWM:"))
        {
            println!("  the server's peak memory: {}", peak.trim());
        }
        // This ends the streams.
        server.process.stop(Signal::TERM);
        held & Tally::report("uploads", uploads) & Tally::report("page loads", loads)
    })
}

/// Fetches the page again after each change, pausing as web/scripts/live.js does.
fn watch(visitor: &Caller, stale: &AtomicBool, started: Instant) -> Tally {
    let mut tally = Tally::default();
    while started.elapsed() < MINUTE {
        let mut pause = Duration::from_millis(100);
        if stale.swap(false, Relaxed) {
            let took = tally.time(200, || visitor.page("/contests/cup"));
            pause = (4 * took).clamp(Duration::from_millis(1500), Duration::from_secs(15));
        }
        sleep(pause.min(MINUTE.saturating_sub(started.elapsed())));
    }
    tally
}

fn hand_in(pupil: &Caller, turn: u32) -> Tally {
    // A custom section makes it a module of its own, which the server has to compile.
    let mut module = house_bot("save-all");
    module.extend([0, 5, 0].into_iter().chain(turn.to_le_bytes()));
    sleep(MINUTE * turn / UPLOADS);
    let mut tally = Tally::default();
    tally.time(201, || pupil.upload_bytes("cup", &format!("pupil{turn}"), module));
    tally
}
