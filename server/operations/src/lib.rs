//! What keeps a server safe for a term: its automatic [`Backups`], and the checks of its health.
//!
//! A server writes [`Notes`] in its data folder, from which `stallmanite doctor` reaches the same
//! findings as the admin's page, whether or not the server is running.

mod backups;
pub mod checks;
mod disk;
mod notes;

pub use backups::{BackupFile, BackupPlace, Backups, Occasion};
pub use notes::{CertificateNote, Notebook, Notes, Transport};
pub use stallmanite_ground::schema::{Schema, connect};

use stallmanite_ground::Database;
use stallmanite_ground::threads::blocking;
use stallmanite_types::{Error, Health, Result};

/// A running server's notes and backups. Its pages and routes take it as an extension.
#[derive(Clone)]
pub struct Operations {
    pub notebook: Notebook,
    /// `None` if it makes none.
    pub backups: Option<Backups>,
}

impl Operations {
    /// Everything that is checked, for an admin.
    pub async fn health(&self, db: &Database) -> Result<Health> {
        let notebook = self.notebook.clone();
        let machine = blocking(move || checks::machine(&notebook, true)).await?;
        let mut db = db.connection().await?;
        let workers = checks::workers(&checks::Worker::live(&mut db).await?, true);
        Ok([vec![checks::database(&mut db).await?], machine, workers].concat().into())
    }

    /// Writes a backup for an admin who asks. It goes on when they hang up.
    pub async fn back_up_now(&self) -> Result<bool> {
        let backups = self.backups.clone().ok_or(Error::NotFound("page"))?;
        blocking(move || backups.write(Occasion::Request, || true).is_ok()).await
    }
}
