//! A class on one laptop, on loopback: `cargo bench -p stallmanite --bench classroom [-- PART...]`.
//!
//! The parts are `lesson`, `flood`, `viewers`, `ladder`, `tournament` and `export`. `STALLMANITE_BIN` names another
//! build of the program to measure.

#[path = "../../tests/support/server.rs"]
mod server;
#[path = "../../tests/support/sql.rs"]
mod sql;
#[path = "../../tests/support/mod.rs"]
mod support;

mod export;
mod flood;
mod ladder;
mod lesson;
mod tournament;
mod viewers;

use std::process::{Command, ExitCode};
use std::time::Duration;

use serde_json::{Value, json};
use server::{Server, eventually};
use sql::Sql;

fn main() -> ExitCode {
    let asked: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let parts = [
        ("lesson", lesson::measure as fn() -> bool),
        ("flood", flood::measure),
        ("viewers", viewers::measure),
        ("ladder", ladder::measure),
        ("tournament", tournament::measure),
        ("export", export::measure),
    ];
    let mut met = true;
    for (name, measure) in parts {
        if asked.is_empty() || asked.iter().any(|part| part == name) {
            println!("\n{name}");
            met &= measure();
        }
    }
    ExitCode::from(u8::from(!met))
}

/// A server on its own PostgreSQL, with a contest `cup`, of conveyor unless its `fields` say otherwise.
fn contest(workers: usize, fields: Value) -> Server {
    let server = Server::launch(None, |serve| {
        serve.arg("--no-demo").env("STALLMANITE_WORKERS", workers.to_string());
        if let Some(program) = std::env::var_os("STALLMANITE_BIN") {
            let mut other = Command::new(program);
            other.args(serve.get_args()).env_remove("DATABASE_URL");
            other.envs(serve.get_envs().filter_map(|(name, value)| Some((name, value?))));
            *serve = other;
        }
        serve
    });
    let mut cup = json!({"slug": "cup", "name": "Cup", "game": "conveyor"});
    cup.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    server.admin().post("/contests", cup).is(201);
    server
}

fn house_bot(name: &str) -> Vec<u8> {
    stallmanite_kit::house::module("conveyor", name).expect("a house bot").into_owned()
}

/// Waits until nothing is queued or due.
fn rest(sql: &mut Sql) {
    let busy = "SELECT (SELECT count(*) FROM queue) + count(*) FROM contest_counters
                WHERE ladder_asked > ladder_done OR refit_asked > refit_done";
    eventually("the server to rest", || (sql.number(busy) == 0).then_some(()));
}

/// The CPU time of the server's process so far, without PostgreSQL's.
fn cpu_time(server: &Server) -> Duration {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", server.process.id())).unwrap();
    let ticks = stat.rsplit(')').next().unwrap().split_whitespace().skip(11).take(2);
    Duration::from_millis(10 * ticks.map(|count| count.parse::<u64>().unwrap()).sum::<u64>())
}

/// The time that so many hundredths of the samples do not exceed.
fn percentile(mut samples: Vec<Duration>, hundredths: usize) -> Duration {
    samples.sort();
    samples[(samples.len() * hundredths).div_ceil(100).max(1) - 1]
}

/// Prints a figure beside its target, and says whether it is met.
fn judge(what: &str, figure: f64, most: f64) -> bool {
    let verdict = if figure <= most { "met" } else { "MISSED" };
    println!("  {what}: {figure:.2}, at most {most}: {verdict}");
    figure <= most
}
