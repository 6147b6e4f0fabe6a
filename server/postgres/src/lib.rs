//! A private PostgreSQL in a data folder, run from the binaries installed on this machine.
//!
//! [`Postgres`] starts, supervises and stops it. It listens on a Unix socket in a folder that only
//! its owner can enter, and on no network address. [`TestDatabase`] gives a test its own database.
//! Every call here blocks.

mod account;
pub mod backup;
mod cluster;
mod error;
mod installation;
mod postgres;
mod postmaster;
mod socket;
mod test_database;
mod trust;

pub use cluster::newest_version;
pub use error::Error;
pub use postgres::Postgres;
pub use test_database::TestDatabase;
pub use trust::with_authorities;
