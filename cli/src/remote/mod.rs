//! Talking to a contest's server.

mod address;
mod client;
mod sign_ins;

pub use address::Address;
pub use client::{Client, Refused};
pub use sign_ins::{SignIn, SignIns};

/// The token that a script has put in the environment.
pub fn token_from_environment() -> Option<String> {
    let token = std::env::var("STALLMANITE_TOKEN").ok()?;
    Some(token.trim().to_owned()).filter(|token| !token.is_empty())
}
