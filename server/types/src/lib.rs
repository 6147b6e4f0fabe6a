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
mod milestone;
mod package;
mod page;
mod queue;
mod removed;
pub mod stored_cause;
mod stored_findings;
mod tournament;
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
pub use milestone::*;
pub use package::*;
pub use page::*;
pub use queue::*;
pub use removed::*;
pub use tournament::*;
pub use workshop::*;

/// Tells a field that is `null` (`Some(None)`) from one that is left out (`None`).
fn nullable<'de, T, D>(deserializer: D) -> Result<Option<Option<T>>, D::Error>
where
    T: serde::Deserialize<'de>,
    D: serde::Deserializer<'de>,
{
    serde::Deserialize::deserialize(deserializer).map(Some)
}

/// JSON has a cause's English alone.
fn in_english<S: serde::Serializer>(
    cause: &Option<stallmanite_cause::Cause>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&cause.as_ref().map(ToString::to_string), serializer)
}

/// The same for a cause that is always there, and that may be read back as plain text.
mod english {
    use serde::{Deserialize, Deserializer, Serializer};
    use stallmanite_cause::Cause;

    pub fn serialize<S: Serializer>(cause: &Cause, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(cause)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Cause, D::Error> {
        String::deserialize(deserializer).map(Cause::verbatim)
    }
}
