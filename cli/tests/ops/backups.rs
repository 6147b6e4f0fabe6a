//! `stallmanite backup` and `restore`.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use rustix::process::Signal;
use stallmanite_postgres::{Postgres, TestDatabase};

use crate::cup::{self, Held};
use crate::server::Server;
use crate::sql::Sql;
use crate::support::{Ran, stallmanite};
use crate::{on_database, serve};

fn on_folder(action: &str, file: &Path, data_dir: &Path) -> Command {
    let mut command = stallmanite();
    command.arg(action).arg(file).arg("--data-dir").arg(data_dir);
    command
}

/// Every object of the schema, and every row but those that only matter to running processes.
fn contents(url: &str) -> Vec<String> {
    let mut sql = Sql::connect(url);
    let mut lines = sql.texts(
        "SELECT pg_describe_object(classid, objid, 0) FROM pg_depend
         WHERE refclassid = 'pg_namespace'::regclass AND refobjid = 'public'::regnamespace
         UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
         UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint
                   WHERE connamespace = 'public'::regnamespace
         UNION ALL SELECT concat(sequencename, last_value) FROM pg_sequences
                   WHERE schemaname = 'public'",
    );
    let tables = "SELECT tablename::text FROM pg_tables
                  WHERE schemaname = 'public' AND tablename NOT IN ('attempts', 'receivers', 'workers')";
    for table in sql.texts(tables) {
        lines.extend(sql.texts(&format!("SELECT '{table} ' || md5(t::text) FROM {table} t")));
    }
    lines.sort();
    lines
}

/// A server that has played a tournament, and has stopped.
fn after_a_cup() -> Server {
    let mut server = Server::start();
    server.sign_up("jdoe");
    cup::open(&server.admin());
    server.admin().finished(&cup::start(&server.admin()));
    server.process.stop(Signal::TERM);
    server
}

#[test]
fn a_contest_moves_in_mid_tournament_from_the_private_database_to_an_external_one() {
    let private = Server::start_private();
    let contestant = private.sign_up("jdoe");
    cup::open(&private.admin());
    let held = Held::midway(&private.admin(), Sql::private(&private));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cup d'été.backup");
    Ran::from(&mut on_folder("backup", &file, &private.data_dir())).succeeds();
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    let id = held.release();

    let database = TestDatabase::create();
    Ran::from(&mut on_database("restore", &file, database.url())).succeeds();
    let external = serve(database.url(), 1);
    assert!(!external.process.stdout().contains("password:"), "it is no first start");
    assert_eq!(contestant.at(&external.url).get("/me").is(200)["login"], "jdoe");
    assert_eq!(cup::results(&external.admin(), &id), cup::results(&private.admin(), &id));
}

#[test]
fn no_command_takes_the_private_database_that_a_server_has_left_for_its_own() {
    let mut server = Server::start_private();
    let (folder, data_dir) = (tempfile::tempdir().unwrap(), server.data_dir());
    let file = folder.path().join("cup.backup");
    let back_up = || Ran::from(&mut on_folder("backup", &file, &data_dir));
    back_up().succeeds();

    let external = TestDatabase::create();
    server.command.env("DATABASE_URL", external.url());
    server.restart(Signal::TERM);
    let cause = "set DATABASE_URL as the server has it";
    back_up().fails(1, cause);
    Ran::from(on_folder("restore", &file, &data_dir).arg("--overwrite")).fails(1, cause);
    Ran::from(&mut on_folder("admin", Path::new("reset-password"), &data_dir)).fails(1, cause);
    Ran::from(on_folder("backup", &file, &data_dir).env("DATABASE_URL", external.url())).succeeds();

    server.command.env_remove("DATABASE_URL");
    server.restart(Signal::TERM);
    back_up().succeeds();
}

