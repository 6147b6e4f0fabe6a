//! When a server writes its backups: before a migration, each day, and as it stops.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use rustix::process::{Pid, getppid};
use stallmanite_operations::{Backups, Notebook, Occasion, Schema, checks, connect};
use stallmanite_postgres::Error;
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use crate::Database;
use crate::process::{announce, patiently};

const GLANCE: Duration = Duration::from_secs(600);

/// Up to so many bytes of data, a backup takes about a second.
const QUICK: u64 = 8 << 20;

/// Locked from a stop until the backup that it left to the background is written.
const LOCK: &str = "backup.lock";

/// The backups of a data folder's server, as it was last started.
fn as_noted(database: &Database, notebook: &Notebook) -> Option<Backups> {
    let folder = notebook.read().backups.folder(notebook.data_dir(), !database.is_private())?;
    Some(Backups::new(database.url(), &folder, notebook))
}

/// For a command that is about to open and change a data folder's database.
pub async fn before_changing(database: &Database, data_dir: &Path) -> anyhow::Result<()> {
    let notebook = Notebook::open(data_dir);
    // With `DATABASE_URL`, the data folder may be another server's.
    if let Some(backups) = as_noted(database, &notebook).filter(|_| database.is_private()) {
        before_opening(&backups, database, &notebook, CancellationToken::new()).await?;
    }
    note_change(database, data_dir);
    Ok(())
}

/// Notes that the last backup no longer has everything.
pub fn note_change(database: &Database, data_dir: &Path) {
    let notebook = Notebook::open(data_dir);
    if database.is_private() && notebook.read().is_all_saved {
        notebook.note(|notes| notes.is_all_saved = false);
    }
}

/// Saves a database that is about to be migrated, and refuses an empty one that has backups.
pub(crate) async fn before_opening(
    backups: &Backups,
    database: &Database,
    notebook: &Notebook,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let (url, folder) = (database.url(), backups.folder().display());
    match patiently(url, async || Schema::of(&mut connect(url).await?).await).await? {
        // The backups of the empty one would soon push out those that matter.
        Schema::Empty if let Some(last) = notebook.last_backup_in(backups.folder()) => {
            bail!(
                "the database is empty, but {folder} has backups. To bring back the last, of {}, run\n\n    {}\n\n\
                 To begin afresh instead, move that folder away, or name another with --backups",
                checks::time(last.time),
                last.restore_command(notebook.data_dir())
            )
        }
        // Backups of a migration that keeps failing halfway would push out the one from before it.
        Schema::Older(reached)
            if notebook.read().upgrading_from.is_some_and(|from| from < reached)
                && backups
                    .files()
                    .first()
                    .is_some_and(|last| last.occasion == Occasion::Upgrade) => {}
        Schema::Older(reached) => {
            announce("Writing a backup before the database is migrated.");
            let backups = backups.clone();
            let written =
                spawn_blocking(move || backups.write(Occasion::Upgrade, || !stop.is_cancelled()));
            written.await?.with_context(|| {
                format!(
                    "the database is not migrated without a backup (--backups names another folder, \
                     or turns them off), and none can be written in {folder}"
                )
            })?;
            notebook.note(|notes| notes.upgrading_from = Some(reached));
        }
        _ => {}
    }
    Ok(())
}

/// Writes one whenever a day has passed without one, until `stop`.
pub(crate) async fn daily(backups: Backups, stop: CancellationToken) {
    while !stop.is_cancelled() {
        let (backups, stopping) = (backups.clone(), stop.clone());
        let write = move || {
            backups.is_due().then(|| backups.write(Occasion::Daily, || !stopping.is_cancelled()))
        };
        let _ = spawn_blocking(write).await;
        stop.run_until_cancelled(tokio::time::sleep(GLANCE)).await;
    }
}

/// A stop's backup that another process is to write, once this one has let go of the database.
pub(crate) struct Deferred(File);

/// Writes a backup if anything has changed. Whoever pressed Ctrl-C does not wait for a long one.
pub(crate) fn at_stop(backups: &Backups, notebook: &Notebook, by_hand: bool) -> Option<Deferred> {
    let Some(bytes) = backups.unsaved() else {
        notebook.note(|notes| notes.is_all_saved = true);
        return None;
    };
    // A container ends with its first process, and all that is in it.
    let is_contained = getppid().is_none_or(Pid::is_init);
    if bytes > QUICK
        && by_hand
        && !is_contained
        && let Ok(lock) = File::create(notebook.data_dir().join(LOCK))
        && lock.try_lock().is_ok()
    {
        return Some(Deferred(lock));
    }
    announce("Writing a backup.");
    if let Ok(path) = backups.write(Occasion::Stop, || true) {
        notebook.note(|notes| notes.is_all_saved = true);
        announce(&format!("Saved {}", path.display()));
    }
    None
}

impl Deferred {
    pub fn begin(self, backups: &Backups, notebook: &Notebook) -> anyhow::Result<()> {
        // An upgrade may have replaced the program's file by now.
        let mut command = Command::new("/proc/self/exe");
        command.arg0("stallmanite").arg("finish-backup").arg("--data-dir").arg(notebook.data_dir());
        // It holds the lock as its input. In a group of its own, it outlives the terminal.
        command.stdin(self.0).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        command.spawn().context("cannot write a backup in the background")?;
        announce(&format!(
            "A backup is being written in the background, in {}",
            backups.folder().display()
        ));
        Ok(())
    }
}

/// The other end of a stop that left its backup to the background.
pub fn finish_backup(data_dir: &Path) -> anyhow::Result<()> {
    let notebook = Notebook::open(data_dir);
    let database = Database::reach(data_dir).inspect_err(|error| {
        notebook.note(|notes| notes.backup_failure = Some(format!("{error:#}")))
    })?;
    at_stop(&as_noted(&database, &notebook).context("backups are off")?, &notebook, false);
    Ok(())
}

pub(crate) fn wait_for_the_last_stop(data_dir: &Path) {
    if let Ok(lock) = File::open(data_dir.join(LOCK))
        && lock.try_lock().is_err()
    {
        let _ = writeln!(io::stderr(), "Waiting for the backup that the last stop began.");
        let _ = lock.lock();
    }
}

/// Where a backup is the way out of an error, the error that says so.
pub(crate) fn way_out(error: &Error, data_dir: &Path) -> Option<anyhow::Error> {
    let notebook = Notebook::open(data_dir);
    let last = notebook.last_backup_in(&notebook.backup_folder()?)?;
    let (time, restore) = (checks::time(last.time), last.restore_command(data_dir));
    let Error::VersionMissing { folder, version, command } = error else {
        let advice = format!("To bring back its last backup, of {time}, run\n\n    {restore}");
        let lost = anyhow!("there is no database in {}. {advice}", data_dir.display());
        return matches!(error, Error::NoDatabase(_)).then_some(lost);
    };
    let (holds, or) = match notebook.read().is_all_saved {
        true => ("holds everything", "Or"),
        false => ("lacks whatever changed after that", "To lose nothing, instead"),
    };
    Some(anyhow!(
        "the database in {} needs PostgreSQL {version}, which is no longer installed.\n\n\
         The last backup is of {time}, and {holds}. This command brings it back under the PostgreSQL \
         that you have now, and leaves the old folder as it is:\n\n    {restore}\n\n\
         {or} install version {version} again with\n\n    {command}",
        folder.display()
    ))
}
