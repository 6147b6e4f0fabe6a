//! Accounts, their passwords and their tokens.

mod directory;
mod passwords;
mod settings;
mod sign_on;
mod tokens;
mod users;
mod waiting;

pub use directory::{Directory, PLATFORM_ISSUER};
pub use passwords::hash_first_password;
pub(crate) use tokens::digest;
pub use tokens::{SESSION_DAYS, open_session};
pub use users::{
    LONGEST_REAL_NAME, LONGEST_STUDENT_ID, email_taken, require_self_or_admin, user_id,
};