#[test]
fn everything_makes_the_round_trip_through_pipes_and_a_new_data_folder() {
    let server = after_a_cup();
    let url = server.database.as_ref().unwrap().url();
    let folder = tempfile::tempdir().unwrap();
    let [file, data_dir] = ["piped.backup", "new/data"].map(|name| folder.path().join(name));
    let dash = Path::new("-");
    Ran::from(on_database("backup", dash, url).stdout(File::create(&file).unwrap())).succeeds();
    Ran::from(on_folder("restore", dash, &data_dir).stdin(File::open(&file).unwrap())).succeeds();

    // No server runs this folder's database, and the new backup replaces the old.
    fs::write(&file, "PGDMP").unwrap();
    Ran::from(&mut on_folder("backup", &file, &data_dir)).succeeds();
    let copy = TestDatabase::create();
    Ran::from(&mut on_database("restore", &file, copy.url())).succeeds();
    let original = contents(url);
    assert!(original.iter().filter(|line| line.starts_with("games ")).count() > 50);
    assert_eq!(contents(copy.url()), original);

    let _running = Postgres::start(&data_dir).unwrap();
    Ran::from(on_folder("restore", &file, &data_dir).arg("--overwrite")).fails(1, "is in use");
}

#[test]
fn restore_replaces_data_only_when_asked_and_whole_or_not_at_all() {
    let mut server = after_a_cup();
    let url = &server.database.as_ref().unwrap().url().to_owned();
    let folder = tempfile::tempdir().unwrap();
    let [file, broken] = ["good", "broken"].map(|name| folder.path().join(name));
    Ran::from(&mut on_database("backup", &file, url)).succeeds();
    let (saved, bytes) = (contents(url), fs::read(&file).unwrap());

    server.restart(Signal::TERM);
    server.sign_up("newcomer");
    Ran::from(&mut on_database("restore", &file, url)).fails(1, "--overwrite");
    let overwrite = |file| Ran::from(on_database("restore", file, url).arg("--overwrite"));
    overwrite(&file).fails(1, "stop its servers and workers");
    server.process.stop(Signal::TERM);
    let later = contents(url);
    assert_ne!(later, saved);

    let mut flipped = bytes.clone();
    flipped[bytes.len() * 3 / 4] ^= 0xff;
    let mut newer = b"PGDMP\x01\x63\x00\x04\x08\x01\x01".to_vec();
    newer.extend([0; 35].iter().chain(b"\0\x02\0\0\0db\0\x04\0\0\x0099.1\0\x04\0\0\x0099.1"));
    for (bytes, cause) in [
        (&bytes[..bytes.len() * 3 / 4], "cut off or damaged"),
        (&bytes[..2000], "cut off or damaged"),
        (&flipped, "cut off or damaged"),
        (&newer, "written by PostgreSQL 99, but the newest"),
        (b"DROP TABLE games;", "not a file that `stallmanite backup` wrote"),
        (b"", "not a file that `stallmanite backup` wrote"),
    ] {
        fs::write(&broken, bytes).unwrap();
        overwrite(&broken).fails(1, cause);
        assert_eq!(contents(url), later, "{cause}");
    }
    overwrite(&file).succeeds();
    assert_eq!(contents(url), saved);

    let foreign = TestDatabase::create();
    Sql::connect(foreign.url()).run("CREATE TABLE marks AS SELECT 20 AS mark").unwrap();
    let mut restore = on_database("restore", &file, foreign.url());
    Ran::from(restore.arg("--overwrite")).fails(1, "another program's tables");
}

#[test]
fn a_backup_that_fails_spoils_no_file() {
    let (empty, folder) = (TestDatabase::create(), tempfile::tempdir().unwrap());
    let file = folder.path().join("file");
    let gone = empty.url().replace("@localhost:5432/", ":s3cret@localhost:5432/gone_");
    for (text, url, cause) in [
        ("PGDMP, last night's", empty.url(), "holds no Stallmanite data"),
        ("PGDMP, last night's", &gone, "does not exist"),
        ("my thesis", empty.url(), "is not an earlier backup"),
    ] {
        fs::write(&file, text).unwrap();
        let message = Ran::from(&mut on_database("backup", &file, url)).fails(1, cause);
        assert!(!message.contains("s3cret"));
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
    Ran::from(&mut on_database("backup", folder.path(), empty.url())).fails(1, "is a folder");
    Ran::from(&mut on_database("backup", &file.join("x"), empty.url())).fails(1, "no folder");
    Ran::from(&mut on_folder("backup", &file, folder.path())).fails(1, "there is no database in");
}
