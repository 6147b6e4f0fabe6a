//! What an organiser trusts on contest day: real processes that are killed, starved and moved.

#[path = "../support/server.rs"]
mod server;
#[path = "../support/sql.rs"]
mod sql;
#[path = "../support/mod.rs"]
mod support;

mod backups;
mod cluster;
mod crashes;
mod cup;
mod outages;
mod pooler;
mod releases;
mod rush;

use std::path::Path;
use std::process::Command;

use server::{Process, Server};

/// A server on the database at `url`, with so many game workers.
fn serve(url: &str, workers: u8) -> Server {
    Server::launch(None, |command| {
        command.env("DATABASE_URL", url).args(["--no-demo", "--workers", &workers.to_string()])
    })
}

/// A `stallmanite worker` that plays one game at a time, and the address of its metrics.
fn work(url: &str) -> (Process, String) {
    let mut command = support::stallmanite();
    command.args(["worker", "--workers", "1", "--listen", "127.0.0.1:0"]);
    let mut worker = Process::spawn(command.env("DATABASE_URL", url));
    let address = worker.address();
    (worker, address)
}

/// `stallmanite backup` or `restore`, on the database at `url`.
fn on_database(action: &str, file: &Path, url: &str) -> Command {
    let mut command = support::stallmanite();
    command.arg(action).arg(file).env("DATABASE_URL", url);
    command
}
