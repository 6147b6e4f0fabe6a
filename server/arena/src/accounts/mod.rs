//! Accounts, their passwords and their tokens.

mod class_list;
mod import;
mod passwords;
mod sign_on;
mod tokens;
mod users;

pub use tokens::SESSION_DAYS;
pub(crate) use tokens::digest;
pub(crate) use users::user_id;
