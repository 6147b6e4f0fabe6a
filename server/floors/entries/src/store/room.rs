//! How much one account may store in a contest.
//!
//! It counts each chunk that the account brought, once, until the chunk is swept. That someone else
//! has the same chunk makes no difference, or a refusal would tell of their files.

use std::collections::BTreeMap;

use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_people::access::Access;
use stallmanite_types::{Error, Result};

use super::Sha256;
use super::blobs::{Blob, put};
use crate::Entries;

/// Up to this many new bytes are a small change, which may use the last eighth of the room. So those
/// who have filled the rest with weights can still mend their code.
const SMALL: i64 = 1 << 20;

pub struct Room {
    pub contest_id: i64,
    pub user_id: i64,
    most_mib: Option<u32>,
}

impl Room {
    /// The caller's. Staff have no limit.
    pub fn of(entries: &Entries, contest: &Access) -> Result<Self> {
        let most_mib = (!contest.is_staff()).then_some(entries.people.limits.stored_mib);
        Ok(Self { contest_id: contest.id, user_id: contest.caller().user()?.id, most_mib })
    }

    /// For what the server makes of an upload that it has taken: that counts, and is never refused.
    pub fn granted(contest_id: i64, user_id: i64) -> Self {
        Self { contest_id, user_id, most_mib: None }
    }

    /// As [`put`], unless they do not fit. The transaction holds the account's entry.
    pub async fn put(&self, tx: &mut PgConnection, blobs: &[&Blob]) -> Result<()> {
        if let Some(most) = self.most_mib {
            self.require(tx, blobs, most).await?;
        }
        put(tx, blobs).await?;
        let query = sqlx::query(
            "INSERT INTO brought_chunks SELECT $1, $2, sha256, length(bytes) FROM chunks
             WHERE sha256 IN (SELECT chunk FROM blob_chunks WHERE blob = ANY($3)) ORDER BY sha256
             ON CONFLICT DO NOTHING",
        );
        let digests = Vec::from_iter(blobs.iter().map(|blob| blob.sha256));
        query.bind(self.contest_id).bind(self.user_id).bind(digests).execute(tx).await?;
        Ok(())
    }

    async fn require(&self, tx: &mut PgConnection, blobs: &[&Blob], most: u32) -> Result<()> {
        let chunks = BTreeMap::from_iter(blobs.iter().flat_map(|blob| blob.chunks()));
        let (digests, sizes): (Vec<Sha256>, Vec<i32>) =
            chunks.into_iter().map(|(sha256, bytes)| (sha256, bytes.len() as i32)).unzip();
        let query = sqlx::query_as(
            "WITH own AS (SELECT chunk, size FROM brought_chunks WHERE (contest_id, user_id) = ($1, $2))
             SELECT (SELECT coalesce(sum(size), 0) FROM own), coalesce(sum(size), 0)
             FROM (SELECT * FROM unnest($3::bytea[], $4::integer[]) EXCEPT TABLE own) new(chunk, size)",
        );
        let query = query.bind(self.contest_id).bind(self.user_id).bind(digests).bind(sizes);
        let (stored, new): (i64, i64) = query.fetch_one(tx).await?;
        let room = i64::from(most) << 20;
        if stored + new <= if new <= SMALL { room } else { room - room / 8 } {
            return Ok(());
        }
        Err(Error::Conflict(cause!(
            "no-room",
            "your versions and drafts in this contest hold {stored} MiB of the {most} MiB that one \
             account may store, and there is no room for this. Keep to data files that you have \
             sent before, or ask the staff to hand it in for you",
            stored = (stored >> 20).cast_unsigned(),
            most
        )))
    }
}
