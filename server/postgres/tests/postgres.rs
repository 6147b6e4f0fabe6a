//! The private PostgreSQL, on real processes.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, geteuid, kill_process, test_kill_process};
use sqlx::{Connection, PgConnection};
use stallmanite_postgres::{Error, Postgres, TestDatabase};
use tempfile::TempDir;

/// The first value of the first row, if there is one.
fn query(url: &str, sql: &'static str) -> sqlx::Result<Option<String>> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        sqlx::query_scalar(sql).fetch_optional(&mut PgConnection::connect(url).await?).await
    })
}

fn write_note(url: &str) {
    query(url, "CREATE TABLE notes AS SELECT 'é kept' AS note").unwrap();
}

fn has_note(url: &str) -> bool {
    query(url, "SELECT note FROM notes").is_ok_and(|note| note.as_deref() == Some("é kept"))
}

fn open_folder() -> TempDir {
    tempfile::Builder::new().permissions(Permissions::from_mode(0o755)).tempdir().unwrap()
}

fn postmaster(data_dir: &Path) -> Option<Pid> {
    let text = fs::read_to_string(data_dir.join("postgres/postmaster.pid")).ok()?;
    Pid::from_raw(text.lines().next()?.parse().ok()?)
}

#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !holds() {
        assert!(Instant::now() < deadline, "waited in vain");
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn one_process_runs_it_and_others_reach_it() {
    let folder = open_folder();
    let data_dir = folder.path().join("data");
    assert!(matches!(Postgres::reach(&data_dir), Err(Error::NoDatabase(_))));

    let server = Postgres::start(&data_dir).unwrap();
    write_note(server.url());
    assert_eq!(query(server.url(), "SHOW fsync").unwrap().unwrap(), "on");
    assert_eq!(query(server.url(), "SHOW listen_addresses").unwrap().unwrap(), "");
    assert!(matches!(Postgres::start(&data_dir), Err(Error::InUse(_))));
    assert_eq!(Postgres::reach(&data_dir).unwrap().url(), server.url());
    assert!(has_note(server.url()), "a visitor leaves it running");

    for signal in [Signal::KILL, Signal::TERM] {
        let before = postmaster(&data_dir);
        kill_process(before.unwrap(), signal).unwrap();
        eventually(|| postmaster(&data_dir) != before && has_note(server.url()));
    }

    let pid = postmaster(&data_dir).unwrap();
    drop(server);
    assert!(test_kill_process(pid).is_err(), "it stops with its owner");
    assert!(has_note(Postgres::reach(&data_dir).unwrap().url()));
    assert_eq!(postmaster(&data_dir), None);
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_accented_path_under_a_closed_home_works() {
    let home = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir();
    let home = home.unwrap();
    let deep: PathBuf = ["Données de l'été, \"2ᵉ\" $année"; 40].iter().collect();
    let data_dir = home.path().join(deep);

    let server = Postgres::start(&data_dir).unwrap();
    write_note(server.url());
    assert!(has_note(Postgres::reach(&data_dir).unwrap().url()));
    let url = server.url().to_owned();
    let sockets = query(&url, "SHOW unix_socket_directories").unwrap().unwrap();
    assert_eq!(fs::metadata(&sockets).unwrap().mode() & 0o777, 0o700);
    drop(server);
    assert!(!Path::new(&sockets).exists());

    let _server = Postgres::start(&data_dir).unwrap();
    assert!(has_note(&url), "the address outlives a restart");
    assert_eq!(fs::metadata(home.path()).unwrap().mode() & 0o777, 0o700);
}

#[test]
fn a_start_copes_with_what_an_earlier_run_left() {
    let folder = open_folder();
    let (data_dir, cluster) = (folder.path(), folder.path().join("postgres"));
    let unfinished = data_dir.join("postgres.unfinished-abc");
    fs::create_dir_all(unfinished.join("base")).unwrap();
    let server = Postgres::start(data_dir).unwrap();
    assert!(!unfinished.exists());
    write_note(server.url());
    let url = server.url().to_owned();
    let options = fs::read_to_string(cluster.join("postmaster.opts")).unwrap();
    drop(server);

    let owner = fs::metadata(&cluster).unwrap();
    let as_owner = |program| {
        let mut command = Command::new(program);
        if geteuid().is_root() {
            command.uid(owner.uid()).gid(owner.gid());
        }
        command.current_dir("/").stderr(Stdio::null());
        command
    };

    // A lock whose number now belongs to another of the user's processes.
    let mut bystander = as_owner("sleep").arg("600").spawn().unwrap();
    for lock in ["postmaster.pid", ".s.PGSQL.5432.lock"] {
        fs::write(cluster.join(lock), format!("{}\n", bystander.id())).unwrap();
    }
    let restarted = Postgres::start(data_dir).map(|server| has_note(server.url()));
    let spared = bystander.try_wait().unwrap().is_none();
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    assert!(restarted.unwrap() && spared);

    // A postmaster that nobody supervises.
    let mut orphan = as_owner(options.split(" \"").next().unwrap());
    orphan.arg("-D").arg(&cluster).arg("-k").arg(&cluster).args(["-c", "listen_addresses="]);
    let mut orphan = orphan.spawn().unwrap();
    eventually(|| has_note(&url));
    let server = Postgres::start(data_dir).unwrap();
    assert!(orphan.wait().unwrap().success());
    assert!(has_note(server.url()));
    drop(server);

    fs::write(cluster.join("postgresql.auto.conf"), "shared_buffers = plenty").unwrap();
    let message = Postgres::start(data_dir).unwrap_err().to_string();
    assert!(message.contains("shared_buffers"), "{message}");
}

#[test]
fn data_of_a_missing_version_is_left_alone() {
    let folder = open_folder();
    let file = folder.path().join("postgres/PG_VERSION");
    fs::create_dir(file.parent().unwrap()).unwrap();
    fs::write(&file, "99\n").unwrap();
    let message = Postgres::start(folder.path()).unwrap_err().to_string();
    assert!(message.contains("needs PostgreSQL 99") && message.contains("postgresql"), "{message}");
    assert_eq!(fs::read_to_string(file).unwrap(), "99\n");
}

#[test]
fn test_databases_are_apart() {
    let (first, second) = (TestDatabase::create(), TestDatabase::create());
    write_note(first.url());
    assert!(has_note(first.url()) && !has_note(second.url()));
    let url = first.url().to_owned();
    drop(first);
    assert!(!has_note(&url));
    println!("\nfolder={}", query(second.url(), "SHOW data_directory").unwrap().unwrap());
}

#[test]
fn test_databases_leave_nothing_behind() {
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.args(["--exact", "test_databases_are_apart", "--nocapture"]).env("TMPDIR", "/tmp");
    let output = String::from_utf8(test.output().unwrap().stdout).unwrap();
    let cluster = output.lines().find_map(|line| line.strip_prefix("folder=")).unwrap();
    assert!(cluster.starts_with("/tmp/stallmanite-test-"), "{cluster}");
    eventually(|| !Path::new(cluster).parent().unwrap().exists());
    let processes = Command::new("ps").args(["-A", "-ww", "-o", "args"]).output().unwrap().stdout;
    assert!(!String::from_utf8_lossy(&processes).contains(&format!("-D {cluster}")));
}
