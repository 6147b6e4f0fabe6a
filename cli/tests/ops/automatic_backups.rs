//! The backups that a server writes without being asked.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use chrono::{TimeDelta, Utc};
use reqwest::Method;
use rustix::process::Signal;
use stallmanite_postgres::{Postgres, TestDatabase};

use crate::outages::SmallDisk;
use crate::server::{Answer, Server, eventually};
use crate::sql::Sql;
use crate::support::{Ran, fixture};
use crate::{checks, cup, follow_advice, in_folder, on_database, serve, wait_for_check};

/// All that a folder holds, the oldest backup first.
fn files(folder: &Path) -> Vec<PathBuf> {
    let mut files =
        Vec::from_iter(fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path()));
    files.sort();
    files
}

fn occasions(folder: &Path) -> Vec<String> {
    let names = files(folder).into_iter().filter(|file| file.extension().unwrap() == "backup");
    names
        .filter_map(|file| Some(file.file_name()?.to_str()?.split('_').nth(1)?.to_owned()))
        .collect()
}

/// Waits for the one that a server writes as it first starts.
pub fn first_backup(folder: &Path) -> PathBuf {
    eventually("the first backup", || {
        (occasions(folder) == ["daily"]).then(|| files(folder).remove(0))
    })
}

fn logins_in(backup: &Path) -> Vec<String> {
    let database = TestDatabase::create();
    Ran::from(&mut on_database("restore", backup, database.url())).succeeds();
    Sql::connect(database.url()).texts("SELECT login FROM users WHERE id > 0 ORDER BY 1")
}

/// Dates a backup so many days back.
fn aged(backup: &Path, days: i64) -> PathBuf {
    let rest = backup.file_name().unwrap().to_str().unwrap().split_once('_').unwrap().1;
    let time = (Utc::now() - TimeDelta::days(days)).format("%FT%H%M%S%.3fZ");
    backup.with_file_name(format!("{time}_{rest}"))
}

#[test]
fn a_stop_writes_one_only_if_something_has_changed() {
    let mut server = Server::start_private();
    let folder = server.data_dir().join("backups");
    let first = first_backup(&folder);
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!([mode(&folder), mode(&first)], [0o700, 0o600]);

    server.sign_up("jdoe");
    server.restart(Signal::INT);
    assert_eq!(occasions(&folder), ["daily", "stop"]);
    assert!(logins_in(&files(&folder)[1]).contains(&"jdoe".into()));

    server.admin().page("/contests").is(200);
    server.restart(Signal::TERM);
    assert_eq!(occasions(&folder), ["daily", "stop"]);

    // This adds no row, and changes no size.
    Sql::private(&server).run("UPDATE users SET login = 'jroe' WHERE login = 'jdoe'").unwrap();
    assert!(server.process.stop(Signal::TERM).success());
    assert!(logins_in(&files(&folder)[2]).contains(&"jroe".into()));
}

#[test]
fn a_day_later_there_is_another_and_only_its_own_old_ones_are_thinned() {
    let mut server = Server::start_private();
    let folder = server.data_dir().join("backups");
    let first = first_backup(&folder);
    server.process.stop(Signal::KILL);
    let cut_off = PathBuf::from(format!("{}.unfinished-AbC123", first.display()));
    let foreign =
        ["mine.backup", "2020-01-01T000000.000Z_daily_another.backup"].map(|it| folder.join(it));
    for copy in
        (1..60).map(|days| aged(&first, days)).chain(foreign.clone()).chain([cut_off.clone()])
    {
        fs::write(copy, "old").unwrap();
    }
    fs::remove_file(&first).unwrap();

    server.restart(Signal::KILL);
    eventually("the thinning", || (files(&folder).len() < 20).then_some(()));
    server.process.stop(Signal::TERM);
    assert!(foreign.iter().all(|file| file.exists()) && !cut_off.exists());
    let own = Vec::from_iter(files(&folder).into_iter().filter(|file| !foreign.contains(file)));
    assert!((9..=14).contains(&own.len()), "{own:?}");
    assert!(logins_in(own.last().unwrap()).contains(&"admin".into()));
}

