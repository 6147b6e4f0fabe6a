//! The REST interface, and the processes that run it: [`serve`] and [`work`].

// The arena's futures nest deeply, and the compiler recurses to lay them out.
#![recursion_limit = "256"]

mod allocator;
mod api;
mod backups;
mod database;
mod doctor;
mod health;
mod http;
mod logs;
mod process;
mod serve;
mod sign_on;
mod tls;
mod work;

pub use backups::{before_changing, finish_backup, note_change};
pub use database::Database;
pub use doctor::examine;
pub use logs::LogFormat;
pub use process::open_arena;
pub use serve::{ServeOptions, serve};
pub use sign_on::SignOnOptions;
pub use stallmanite_operations::BackupPlace;
pub use tls::{CertificateFiles, TlsOptions};
pub use work::{WorkOptions, work};
