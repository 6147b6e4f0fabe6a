//! A server under load, on loopback: `cargo bench -p stallmanite --bench load [-- PART [BOTS]]`.
//!
//! PART is `pages`, `rush` or, by default, `all`. BOTS, 1,000 by default, sizes the large contest of
//! `pages`, which stores 1,000 games for each bot: about 2 GB in the temporary folder.

#[path = "../../tests/support/server.rs"]
mod server;
#[path = "../../tests/support/sql.rs"]
mod sql;
#[path = "../../tests/support/mod.rs"]
mod support;

mod pages;
mod rush;

use std::process::ExitCode;
use std::time::Duration;

use serde_json::json;
use server::Server;

fn main() -> ExitCode {
    let mut args = std::env::args().skip(1).filter(|arg| !arg.starts_with('-'));
    let part = args.next().unwrap_or("all".into());
    let bots = args.next().map_or(1000, |bots| bots.parse().expect("BOTS is a number"));
    let mut met = true;
    if part == "all" || part == "pages" {
        met &= pages::measure(bots);
    }
    if part == "all" || part == "rush" {
        met &= rush::measure();
    }
    ExitCode::from(u8::from(!met))
}

/// A server as `serve` starts it, with a contest `cup` of so many bots.
fn contest(bots: usize, ladder: bool) -> Server {
    let server =
        Server::launch(None, |serve| serve.arg("--no-demo").env_remove("STALLMANITE_WORKERS"));
    let admin = server.admin();
    let cup = json!({"slug": "cup", "name": "Cup", "game": "conveyor", "house_bots": false, "ladder": ladder});
    admin.post("/contests", cup).is(201);
    for bot in 0..bots {
        let module = house_bot(["save-all", "idle"][bot % 2]);
        admin.upload_bytes("cup", &format!("bot-{bot}"), module).is(201);
    }
    server
}

fn house_bot(name: &str) -> Vec<u8> {
    stallmanite_kit::house::module("conveyor", name).expect("a house bot").into_owned()
}

/// The time that so many hundredths of the samples do not exceed, in milliseconds.
fn percentile(samples: &mut [Duration], hundredths: usize) -> f64 {
    samples.sort();
    samples[(samples.len() - 1) * hundredths / 100].as_secs_f64() * 1000.
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}
