//! The server's memory while it sends 1 GB of hand-ins, and the largest logs to eight readers.

use std::{fs, io, thread};

use reqwest::Method;
use rustix::process::Signal;
use serde_json::json;

use crate::server::{Caller, Server};
use crate::sql::Sql;
use crate::{contest, house_bot, judge, rest};

const BOTS: usize = 128;
/// Gives every version a module and a source of 4 MiB that no zip can shrink.
const SWELL: &str = "
    CREATE TEMP TABLE noise AS
    SELECT string_agg(sha512(n::text::bytea), '') AS bytes FROM generate_series(1, 65536) n;
    UPDATE chunks SET bytes = noise.bytes FROM noise;
    UPDATE versions SET source_name = 'bot.cpp', source = sha256, files_read = true";
/// Zeros take six bytes each in JSON.
const FLOOD: &str = r#"(module (import "stallmanite_v1" "log" (func $log (param i32 i32)))
    (memory (export "memory") 1) (func (export "IaMain") (call $log (i32.const 0) (i32.const 65536))))"#;

pub fn measure() -> bool {
    let settings = json!({"duration": 40, "log_turn_kib": 1024, "log_game_kib": 8192});
    let mut server =
        contest(1, json!({"house_bots": false, "ladder": false, "settings": settings}));
    let names = ["a", "b", "c", "d"];
    for name in names {
        server.admin().upload_bytes("cup", name, wat::parse_str(FLOOD).unwrap()).is(201);
    }
    let id = server.admin().post("/contests/cup/challenges", json!({"bots": names})).is(202)["id"]
        .take();
    let admin = server.admin();
    for bot in names.len()..BOTS {
        admin.upload_bytes("cup", &format!("bot-{bot}"), house_bot("idle")).is(201);
    }
    let mut sql = Sql::private(&server);
    rest(&mut sql);
    sql.run(SWELL).unwrap();
    let game = admin.get(&format!("/matches/{id}")).is(200)["games"][0]["id"].take();

    let (bytes, more) = growth(&mut server, |admin| fetch(admin, "/contests/cup/sources.zip"));
    let met = judge(&format!("MiB more for an export of {} MB", bytes / 1_000_000), more, 64.);
    let (bytes, more) = growth(&mut server, |admin| {
        let path = format!("/games/{game}/logs/red");
        thread::scope(|all| {
            let readers = [(); 8].map(|()| all.spawn(|| fetch(admin, &path)));
            readers.map(|reader| reader.join().unwrap())[0]
        })
    });
    met & judge(&format!("MiB more for eight logs of {} MB at once", bytes / 1_000_000), more, 64.)
}

fn fetch(caller: &Caller, path: &str) -> u64 {
    let answer = caller.request(Method::GET, path).send().unwrap();
    io::copy(&mut answer.error_for_status().unwrap(), &mut io::sink()).unwrap()
}

/// What `work` gives, and by how many MiB it makes a fresh server's memory peak.
fn growth(server: &mut Server, work: impl FnOnce(&Caller) -> u64) -> (u64, f64) {
    server.restart(Signal::TERM);
    let kib = |field: &str| -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
        line.trim().trim_end_matches(" kB").parse().unwrap()
    };
    server.admin().get("/contests/cup").is(200);
    let before = kib("VmRSS:");
    let bytes = work(&server.admin());
    (bytes, (kib("VmHWM:") - before) / 1024.)
}
