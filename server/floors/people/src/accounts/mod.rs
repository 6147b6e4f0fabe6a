//! Accounts, their passwords and their tokens.

mod passwords;
mod sign_on;
mod tokens;
mod users;

pub use passwords::hash_first_password;
pub use tokens::SESSION_DAYS;
pub(crate) use tokens::digest;
pub use users::{
    LONGEST_REAL_NAME, LONGEST_STUDENT_ID, email_taken, require_self_or_admin, user_id,
};
