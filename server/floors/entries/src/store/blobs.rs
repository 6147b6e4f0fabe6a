//! Blobs, and the chunks that they share.
//!
//! Chunks are cut where the content says, not at fixed offsets. So the same weights are the same
//! chunks as a file, inside a script's module and inside a compiled one, whatever lies before them.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use fastcdc::v2020::FastCDC;
use futures_util::TryStreamExt;
use sqlx::PgConnection;
use stallmanite_types::{Error, Result};

use super::{Sha256, digest};

/// The most chunks in one statement, which bounds a connection's buffer.
const BATCH: usize = 64;

/// Bytes that are ready to be stored.
pub struct Blob {
    pub sha256: Sha256,
    bytes: Vec<u8>,
    chunks: Vec<(Sha256, Range<usize>)>,
}

impl Blob {
    /// It reads the bytes three times, so a large one is for a blocking thread.
    pub fn new(bytes: Vec<u8>) -> Self {
        let cuts = FastCDC::new(&bytes, 16 << 10, 64 << 10, 256 << 10);
        let ranges = cuts.map(|chunk| chunk.offset..chunk.offset + chunk.length);
        let chunks = ranges.map(|range| (digest(&bytes[range.clone()]), range)).collect();
        Self { sha256: digest(&bytes), bytes, chunks }
    }

    pub fn size(&self) -> i32 {
        self.bytes.len() as i32
    }

    pub fn chunks(&self) -> impl Iterator<Item = (Sha256, &[u8])> {
        self.chunks.iter().map(|(sha256, range)| (*sha256, &self.bytes[range.clone()]))
    }
}

/// Stores those that are new. All then stay until the transaction ends, by when it must name them.
pub(crate) async fn put(tx: &mut PgConnection, blobs: &[&Blob]) -> Result<()> {
    const HOLD: &str = "SELECT sha256 FROM blobs WHERE sha256 = ANY($1) FOR KEY SHARE";
    // In the order of their digests, so that two who bring the same never wait for each other.
    let mut missing = BTreeMap::from_iter(blobs.iter().map(|&blob| (blob.sha256, blob)));
    // A row that someone else inserted at the same moment is not held until the next round.
    while hold(tx, HOLD, &mut missing).await? {
        let chunks = BTreeMap::from_iter(missing.values().flat_map(|blob| blob.chunks()));
        put_chunks(tx, chunks).await?;
        let (mut owners, mut positions, mut chunks) = (Vec::new(), Vec::new(), Vec::new());
        for blob in missing.values() {
            owners.extend(blob.chunks.iter().map(|_| blob.sha256));
            positions.extend(0..blob.chunks.len() as i32);
            chunks.extend(blob.chunks.iter().map(|(sha256, _)| *sha256));
        }
        let query = sqlx::query(
            "WITH new AS (INSERT INTO blobs SELECT * FROM unnest($1::bytea[], $2::integer[])
                          ON CONFLICT DO NOTHING RETURNING sha256)
             INSERT INTO blob_chunks
             SELECT * FROM unnest($3::bytea[], $4::integer[], $5::bytea[]) piece(blob, at, chunk)
             WHERE blob IN (TABLE new)",
        )
        .bind(Vec::from_iter(missing.keys().copied()))
        .bind(Vec::from_iter(missing.values().map(|blob| blob.size())));
        query.bind(owners).bind(positions).bind(chunks).execute(&mut *tx).await?;
    }
    Ok(())
}

async fn put_chunks(tx: &mut PgConnection, mut missing: BTreeMap<Sha256, &[u8]>) -> Result<()> {
    const HOLD: &str = "SELECT sha256 FROM chunks WHERE sha256 = ANY($1) FOR KEY SHARE";
    while hold(tx, HOLD, &mut missing).await? {
        let (digests, bytes): (Vec<Sha256>, Vec<&[u8]>) = missing.clone().into_iter().unzip();
        for at in (0..digests.len()).step_by(BATCH) {
            let batch = at..digests.len().min(at + BATCH);
            let query = sqlx::query(
                "INSERT INTO chunks SELECT * FROM unnest($1::bytea[], $2::bytea[])
                 ON CONFLICT DO NOTHING",
            );
            query.bind(&digests[batch.clone()]).bind(&bytes[batch]).execute(&mut *tx).await?;
        }
    }
    Ok(())
}

/// Locks those of the `missing` that are stored, takes them off that list, and says if any is left.
async fn hold<T>(
    tx: &mut PgConnection,
    locking: &'static str,
    missing: &mut BTreeMap<Sha256, T>,
) -> Result<bool> {
    let query = sqlx::query_scalar(locking).bind(Vec::from_iter(missing.keys().copied()));
    let held: Vec<Sha256> = query.fetch_all(tx).await?;
    for sha256 in held {
        missing.remove(&sha256);
    }
    Ok(!missing.is_empty())
}

/// One that has been swept is [`Error::NotFound`].
pub async fn read(db: &mut PgConnection, sha256: Sha256) -> Result<Vec<u8>> {
    read_all(db, &[sha256]).await?.remove(&sha256).ok_or(Error::NotFound("file"))
}

/// Those of them that are stored.
pub async fn read_all(
    db: &mut PgConnection,
    digests: &[Sha256],
) -> Result<HashMap<Sha256, Vec<u8>>> {
    let query = sqlx::query_as::<_, (Sha256, i32, Option<Vec<u8>>)>(
        "SELECT b.sha256, size, (SELECT bytes FROM chunks c WHERE c.sha256 = chunk)
         FROM blobs b LEFT JOIN blob_chunks ON blob = b.sha256
         WHERE b.sha256 = ANY($1) ORDER BY b.sha256, position",
    );
    let (mut rows, mut blobs) = (query.bind(digests).fetch(db), HashMap::new());
    while let Some((sha256, size, chunk)) = rows.try_next().await? {
        let bytes = blobs.entry(sha256).or_insert_with(|| Vec::with_capacity(size as usize));
        bytes.extend(chunk.unwrap_or_default());
    }
    Ok(blobs)
}
