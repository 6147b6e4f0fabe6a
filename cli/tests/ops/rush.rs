//! A class hands in at the last moment, and the final starts straight after the deadline.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::net::TcpStream;

use reqwest::Method;
use rustix::process::Signal;
use serde_json::{Value, json};
use stallmanite_referee::{Digest, Registry, Replay};

use crate::server::{Answer, Server, eventually};
use crate::sql::Sql;

const CLASS: usize = 150;

/// A module that no other pupil or attempt has.
fn module(pupil: usize, attempt: &str, padding: usize) -> Vec<u8> {
    let data = format!("{pupil} {attempt} {}", "x".repeat(padding));
    let text = format!(
        r#"(module (memory (export "memory") 8) (data (i32.const 0) "{data}") (func (export "IaMain")))"#
    );
    wat::parse_str(text).unwrap()
}

fn form(pupil: usize, file: &[u8]) -> Vec<u8> {
    let part = |name| format!("--cut\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n");
    let head = format!("{}p{pupil}\r\n{}", part("name"), part("file"));
    [head.as_bytes(), file, b"\r\n--cut--\r\n"].concat()
}

fn send(server: &Server, pupil: usize, file: &[u8], query: &str) -> Answer {
    let caller = server.with_token(&format!("token-{pupil}"));
    let request = caller.request(Method::POST, &format!("/contests/cup/bots{query}"));
    request
        .header("content-type", "multipart/form-data; boundary=cut")
        .body(form(pupil, file))
        .into()
}

/// Sends an upload whole, and closes the connection without waiting for a word.
fn send_and_hang_up(server: &Server, pupil: usize, file: &[u8]) {
    let body = form(pupil, file);
    let head = format!(
        "POST /api/v1/contests/cup/bots HTTP/1.1\r\nHost: cup\r\nAuthorization: Bearer token-{pupil}\r\n\
         Content-Type: multipart/form-data; boundary=cut\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    stream.write_all(&[head.as_bytes(), &body].concat()).unwrap();
}

/// What a pupil hands in during the rush, and gives the last of it that is a bot.
fn hand_in(server: &Server, pupil: usize) -> Vec<u8> {
    let last = module(pupil, "last", if pupil.is_multiple_of(2) { 0 } else { 315_000 });
    let store = |file: &[u8]| send(server, pupil, file, "?wait=false").is(202);
    if pupil.is_multiple_of(5) {
        store(&module(pupil, "earlier and larger", 400_000));
    }
    if pupil.is_multiple_of(3) {
        send_and_hang_up(server, pupil, &last);
    } else {
        assert_eq!(store(&last)["status"], "checking");
    }
    if pupil % 30 == 1 {
        store(b"not a module");
    }
    last
}

#[test]
fn the_final_plays_each_contestants_last_upload_in_time() {
    let mut server = Server::start();
    let url = server.database.as_ref().unwrap().url().to_owned();
    let (mut sql, mut brake) = (Sql::connect(&url), Sql::connect(&url));
    let contest = json!({
        "slug": "cup", "name": "Cup", "game": "conveyor", "house_bots": false, "ladder": false,
        "settings": {"duration": 4},
    });
    server.admin().post("/contests", contest).is(201);
    // Accounts with no password, whose hashing would take most of this test.
    sql.run(&format!(
        "WITH new AS (INSERT INTO users (login) SELECT 'p' || n FROM generate_series(0, {CLASS}) n
                      RETURNING id, login)
         INSERT INTO tokens (user_id, sha256)
         SELECT id, sha256(('token-' || substr(login, 2))::bytea) FROM new"
    ))
    .unwrap();
    for pupil in (0..CLASS).step_by(10) {
        send(&server, pupil, &module(pupil, "old", 0), "").is(201);
    }

    // However fast the machine, no check ends before the final is asked for.
    brake.run("BEGIN; LOCK versions IN SHARE MODE").unwrap();
    let mut expected = BTreeMap::from([(CLASS, module(CLASS, "first in line", 0))]);
    send(&server, CLASS, &expected[&CLASS], "?wait=false").is(202);
    std::thread::scope(|class| {
        let server = &server;
        let row =
            |first| move || Vec::from_iter((first..first + 10).map(|p| (p, hand_in(server, p))));
        let rows = Vec::from_iter((0..CLASS).step_by(10).map(|first| class.spawn(row(first))));
        expected.extend(rows.into_iter().flat_map(|row| row.join().unwrap()));
    });
    let sent = 1 + CLASS + CLASS / 5 + CLASS / 30;
    eventually("the queue to show every hand-in", || {
        let queue = server.admin().get("/queue").is(200);
        (queue["hand_ins"].as_array().unwrap().len() == sent).then_some(())
    });
    let now = sql.texts("SELECT to_json(now()) #>> '{}'").remove(0);
    server.admin().patch("/contests/cup", json!({"deadline": now})).is(200);
    let late = send(&server, 7, &module(7, "late", 0), "").fails(403, "deadline");
    assert_eq!(late["code"], "deadline_passed");
    let request = json!({"format": "swiss", "rounds": 1, "games_per_match": 1});
    let started = server.admin().post("/contests/cup/tournaments", request).is(202);
    assert_eq!(started["waiting_for_hand_ins"], sent);

    server.restart(Signal::KILL);
    drop(brake);
    let admin = server.admin();
    let mut archive =
        zip::ZipArchive::new(Cursor::new(admin.get("/contests/cup/sources.zip").body));
    let mut index = String::new();
    archive.as_mut().unwrap().by_name("index.csv").unwrap().read_to_string(&mut index).unwrap();
    assert_eq!(index.lines().count(), 1 + expected.len());
    assert_eq!(admin.finished(&started["id"])["waiting_for_hand_ins"], Value::Null);

    let mut played = Vec::new();
    for game in admin.list(&format!("/tournaments/{}/games", started["id"])) {
        let replay = admin.get(&format!("/games/{}/replay", game["id"])).body;
        let replay = Replay::read(&replay, Registry::built_in()).unwrap();
        played.extend(replay.modules().iter().flatten().map(Digest::to_string));
    }
    played.sort_unstable();
    played.dedup();
    let mut expected = Vec::from_iter(expected.values().map(|file| Digest::of(file).to_string()));
    expected.sort_unstable();
    assert_eq!(played, expected);
    assert!(expected.iter().all(|sha256| index.contains(sha256)));
}
