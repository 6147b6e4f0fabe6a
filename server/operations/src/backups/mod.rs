//! The backups that a server writes without being asked.

mod file;
mod thinning;

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use chrono::{TimeDelta, Utc};
pub use file::{BackupFile, Occasion};
use indicatif::HumanBytes;
use serde::{Deserialize, Serialize};
use stallmanite_postgres::backup::{self, Contents, Error, UNFINISHED};

use crate::Notebook;
use crate::disk::Disk;

/// What `--backups` says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BackupPlace {
    /// `backups` in the data folder if the database is private, and nowhere if it is not.
    #[default]
    Default,
    Folder(PathBuf),
    Off,
}

impl BackupPlace {
    pub fn folder(self, data_dir: &Path, is_external: bool) -> Option<PathBuf> {
        match self {
            Self::Default if !is_external => Some(data_dir.join("backups")),
            Self::Folder(folder) => Some(folder),
            _ => None,
        }
    }
}

/// One database's backups, in one folder. Cloning is cheap, and its calls block.
#[derive(Clone)]
pub struct Backups {
    database_url: Arc<str>,
    folder: Arc<Path>,
    notebook: Notebook,
    one_at_a_time: Arc<Mutex<()>>,
}

impl Backups {
    pub fn new(database_url: &str, folder: &Path, notebook: &Notebook) -> Self {
        let (database_url, folder, notebook) =
            (database_url.into(), folder.into(), notebook.clone());
        Self { database_url, folder, notebook, one_at_a_time: Arc::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// This server's own, the newest first.
    pub fn files(&self) -> Vec<BackupFile> {
        own_files(&self.folder, &self.notebook)
    }

    /// Whether a day has passed since the last one, or the last attempt failed.
    pub fn is_due(&self) -> bool {
        let is_recent = |file: &BackupFile| (Utc::now() - file.time).abs() < TimeDelta::days(1);
        self.notebook.read().backup_failure.is_some()
            || !self.files().first().is_some_and(is_recent)
    }

    /// How many bytes the database has, unless the last backup holds all of it.
    pub fn unsaved(&self) -> Option<u64> {
        // If that cannot be told, the attempt at a backup will say why.
        let Ok(Contents { fingerprint, bytes }) = Contents::of(&self.database_url) else {
            return Some(0);
        };
        let last = self.files().first().map(|last| format!("{} {fingerprint}", last.name()));
        (last.is_none() || last != self.notebook.read().saved).then_some(bytes)
    }

    /// Writes one, and only then thins the older ones. It is abandoned as soon as `is_wanted` says
    /// no. Any other failure is logged, and noted for the admin.
    pub fn write(
        &self,
        occasion: Occasion,
        is_wanted: impl Fn() -> bool,
    ) -> Result<PathBuf, Error> {
        let _turn = self.one_at_a_time.lock().unwrap_or_else(PoisonError::into_inner);
        let written = self.save(occasion, &is_wanted);
        match &written {
            Ok(path) => {
                tracing::info!(path = %path.display(), "a backup is written");
                self.thin();
            }
            Err(error) if is_wanted() => {
                tracing::warn!("cannot write a backup in {}: {error}", self.folder.display());
                self.notebook.note(|notes| notes.backup_failure = Some(error.to_string()));
            }
            Err(_) => {}
        }
        written
    }

    fn save(&self, occasion: Occasion, is_wanted: impl Fn() -> bool) -> Result<PathBuf, Error> {
        if !self.folder.is_dir() {
            // Not the folders above it: a missing one is a disk that is not mounted.
            if let Some(above) = self.folder.parent().filter(|above| !above.exists()) {
                let words = format!("there is no folder {}: is its disk mounted?", above.display());
                return Err(io::Error::new(io::ErrorKind::NotFound, words).into());
            }
            DirBuilder::new().mode(0o700).create(&self.folder)?;
            self.notebook.hand_over(&File::open(&self.folder)?);
        }
        self.remove_unfinished();
        self.check_room(self.files().first().map_or(0, |last| last.bytes))?;
        // Before the backup, so that a change made meanwhile counts as unsaved.
        let fingerprint = Contents::of(&self.database_url)?.fingerprint;
        let name = BackupFile::name_for(Utc::now(), occasion, &self.notebook.read().id);
        let path = self.folder.join(&name);
        let go_on = || {
            if is_wanted() { self.check_room(0) } else { Err(io::ErrorKind::Interrupted.into()) }
        };
        self.notebook.hand_over(&backup::save(&self.database_url, &path, go_on)?);
        self.notebook.note(|notes| {
            (notes.saved, notes.backup_failure) = (Some(format!("{name} {fingerprint}")), None);
        });
        Ok(path)
    }

    fn check_room(&self, needed: u64) -> io::Result<()> {
        let disk = Disk::of(&self.folder)?;
        if disk.free < disk.reserve() + needed {
            let (free, reserve) = (HumanBytes(disk.free), HumanBytes(disk.reserve()));
            let words = format!("its disk has {free} free, and a backup must leave {reserve}");
            return Err(io::Error::new(io::ErrorKind::StorageFull, words));
        }
        Ok(())
    }

    /// Those that a crash or a second Ctrl-C cut off.
    fn remove_unfinished(&self) {
        let id = self.notebook.read().id;
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let meant = name
                .split_once(UNFINISHED)
                .and_then(|(name, _)| BackupFile::named(&self.folder, name));
            if meant.is_some_and(|file| file.server == id) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    fn thin(&self) {
        let (files, free) = (self.files(), Disk::of(&self.folder).map_or(u64::MAX, |it| it.free));
        let room = free.saturating_add(files.iter().map(|file| file.bytes).sum());
        for BackupFile { path, .. } in thinning::surplus(&files, room) {
            if let Err(error) = fs::remove_file(path) {
                tracing::warn!("cannot delete the old backup {}: {error}", path.display());
            }
        }
    }
}

pub(crate) fn own_files(folder: &Path, notebook: &Notebook) -> Vec<BackupFile> {
    let id = notebook.read().id;
    BackupFile::all_in(folder).into_iter().filter(|file| file.server == id).collect()
}

impl Notebook {
    /// The backup to restore from in a folder: this server's last, or any other's if it has none.
    pub fn last_backup_in(&self, folder: &Path) -> Option<BackupFile> {
        own_files(folder, self).into_iter().chain(BackupFile::all_in(folder)).next()
    }
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
