//! The ground floor: the database, its locks, jobs and events, and what every floor does with text.

pub mod chance;
pub mod changes;
pub mod connections;
pub mod jobs;
pub mod locks;
pub mod queue;
pub mod schema;
pub mod streaming;
pub mod table;
pub mod text;
pub mod threads;

mod database;

pub use database::Database;
