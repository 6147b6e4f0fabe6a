//! What a server knows of itself that is not in its database: the file `server.json`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::net::IpAddr;
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::BackupPlace;

const FILE: &str = "server.json";

/// How a server was last started, and what has gone wrong since. Losing it loses no one's work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// In the name of each of its backups, so that it deletes no one else's.
    pub id: String,
    pub is_external: bool,
    pub backups: BackupPlace,
    /// The fingerprint of what the last backup holds.
    pub saved: Option<String>,
    /// Whether the server has stopped with everything in its last backup.
    pub is_all_saved: bool,
    /// The migration that the database had reached, when an upgrade that has yet to end saved it.
    pub upgrading_from: Option<i64>,
    /// Why the last attempt at a backup failed, if it did.
    pub backup_failure: Option<String>,
    pub transport: Transport,
    /// A machine that forwards requests, and that the server was not told to trust.
    pub proxy: Option<IpAddr>,
}

/// How browsers reach a server.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Transport {
    /// By plain HTTP, from its own machine alone.
    #[default]
    Local,
    /// Through a proxy that it trusts.
    Proxied,
    /// By plain HTTP, across a network.
    Plain,
    Tls(CertificateNote),
}

/// The certificate in use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CertificateNote {
    pub name: String,
    pub valid_from: DateTime<Utc>,
    pub valid_until: DateTime<Utc>,
    /// Whether the server renews it, by ACME.
    pub is_automatic: bool,
    /// Why it could not be replaced, the last time that this was tried.
    pub renewal_failure: Option<String>,
}

/// A data folder's [`Notes`]. Cloning is cheap.
#[derive(Clone)]
pub struct Notebook {
    data_dir: Arc<Path>,
    notes: Arc<Mutex<Notes>>,
}

impl Notebook {
    /// It writes nothing until the notes change.
    pub fn open(data_dir: &Path) -> Self {
        let read = fs::read(data_dir.join(FILE)).ok();
        let mut notes: Notes =
            read.and_then(|it| serde_json::from_slice(&it).ok()).unwrap_or_default();
        if notes.id.is_empty() {
            notes.id = format!("{:08x}", getrandom::u32().expect("the system has randomness"));
        }
        Self { data_dir: data_dir.into(), notes: Arc::new(Mutex::new(notes)) }
    }

    pub fn data_dir(&self) -> &Path {
        &self.data_dir
    }

    pub fn read(&self) -> Notes {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Changes the notes. On a disk that is full, this process still remembers them.
    pub fn note(&self, change: impl FnOnce(&mut Notes)) {
        let mut notes = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut notes);
        if let Err(error) = self.store(&notes) {
            tracing::debug!(%error, "cannot write {FILE}");
        }
    }

    /// Changes them for this process alone.
    pub fn suppose(&self, change: impl FnOnce(&mut Notes)) {
        change(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner));
    }

    /// The folder of the automatic backups, as the server was last started.
    pub fn backup_folder(&self) -> Option<PathBuf> {
        let Notes { backups, is_external, .. } = self.read();
        backups.folder(&self.data_dir, is_external)
    }

    /// Gives a new file to the data folder's owner, or one command under sudo would lock the
    /// server out of it.
    pub(crate) fn hand_over(&self, file: &File) {
        if rustix::process::geteuid().is_root()
            && let Ok(folder) = fs::metadata(&self.data_dir)
        {
            // Some file systems have no owners.
            let _ = fchown(file, Some(folder.uid()), Some(folder.gid()));
        }
    }

    fn store(&self, notes: &Notes) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.data_dir)?;
        file.write_all(&serde_json::to_vec_pretty(notes)?)?;
        self.hand_over(file.as_file());
        Ok(file.persist(self.data_dir.join(FILE)).map(drop)?)
    }
}
