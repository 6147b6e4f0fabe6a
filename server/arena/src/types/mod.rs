//! What callers send and get back. These are the REST interface's bodies, field for field.

mod account;
mod account_details;
mod bot;
mod class_list;
mod contest;
mod game;
mod page;
mod queue;
mod tournament;

pub use account::*;
pub use account_details::*;
pub use bot::*;
pub use class_list::*;
pub use contest::*;
pub use game::*;
pub use page::*;
pub use queue::*;
pub use tournament::*;

/// Tells a field that is `null` (`Some(None)`) from one that is left out (`None`).
fn nullable<'de, T, D>(deserializer: D) -> Result<Option<Option<T>>, D::Error>
where
    T: serde::Deserialize<'de>,
    D: serde::Deserializer<'de>,
{
    serde::Deserialize::deserialize(deserializer).map(Some)
}
