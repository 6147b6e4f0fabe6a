//! A database that is away, and a disk that is full.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::{Value, json};
use stallmanite_postgres::Postgres;

use crate::cup::{self, Held};
use crate::server::{Answer, Caller, PASSWORD, Server, eventually};
use crate::sql::Sql;
use crate::{serve, work};

#[track_caller]
fn assert_unavailable(answer: &Answer) {
    assert_eq!(answer.fails(503, "try again")["code"], "unavailable");
    assert!(answer.headers.contains_key("retry-after"));
}

fn wait_until_healthy(caller: &Caller) {
    eventually("health", || (caller.page("/healthz").status == 200).then_some(()));
}

#[test]
fn with_the_database_away_requests_get_a_503_and_then_all_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let postgres = Postgres::start(folder.path()).unwrap();
    let (server, (_worker, metrics)) = (serve(postgres.url(), 0), work(postgres.url()));
    let (admin, contestant) = (server.admin(), server.sign_up("jdoe"));
    cup::open(&admin);
    let held = Held::midway(&admin, Sql::connect(postgres.url()));

    drop(postgres);
    let account = json!({"login": "late", "password": PASSWORD});
    // Each waits a few seconds for the database.
    std::thread::scope(|all| {
        all.spawn(|| assert_unavailable(&admin.page("/healthz")));
        all.spawn(|| assert_unavailable(&admin.at(&metrics).page("/healthz")));
        all.spawn(|| assert_unavailable(&admin.get("/contests/cup/leaderboard")));
        all.spawn(|| assert_unavailable(&admin.post("/users", account)));
        all.spawn(|| {
            assert_unavailable(&contestant.upload_bytes("cup", "jdoe", cup::house_bot("idle")))
        });
        all.spawn(|| assert_eq!(admin.page("/contests/cup").status, 503));
    });
    admin.page("/metrics").is(200);

    let _postgres = Postgres::start(folder.path()).unwrap();
    wait_until_healthy(&admin);
    cup::assert_recovers(&admin, &held.release());
    admin.get("/contests/cup/bots/jdoe").is(404);
    assert_eq!(
        contestant.upload_bytes("cup", "jdoe", cup::house_bot("idle")).is(201)["version"],
        1
    );
}

/// A file system in memory, with room for one cluster.
pub struct SmallDisk(PathBuf);

impl SmallDisk {
    pub fn mount(folder: &Path) -> Option<SmallDisk> {
        fs::create_dir_all(folder).unwrap();
        let mut mount = Command::new("mount");
        let mounted = mount.args(["-t", "tmpfs", "-o", "size=128m", "small"]).arg(folder).output();
        mounted.is_ok_and(|output| output.status.success()).then(|| SmallDisk(folder.to_owned()))
    }

    /// Leaves so many bytes free, until the file that it gives is dropped.
    pub fn fill(&self, free: u64) -> File {
        let mut ballast = tempfile::tempfile_in(&self.0).unwrap();
        let full = io::copy(&mut io::repeat(1), &mut ballast).unwrap_err();
        assert_eq!(full.kind(), io::ErrorKind::StorageFull);
        ballast.set_len(ballast.metadata().unwrap().len() - free).unwrap();
        ballast
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg("--lazy").arg(&self.0).status();
        let _ = fs::remove_dir(&self.0);
        let _ = fs::remove_dir(self.0.parent().unwrap());
    }
}

/// A bot with 256 KiB that no other has, and that cannot be compressed.
fn bulky_bot() -> Vec<u8> {
    let mut module =
        wat::parse_str(r#"(module (memory (export "memory") 1) (func (export "IaMain")))"#)
            .unwrap();
    // A custom section of 2^18 bytes, whose name is empty.
    module.extend([0, 0x80, 0x80, 0x10, 0]);
    File::open("/dev/urandom").unwrap().take((1 << 18) - 1).read_to_end(&mut module).unwrap();
    module
}

/// Uploads until one is refused, and keeps those that were acknowledged.
fn upload_until_full(contestant: &Caller, stored: &mut Vec<(Value, Vec<u8>)>) {
    for _ in 0..40 {
        let module = bulky_bot();
        // One that is stored may have to wait for room to be checked.
        let form = Form::new().text("name", "jdoe").part("file", Part::bytes(module.clone()));
        let request = contestant.request(Method::POST, "/contests/cup/bots?wait=false");
        let answer = Answer::from(request.multipart(form));
        if answer.status != 202 {
            return assert_unavailable(&answer);
        }
        stored.push((answer.is(202)["id"].take(), module));
    }
    panic!("the disk never filled");
}

#[test]
#[ignore = "it mounts a small disk, so scripts/test runs it where it may"]
fn with_the_disk_full_no_upload_is_lost_and_then_all_resumes_on_a_mount() {
    let mut disk = None;
    let server = Server::launch(None, |command| {
        disk = SmallDisk::mount(Path::new(command.get_args().last().unwrap()));
        command.arg("--no-demo")
    });
    let disk = disk.as_ref().expect("only root can mount a small disk");
    let (admin, contestant) = (server.admin(), server.sign_up("jdoe"));
    cup::open(&admin);
    let mut stored = Vec::new();

    // First the tables cannot grow, which fails one statement at a time.
    let held = Held::midway(&admin, Sql::private(&server));
    let mut sql = Sql::private(&server);
    let ballast = disk.fill(1 << 20);
    upload_until_full(&contestant, &mut stored);
    assert!(!stored.is_empty());
    let more_ballast = disk.fill(0);
    let id = held.release();
    upload_until_full(&contestant, &mut stored);

    // Then the write-ahead log cannot, which stops PostgreSQL.
    let next_file = "SELECT pg_switch_wal(); UPDATE server SET sign_up_open = true";
    assert!((0..8).any(|_| sql.run(next_file).is_err()));
    eventually("PostgreSQL to give up", || server.process.log().contains("PANIC").then_some(()));
    upload_until_full(&contestant, &mut stored);

    drop((ballast, more_ballast));
    wait_until_healthy(&admin);
    cup::assert_recovers(&admin, &id);
    let module = bulky_bot();
    let uploaded = contestant.upload_bytes("cup", "jdoe", module.clone());
    stored.push((uploaded.is(201)["id"].take(), module));
    let versions = admin.get("/contests/cup/bots/jdoe").is(200)["versions"].take();
    assert_eq!(versions.as_array().unwrap().len(), stored.len());
    for (id, module) in stored {
        let version = admin.get(&format!("/hand-ins/{id}")).is(200)["version"].take();
        let kept = admin.get(&format!("/contests/cup/bots/jdoe/versions/{version}/module"));
        assert!(kept.body == module, "version {version} differs");
    }
}
