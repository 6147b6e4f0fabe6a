//! `serve`, `worker` and `admin` as commands.

use rustix::process::Signal;
use serde_json::json;
use stallmanite_postgres::TestDatabase;

use crate::server::{Process, Server};
use crate::support::{Ran, stallmanite};
use crate::{idle_bot, open_cup};

pub fn password_in(output: &str) -> String {
    let rest = output.split_once("password: ").expect("a password is printed").1;
    rest.lines().next().unwrap().to_owned()
}

fn sign_in_as_admin(server: &Server, password: &str) -> u16 {
    server.stranger().post("/tokens", json!({"login": "admin", "password": password})).status
}

#[test]
fn only_the_first_start_prints_a_password_and_opens_the_demo() {
    let mut server =
        Server::launch(Some(TestDatabase::create()), |serve| serve.args(["--workers", "0"]));
    let password = password_in(&server.process.stdout());
    let contests = server.stranger().list("/contests");
    assert_eq!(contests.len(), stallmanite_referee::Registry::built_in().games().len());
    assert!(contests.iter().all(|contest| contest["bots"].as_u64() > Some(1)));

    server.restart(Signal::INT);
    assert!(!server.process.stdout().contains("password"));
    assert_eq!(sign_in_as_admin(&server, &password), 201);
    assert_eq!(server.stranger().list("/contests").len(), contests.len());
}

#[test]
fn a_locked_out_organiser_gets_back_in_whether_or_not_the_server_runs() {
    let mut server = Server::start_private();
    let data_dir = server.data_dir();
    let run = |args: &[&str]| Ran::from(stallmanite().args(args).arg("--data-dir").arg(&data_dir));
    run(&["serve", "--listen", "127.0.0.1:0"]).fails(1, "in use by another stallmanite");

    let jdoe = server.sign_up("jdoe");
    run(&["admin", "make-admin", "JDoe"]).succeeds();
    jdoe.get("/queue").is(200);
    run(&["admin", "reset-password", "nobody"]).fails(1, "no account with the login \"nobody\"");

    let first = password_in(&server.process.stdout());
    server.process.stop(Signal::KILL);
    let second = password_in(&run(&["admin", "reset-password"]).succeeds());
    server.restart(Signal::KILL);
    assert_eq!([first, second].map(|password| sign_in_as_admin(&server, &password)), [401, 201]);
}

#[test]
fn a_worker_plays_for_a_server_that_has_none() {
    let server = Server::launch(Some(TestDatabase::create()), |serve| {
        serve.args(["--no-demo", "--workers", "0"])
    });
    open_cup(&server);
    let admin = server.admin();
    for name in ["a", "b"] {
        admin.upload_bytes("cup", name, idle_bot(name)).is(201);
    }
    let started = admin.post("/contests/cup/tournaments", json!({"format": "round_robin"})).is(202);
    assert_eq!(admin.get("/queue").is(200)["workers"], json!([]));

    let mut worker = stallmanite();
    worker.args(["worker", "--workers", "1", "--listen", "127.0.0.1:0"]);
    let mut worker =
        Process::spawn(worker.env("DATABASE_URL", server.database.as_ref().unwrap().url()));
    let address = worker.address();
    admin.finished(&started["id"]);
    assert!(admin.at(&address).page("/metrics").text().contains("stallmanite_games_total"));
    assert_eq!(admin.at(&address).page("/healthz").status, 200);
    assert!(worker.stop(Signal::TERM).success());
}

#[test]
fn a_start_that_cannot_work_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap().to_string();
    let database = TestDatabase::create();
    let absent = database.url().replacen('@', ":hush@", 1).replace("/test_", "/absent_");
    for (args, url, cause) in [
        (&["worker"][..], "", "set DATABASE_URL"),
        (&["admin", "reset-password"], "", "there is no database in"),
        (&["serve", "--listen", "127.0.0.1:0"], "sqlite:hush.db", "postgres://"),
        (&["serve", "--listen", "127.0.0.1:0"], &absent, "does not exist"),
        (&["serve", "--listen", &taken], database.url(), "another port"),
        (&["serve", "--listen", "8080"], database.url(), "HOST:PORT"),
    ] {
        let mut command = stallmanite();
        command.args(args).env("DATABASE_URL", url).env("STALLMANITE_DATA_DIR", folder.path());
        assert!(!Ran::from(&mut command).fails(1, cause).contains("hush"));
    }
}
