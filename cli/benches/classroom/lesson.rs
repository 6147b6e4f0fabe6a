//! 40 contestants of connect-four, whose Python bots search for about 50 ms of native time a move.
//! Three loop for ever. Each makes a run every two minutes and an upload every ten, and has the
//! leaderboard open. One floods the server with challenges, and marking starts halfway.

use std::io::{BufRead, BufReader};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use rustix::process::Signal;
use serde_json::json;

use crate::server::{Answer, Caller};
use crate::sql::Sql;
use crate::{contest, cpu_time, judge, percentile, rest};

const CLASS: u32 = 40;
const ENDLESS: [u32; 3] = [5, 18, 31];
const BETWEEN_RUNS: Duration = Duration::from_secs(120);
const BETWEEN_UPLOADS: Duration = Duration::from_secs(600);
const LESSON: Duration = Duration::from_secs(120);
pub const SEARCHER: &str = include_str!("searcher.py");
/// A run that has not ended by then counts as having taken this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Pupil {
    number: u32,
    caller: Caller,
    source: String,
}

impl Pupil {
    /// Each one is new to the server, as an edited file would be.
    fn form(&self) -> Form {
        let source = format!("{}\n# {:?}\n", self.source, Instant::now());
        Form::new().part("file", Part::text(source).file_name("bot.py"))
    }

    fn send(&self, route: &str, form: Form) -> Answer {
        self.caller.request(Method::POST, &format!("/contests/cup/{route}")).multipart(form).into()
    }

    fn upload(&self) {
        let status =
            self.send("bots", self.form().text("name", format!("bot{}", self.number))).status;
        assert!(matches!(status, 201 | 202), "an upload got {status}");
    }

    /// From asking for a run to having its result.
    fn run(&self) -> Duration {
        let started = Instant::now();
        let id = self
            .send(
                "runs",
                self.form().text("opponents", "careful").text("seed", self.number.to_string()),
            )
            .is(202)["id"]
            .take();
        while started.elapsed() < PATIENCE {
            let run = self.caller.get(&format!("/runs/{id}?wait=10")).is(200);
            assert_ne!(run["status"], "refused", "{run}");
            if run["status"] == "finished" {
                break;
            }
        }
        started.elapsed()
    }

    /// The times in the lesson at which it does what it does `every` so often.
    fn times(&self, every: Duration, start: Instant) -> impl Iterator<Item = ()> + use<> {
        let first = every * self.number / CLASS;
        let offsets = (0..).map(move |n| first + every * n).take_while(|&at| at < LESSON);
        offsets.map(move |at| sleep(at.saturating_sub(start.elapsed())))
    }
}

pub fn measure() -> bool {
    let mut server = contest(2, json!({"game": "connect-four", "ladder": false}));
    let (admin, mut sql) = (server.admin(), Sql::private(&server));
    let pupil = |number| {
        let mistake = "\n\ndef play(view):\n    while True:\n        pass\n";
        let source = [SEARCHER, if ENDLESS.contains(&number) { mistake } else { "" }].concat();
        Pupil { number, caller: server.sign_up(&format!("pupil{number}")), source }
    };
    let class: Vec<_> = (0..CLASS).map(pupil).collect();
    class.iter().for_each(Pupil::upload);
    rest(&mut sql);
    let before = cpu_time(&server);
    let idle: Vec<_> = class.iter().map(|pupil| (pupil.number, pupil.run())).collect();
    println!("  a run takes {:.1?} of CPU on average", (cpu_time(&server) - before) / CLASS);

    let milestone = json!({"name": "Win", "opponents": ["random"], "seeds": 2, "marks": 1});
    admin.post("/contests/cup/milestones", milestone).is(201);
    server.admin().patch("/contests/cup", json!({"ladder": true})).is(200);
    let stale = [(); CLASS as usize].map(|()| AtomicBool::new(false));
    let (before, start) = (cpu_time(&server), Instant::now());
    let (busy, pages) = thread::scope(|all| {
        let (mut runs, mut others, mut pages) = (Vec::new(), Vec::new(), Vec::new());
        others.push(all.spawn(|| {
            flood(&class[0].caller, ["bot0", "bot1"], 40);
            sleep(LESSON / 2);
            admin.post("/contests/cup/marking", json!({})).is(202);
        }));
        for (pupil, stale) in class.iter().zip(&stale) {
            all.spawn(move || listen(&pupil.caller, stale));
            pages.push(all.spawn(move || watch(&pupil.caller, stale, start)));
            let uploads = pupil.times(BETWEEN_UPLOADS, start);
            others.push(all.spawn(move || uploads.for_each(|()| pupil.upload())));
            let waits = pupil.times(BETWEEN_RUNS, start).map(|()| (pupil.number, pupil.run()));
            runs.push(all.spawn(move || waits.collect::<Vec<_>>()));
        }
        let busy: Vec<_> = runs.into_iter().flat_map(|each| each.join().unwrap()).collect();
        let pages: Vec<_> = pages.into_iter().flat_map(|each| each.join().unwrap()).collect();
        others.into_iter().for_each(|each| each.join().unwrap());
        let games = ["challenge", "marking", "practice", "ladder"].map(|kind| {
            let count = format!(
                "SELECT count(*) FROM games JOIN matches m ON m.id = match_id WHERE kind = '{kind}'"
            );
            format!("{} {kind}", sql.number(&count))
        });
        let cores = (cpu_time(&server) - before).div_duration_f64(start.elapsed());
        println!("  {} runs, and games: {}; on {cores:.2} cores", busy.len(), games.join(", "));
        // This ends the streams.
        server.process.stop(Signal::TERM);
        (busy, pages)
    });
    println!("  {} leaderboards, 95% within {:.0?}", pages.len(), percentile(pages.clone(), 95));

    let mut met = true;
    for (whose, left_out) in [("every run", &[][..]), ("the sound bots' runs", &ENDLESS)] {
        let [idle, busy] = [&idle, &busy].map(|waits| {
            let kept = waits.iter().filter(|(number, _)| !left_out.contains(number));
            percentile(kept.map(|&(_, wait)| wait).collect(), 95)
        });
        let what = format!("{whose}, 95% within {busy:.0?}, against {idle:.0?} idle");
        met &= judge(&what, busy.div_duration_f64(idle), 4.);
    }
    met
}

pub fn flood(pupil: &Caller, bots: [&str; 2], count: usize) {
    for _ in 0..count {
        pupil.post("/contests/cup/challenges", json!({"bots": bots})).is(202);
    }
}

fn listen(visitor: &Caller, stale: &AtomicBool) {
    let stream = visitor.request_at(Method::GET, "/events?about=contest:cup").send().unwrap();
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    lines.filter(|line| line == "event: changed").for_each(|_| stale.store(true, Relaxed));
}

/// Fetches the leaderboard again after each change, pausing as web/scripts/live.js does.
fn watch(visitor: &Caller, stale: &AtomicBool, start: Instant) -> Vec<Duration> {
    let mut times = Vec::new();
    while start.elapsed() < LESSON {
        if stale.swap(false, Relaxed) {
            let asked = Instant::now();
            visitor.page("/contests/cup").is(200);
            times.push(asked.elapsed());
            sleep(
                (4 * asked.elapsed()).clamp(Duration::from_millis(1500), Duration::from_secs(15)),
            );
        } else {
            sleep(Duration::from_millis(100));
        }
    }
    times
}
