//! What the REST interface takes and gives, and what it refuses with. The server and the command
//! line share them. With the feature `sqlx`, rows of the database can be read into them.

mod account;
mod bot;
mod class_list;
mod contest;
mod course;
mod error;
mod files;
mod game;
mod hand_in;
mod health;
mod marks;
mod milestone;
mod package;
mod page;
mod platform;
mod queue;
mod removed;
pub mod stored_cause;
mod stored_findings;
mod tournament;
mod workload;
mod workshop;

pub use account::*;
pub use bot::*;
pub use class_list::*;
pub use contest::*;
pub use course::*;
pub use error::*;
pub use files::*;
pub use game::*;
pub use hand_in::*;
pub use health::*;
pub use marks::*;
pub use milestone::*;
pub use package::*;
pub use page::*;
pub use platform::*;
pub use queue::*;
pub use removed::*;
pub use stallmanite_cause::Diagnostic;
pub use tournament::*;
pub use workload::*;
pub use workshop::*;

/// Tells a field that is `null` (`Some(None)`) from one that is left out (`None`).
fn nullable<'de, T, D>(deserializer: D) -> Result<Option<Option<T>>, D::Error>
where
    T: serde::Deserialize<'de>,
    D: serde::Deserializer<'de>,
{
    serde::Deserialize::deserialize(deserializer).map(Some)
}