/// A data folder as release 0.2.0 left it.
fn old_data_folder(data_dir: &Path) {
    let postgres = Postgres::start(data_dir).unwrap();
    let backup = fs::File::open(fixture("releases/0.2.0/server.backup")).unwrap();
    let backup = stallmanite_postgres::backup::Backup::open(backup).unwrap();
    backup.restore(postgres.url(), stallmanite_postgres::backup::Existing::Refuse).unwrap();
}

#[test]
fn nothing_is_migrated_until_it_is_backed_up() {
    let top = tempfile::tempdir().unwrap();
    let (data_dir, folder) = (top.path().join("data"), top.path().join("data/backups"));
    old_data_folder(&data_dir);
    let schema = |url: &str| Sql::connect(url).number("SELECT max(version) FROM _sqlx_migrations");

    let unmounted = top.path().join("usb/backups");
    let start = ["serve", "--listen", "127.0.0.1:0", "--backups", unmounted.to_str().unwrap()];
    let refusal =
        Ran::from(&mut in_folder(&data_dir, &start)).fails(1, "not migrated without a backup");
    assert!(refusal.contains("usb: is its disk mounted?"), "{refusal}");
    Ran::from(&mut in_folder(&data_dir, &["doctor"])).fails(1, "backups");
    assert_eq!(schema(Postgres::reach(&data_dir).unwrap().url()), 8);

    Ran::from(&mut in_folder(&data_dir, &["admin", "make-admin", "jdoe"])).succeeds();
    assert!(schema(Postgres::reach(&data_dir).unwrap().url()) > 8);
    assert_eq!(occasions(&folder), ["upgrade"]);
    let (database, backup) = (TestDatabase::create(), fs::File::open(&files(&folder)[0]).unwrap());
    let backup = stallmanite_postgres::backup::Backup::open(backup).unwrap();
    backup.restore(database.url(), stallmanite_postgres::backup::Existing::Refuse).unwrap();
    assert_eq!(schema(database.url()), 8, "release 0.2.0 could go back to it");
}

#[test]
fn a_migration_that_keeps_failing_halfway_keeps_the_backup_from_before_it() {
    let top = tempfile::tempdir().unwrap();
    old_data_folder(top.path());
    let in_the_way = "CREATE TABLE platforms ()";
    let postgres = Postgres::reach(top.path()).unwrap();
    Sql::connect(postgres.url()).run(in_the_way).unwrap();
    drop(postgres);
    let start = || Ran::from(&mut in_folder(top.path(), &["serve", "--listen", "127.0.0.1:0"]));
    start().fails(1, "already exists");
    let first = files(&top.path().join("backups"));
    start().fails(1, "already exists");
    assert_eq!((first.len(), files(&top.path().join("backups"))), (1, first));
}

#[test]
fn a_lost_database_is_not_replaced_by_an_empty_one() {
    let mut server = Server::start_private();
    let contestant = server.sign_up("jdoe");
    server.process.stop(Signal::TERM);
    fs::remove_dir_all(server.data_dir().join("postgres")).unwrap();
    let before = files(&server.data_dir().join("backups"));

    let told = Ran::from(&mut in_folder(&server.data_dir(), &["doctor"])).stdout;
    assert!(told.contains("stallmanite restore"), "{told}");
    let start = ["serve", "--listen", "127.0.0.1:0"];
    let refusal = Ran::from(&mut in_folder(&server.data_dir(), &start)).fails(1, "is empty");
    assert_eq!(files(&server.data_dir().join("backups")), before);
    Ran::from(&mut follow_advice(&refusal)).succeeds();
    server.restart(Signal::TERM);
    assert_eq!(contestant.at(&server.url).get("/me").is(200)["login"], "jdoe");
}

