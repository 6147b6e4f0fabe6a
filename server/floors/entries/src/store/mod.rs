//! Bots' bytes, stored once by digest: blobs, folders of them, and the room that they take.
//!
//! A digest gives no right to anything: callers decide who may read or name one.
//!
//! Whoever is about to name a folder, a blob or a chunk first locks its row, in the transaction that
//! names it. The sweep passes over locked rows, so it never takes one from under a writer.

mod blobs;
mod folders;
mod room;
mod sweep;

pub(crate) use blobs::{Blob, put};
pub use blobs::{read, read_all};
pub use folders::read_files;
pub(crate) use folders::{Folder, Listed, list, put_list};
pub use room::Room;

/// A SHA-256.
pub(crate) type Sha256 = [u8; 32];

fn digest(bytes: &[u8]) -> Sha256 {
    stallmanite_referee::Digest::of(bytes).0
}
