//! Deleting what nothing names any more.

use stallmanite_types::Result;

use super::Sha256;
use crate::Entries;

/// The most rows that one transaction deletes. A writer who wants one of them waits for it.
const BATCH: i64 = 500;

/// The statement that locks a table's unnamed rows, and the one that deletes them. The second looks
/// again, since a row may have been named between the first's start and its lock.
macro_rules! statements {
    ($table:literal: $($user:literal . $column:literal),+) => {
        [
            concat!(
                "SELECT sha256 FROM ", $table, " it WHERE true",
                $(" AND NOT EXISTS (SELECT FROM ", $user, " WHERE ", $column, " = it.sha256)",)+
                " LIMIT $1 FOR UPDATE SKIP LOCKED"
            ),
            concat!(
                "DELETE FROM ", $table, " it WHERE sha256 = ANY($1)",
                $(" AND NOT EXISTS (SELECT FROM ", $user, " WHERE ", $column, " = it.sha256)",)+
            ),
        ]
    };
}

/// Each table's rows name those of the next.
const SWEEPS: [[&str; 2]; 3] = [
    statements!("folders": "versions"."files", "hand_ins"."files", "runs"."files", "drafts"."data",
        "draft_history"."data"),
    statements!("blobs": "versions"."sha256", "versions"."source", "hand_ins"."file",
        "hand_ins"."source", "runs"."file", "folder_files"."blob", "sent_files"."blob"),
    statements!("chunks": "blob_chunks"."chunk"),
];

impl Entries {
    /// Deletes the files that no version, hand-in, run or draft has any longer. `Arena::run` does
    /// so each minute. Any number of processes may, while others store.
    pub async fn sweep_files(&self) -> Result<()> {
        for [lock, delete] in SWEEPS {
            loop {
                let mut tx = self.db.begin().await?;
                let unnamed: Vec<Sha256> =
                    sqlx::query_scalar(lock).bind(BATCH).fetch_all(&mut *tx).await?;
                sqlx::query(delete).bind(&unnamed).execute(&mut *tx).await?;
                tx.commit().await?;
                if unnamed.len() < BATCH as usize {
                    break;
                }
            }
        }
        Ok(())
    }
}