#[test]
fn ctrl_c_leaves_a_long_backup_to_the_background_and_the_next_start_waits_for_it() {
    let mut server = Server::start_private();
    let folder = server.data_dir().join("backups");
    first_backup(&folder);
    server.sign_up("jdoe");
    let ballast =
        "CREATE TABLE ballast AS SELECT repeat(md5(n::text), 30) FROM generate_series(1, 20000) n";
    Sql::private(&server).run(ballast).unwrap();

    assert!(server.process.stop(Signal::INT).success());
    assert!(server.process.stdout().contains("in the background"), "{}", server.process.stdout());
    server.restart(Signal::INT);
    assert_eq!(occasions(&folder), ["daily", "stop"]);
    assert!(logins_in(&files(&folder)[1]).contains(&"jdoe".into()));
}

#[test]
fn a_flag_moves_them_or_turns_them_off_and_an_external_database_has_none_unless_asked() {
    let off = Server::launch(None, |command| command.args(["--no-demo", "--backups", "off"]));
    wait_for_check(&off.admin(), "backups", "warning");
    let database = TestDatabase::create();
    for mut server in [off, serve(database.url(), 0)] {
        server.sign_up("jdoe");
        server.process.stop(Signal::TERM);
        assert!(!server.data_dir().join("backups").exists());
    }

    let top = tempfile::tempdir().unwrap();
    let folder = top.path().join("clé USB");
    let mut server =
        Server::launch(Some(database), |command| command.arg("--backups").arg(&folder));
    assert!(logins_in(&first_backup(&folder)).contains(&"jdoe".into()));
    server.process.stop(Signal::TERM);
    Ran::from(&mut in_folder(top.path(), &["serve", "--backups", "no"])).fails(2, "or `off`");
}

#[test]
#[ignore = "it mounts a small disk, so scripts/test runs it where it may"]
fn a_backup_that_would_fill_the_disk_is_given_up_and_the_last_one_stays_on_a_mount() {
    let top = tempfile::tempdir().unwrap();
    let folder = top.path().join("disk");
    let disk = SmallDisk::mount(&folder).expect("only root can mount a small disk");
    let mut server =
        Server::launch(None, |command| command.args(["--no-demo", "--backups"]).arg(&folder));
    let (admin, good) = (server.admin(), first_backup(&folder));
    cup::open(&admin);
    let noise =
        "CREATE TABLE noise AS SELECT sha512(n::text::bytea) FROM generate_series(1, 150000) n";
    Sql::private(&server).run(noise).unwrap();
    // There is room to begin one, and not to end it.
    let size = rustix::fs::statvfs(&folder).map(|it| it.f_blocks * it.f_frsize).unwrap();
    let ballast = disk.fill(size / 10 + (2 << 20));
    let before = files(&folder);

    server.restart(Signal::TERM);
    let admin = server.admin();
    let failure = wait_for_check(&admin, "backups", "failure");
    assert!(failure["detail"].as_str().unwrap().contains("must leave"), "{failure}");
    assert!(checks(&admin.get("/health").is(200), "disk").iter().any(|it| it["verdict"] != "ok"));
    server.process.stop(Signal::TERM);
    assert_eq!(files(&folder), before);
    assert!(logins_in(&good).contains(&"admin".into()));

    drop(ballast);
    server.restart(Signal::TERM);
    wait_for_check(&server.admin(), "backups", "ok");
}

#[test]
fn only_an_admin_downloads_one_and_nothing_else_by_that_way() {
    let server = Server::start_private();
    let first = first_backup(&server.data_dir().join("backups"));
    let name = first.file_name().unwrap().to_str().unwrap();
    let fetch = |token: &str, name: &str| {
        let request = server.stranger().request_at(Method::GET, &format!("/admin/backups/{name}"));
        Answer::from(request.header("cookie", format!("stallmanite_session={token}")))
    };
    let [student, boss] = ["jdoe", "boss"].map(|login| server.sign_up(login).token.unwrap());
    server.admin().patch("/users/boss", serde_json::json!({"admin": true})).is(200);
    assert!(fetch(&boss, name).body == fs::read(&first).unwrap());
    assert_eq!(fetch(&student, name).status, 403);
    assert!(!fetch("", name).body.starts_with(b"PGDMP"));
    assert_eq!(fetch(&boss, "..%2Fserver.json").status, 404);
}
