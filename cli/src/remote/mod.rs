//! Talking to a contest's server.

mod address;
mod client;
mod sign_ins;

use anyhow::{Context, Result};

pub use address::Address;
pub use client::{Client, Refused};
pub use sign_ins::{SignIn, SignIns};

/// The token that a script has put in the environment.
pub fn token_from_environment() -> Option<String> {
    let token = std::env::var("STALLMANITE_TOKEN").ok()?;
    Some(token.trim().to_owned()).filter(|token| !token.is_empty())
}

/// The server that is named, or else the last one signed in to.
pub fn signed_in(server: Option<Address>) -> Result<Client> {
    let sign_ins = SignIns::read()?;
    let mut address = match server {
        Some(address) => address,
        None => {
            let unknown = "no server is known: run `stallmanite login URL`, or add --server URL";
            sign_ins.latest().context(unknown)?.server.parse().map_err(anyhow::Error::msg)?
        }
    };
    let remembered = sign_ins.at(&address.to_string());
    address.contest = address.contest.or_else(|| remembered?.contest.clone());
    let token = token_from_environment().or_else(|| Some(remembered?.token.clone()));
    let token = token.with_context(|| {
        format!("not signed in: run `stallmanite login {address}`, or set STALLMANITE_TOKEN")
    })?;
    Client::new(address, Some(token))
}
