//! Signals in mid-tournament.

use std::fs;
use std::path::Path;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use stallmanite_postgres::{Postgres, TestDatabase};

use crate::cup::{self, Held};
use crate::server::{Caller, Process, Server, eventually};
use crate::sql::Sql;
use crate::support::Ran;
use crate::{serve, work};

fn postmaster(data_dir: &Path) -> Pid {
    let lock = fs::read_to_string(data_dir.join("postgres/postmaster.pid")).unwrap();
    Pid::from_raw(lock.lines().next().unwrap().parse().unwrap()).unwrap()
}

fn kill_postgres(data_dir: &Path, admin: &Caller) {
    let killed = postmaster(data_dir);
    kill_process(killed, Signal::KILL).unwrap();
    let lock = data_dir.join("postgres/postmaster.pid");
    eventually("a new PostgreSQL", || {
        let lock = fs::read_to_string(&lock).ok()?;
        let is_new = lock.lines().next()? != killed.as_raw_nonzero().to_string();
        (is_new && admin.page("/healthz").status == 200).then_some(())
    });
}

#[test]
fn another_worker_takes_over_from_one_that_is_killed() {
    let database = TestDatabase::create();
    let (server, (mut worker, _)) = (serve(database.url(), 0), work(database.url()));
    cup::open(&server.admin());
    let held = Held::midway(&server.admin(), Sql::connect(database.url()));
    worker.stop(Signal::KILL);
    let id = held.release();
    let _successor = work(database.url());
    cup::assert_recovers(&server.admin(), &id);
}

#[test]
fn a_worker_paused_inside_a_transaction_holds_up_no_other() {
    let database = TestDatabase::create();
    let (server, (mut worker, _)) = (serve(database.url(), 0), work(database.url()));
    cup::open(&server.admin());
    let held = Held::midway(&server.admin(), Sql::connect(database.url()));
    kill_process(Pid::from_raw(worker.id() as i32).unwrap(), Signal::STOP).unwrap();
    let id = held.release();
    let _successor = work(database.url());
    cup::assert_recovers(&server.admin(), &id);
    worker.stop(Signal::KILL);
}

#[test]
fn a_killed_server_goes_on_after_a_restart() {
    let mut server = Server::start_private();
    cup::open(&server.admin());
    let held = Held::midway(&server.admin(), Sql::private(&server));
    server.restart(Signal::KILL);
    cup::assert_recovers(&server.admin(), &held.release());
}

#[test]
fn a_power_cut_leaves_a_stale_lock_and_loses_nothing() {
    let mut server = Server::start_private();
    cup::open(&server.admin());
    let held = Held::midway(&server.admin(), Sql::private(&server));
    // The server is frozen first, so that it cannot start PostgreSQL again.
    let postmaster = postmaster(&server.data_dir());
    kill_process(Pid::from_raw(server.process.id() as i32).unwrap(), Signal::STOP).unwrap();
    kill_process(postmaster, Signal::KILL).unwrap();
    server.process.stop(Signal::KILL);
    assert!(server.data_dir().join("postgres/postmaster.pid").exists());

    server.restart(Signal::KILL);
    cup::assert_recovers(&server.admin(), &held.release());
}

#[test]
fn a_killed_private_postgresql_is_started_again() {
    let server = Server::start_private();
    cup::open(&server.admin());
    let held = Held::midway(&server.admin(), Sql::private(&server));
    kill_postgres(&server.data_dir(), &server.admin());
    cup::assert_recovers(&server.admin(), &held.release());
}

#[test]
fn servers_and_workers_outlive_a_killed_external_postgresql() {
    let folder = tempfile::tempdir().unwrap();
    let postgres = Postgres::start(folder.path()).unwrap();
    let (server, _worker) = (serve(postgres.url(), 0), work(postgres.url()));
    cup::open(&server.admin());
    let held = Held::midway(&server.admin(), Sql::connect(postgres.url()));
    kill_postgres(folder.path(), &server.admin());
    cup::assert_recovers(&server.admin(), &held.release());
}

#[test]
fn sigterm_hands_back_a_game_that_would_run_for_minutes() {
    let database = TestDatabase::create();
    let (front, mut sql) = (serve(database.url(), 0), Sql::connect(database.url()));
    let contest = json!({
        "slug": "slow", "name": "Slow", "game": "conveyor", "house_bots": false, "ladder": false,
        "settings": {"fuel": 10_000_000_000u64},
    });
    front.admin().post("/contests", contest).is(201);
    let spin = r#"(module (memory (export "memory") 1) (func (export "IaMain") (loop (br 0))))"#;
    front.admin().upload_bytes("slow", "spin", wat::parse_str(spin).unwrap()).is(201);

    let trial = || front.admin().get("/matches/1").is(200)["status"].take();
    let mut hands_back = |process: &mut Process| {
        eventually("the game to start", || (trial() == "running").then_some(()));
        assert!(process.stop(Signal::TERM).success(), "{}", process.log());
        assert_eq!(trial(), "queued");
        assert_eq!(
            sql.number("SELECT sum(attempts) FROM graphile_worker.jobs"),
            0,
            "it counts as no failed start"
        );
        assert_eq!(front.admin().get("/queue").is(200)["workers"], json!([]));
    };
    hands_back(&mut work(database.url()).0);
    hands_back(&mut serve(database.url(), 1).process);
}

#[test]
fn a_second_server_on_a_data_folder_is_refused_and_the_first_stops_its_postgresql() {
    let mut server = Server::start_private();
    let mut second = crate::support::stallmanite();
    second.args(server.command.get_args());
    Ran::from(&mut second).fails(1, "is in use by another stallmanite");
    server.stranger().page("/healthz").is(200);

    let postmaster = postmaster(&server.data_dir());
    assert!(server.process.stop(Signal::TERM).success());
    assert!(rustix::process::test_kill_process(postmaster).is_err());
}
