//! What an organiser trusts on contest day: real processes that are killed, starved and moved.

#[path = "../support/server.rs"]
mod server;
#[path = "../support/sql.rs"]
mod sql;
#[path = "../support/mod.rs"]
mod support;

mod automatic_backups;
mod backups;
mod builders;
mod certificates;
mod cluster;
mod crashes;
mod cup;
mod doctor;
mod outages;
mod pooler;
mod releases;
mod rush;
mod stranded;

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use server::{Caller, Process, Server, eventually};

/// A server on the database at `url`, with so many game workers.
fn serve(url: &str, workers: u8) -> Server {
    Server::launch(None, |command| {
        command.env("DATABASE_URL", url).args(["--no-demo", "--workers", &workers.to_string()])
    })
}

/// A `stallmanite worker` that plays one game at a time, and the address of its metrics.
fn work(url: &str) -> (Process, String) {
    work_with(url, &[])
}

fn work_with(url: &str, variables: &[(&str, &str)]) -> (Process, String) {
    let mut command = support::stallmanite();
    command.args(["worker", "--workers", "1", "--listen", "127.0.0.1:0"]).envs(variables.to_vec());
    let mut worker = Process::spawn(command.env("DATABASE_URL", url));
    let address = worker.address();
    (worker, address)
}

/// A command of `stallmanite` on a data folder.
fn in_folder(data_dir: &Path, arguments: &[&str]) -> Command {
    let mut command = support::stallmanite();
    command.args(arguments).arg("--data-dir").arg(data_dir);
    command
}

/// The findings on one subject, from `/health` or `doctor --json`.
fn checks(health: &Value, subject: &str) -> Vec<Value> {
    health["checks"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["subject"] == subject)
        .cloned()
        .collect()
}

/// Waits until an admin is given this verdict on a subject.
fn wait_for_check(admin: &Caller, subject: &str, verdict: &str) -> Value {
    eventually(&format!("a verdict of {verdict} on {subject}"), || {
        checks(&admin.get("/health").is(200), subject)
            .into_iter()
            .find(|it| it["verdict"] == verdict)
    })
}

/// Runs the `stallmanite restore` that a message offers, as a shell would.
fn follow_advice(message: &str) -> Command {
    let line = message.lines().find(|line| line.starts_with("    ") && line.contains(" restore "));
    let mut shell = Command::new("sh");
    shell.args(["-c", line.expect(message)]);
    support::isolate(&mut shell);
    shell
}

/// `stallmanite backup` or `restore`, on the database at `url`.
fn on_database(action: &str, file: &Path, url: &str) -> Command {
    let mut command = support::stallmanite();
    command.arg(action).arg(file).env("DATABASE_URL", url);
    command
}
