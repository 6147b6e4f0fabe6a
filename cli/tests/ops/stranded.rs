//! A system upgrade that takes away the PostgreSQL which a data folder was made with.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use rustix::process::Signal;
use stallmanite_postgres::newest_version;

use crate::server::Server;
use crate::support::Ran;
use crate::{cup, follow_advice, in_folder};

const CHOICE: &str = "STALLMANITE_POSTGRES_BIN";

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| match path.is_dir() {
        true => contents(&path),
        false => BTreeMap::from([(path.clone(), fs::read(path).unwrap())]),
    };
    entries.flat_map(read).collect()
}

/// The folders of two major versions, the older first. The system's own is named by nothing.
fn two_versions() -> [String; 2] {
    let other = env::var("OTHER_POSTGRES_BIN").expect("OTHER_POSTGRES_BIN names the other version");
    let printed = Ran::from(Command::new(format!("{other}/postgres")).arg("--version")).succeeds();
    let version: u32 = printed.split([' ', '.']).nth(2).unwrap().parse().unwrap();
    let own = newest_version(Path::new("/nowhere")).unwrap();
    assert_ne!(version, own);
    if version < own { [other, String::new()] } else { [String::new(), other] }
}

#[test]
#[ignore = "it needs a second PostgreSQL, so scripts/test runs it where conda-forge gives one"]
fn one_command_brings_the_data_back_and_the_old_folder_is_untouched_with_another_postgres() {
    let [old, new] = two_versions();
    let mut server = Server::launch(None, |command| command.arg("--no-demo").env(CHOICE, &old));
    cup::open(&server.admin());
    let id = cup::start(&server.admin());
    let results = cup::results(&server.admin(), &id);
    server.process.stop(Signal::TERM);
    let (data_dir, old_folder) = (server.data_dir(), server.data_dir().join("postgres"));
    let before = contents(&old_folder);

    let after_upgrade =
        |arguments: &[&str]| Ran::from(in_folder(&data_dir, arguments).env(CHOICE, &new));
    let refusal = after_upgrade(&["serve", "--listen", "127.0.0.1:0"]).fails(1, "holds everything");
    assert!(after_upgrade(&["doctor"]).stdout.contains("stallmanite restore"));

    // A restore that fails leaves the data folder to the old version.
    let last = fs::read_dir(data_dir.join("backups")).unwrap().map(|it| it.unwrap().path()).max();
    let (whole, cut_off) = (fs::read(last.unwrap()).unwrap(), data_dir.join("cut-off"));
    fs::write(&cut_off, &whole[..whole.len() - 2000]).unwrap();
    after_upgrade(&["restore", cut_off.to_str().unwrap()]).fails(1, "cut off");
    after_upgrade(&["serve", "--listen", "127.0.0.1:0"]).fails(1, "holds everything");

    let restored = Ran::from(follow_advice(&refusal).env(CHOICE, &new)).succeeds();
    assert!(restored.contains("no longer used"), "{restored}");
    server.command.env(CHOICE, &new);
    server.restart(Signal::TERM);
    assert_eq!(cup::results(&server.admin(), &id), results);
    server.admin().finished(&cup::start(&server.admin()));
    server.process.stop(Signal::TERM);
    assert!(contents(&old_folder) == before);
}

#[test]
fn after_a_crash_the_last_backup_is_said_to_be_behind() {
    let mut server = Server::start_private();
    crate::automatic_backups::first_backup(&server.data_dir().join("backups"));
    server.sign_up("jdoe");
    server.process.stop(Signal::KILL);
    fs::write(server.data_dir().join("postgres/PG_VERSION"), "9\n").unwrap();
    let start = ["serve", "--listen", "127.0.0.1:0"];
    let refusal = Ran::from(&mut in_folder(&server.data_dir(), &start)).fails(1, "lacks whatever");
    assert!(refusal.contains("To lose nothing, instead install version 9"), "{refusal}");
}
