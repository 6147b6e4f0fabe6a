//! Contests and people: accounts, members, packages, and who may see or do what.

pub mod access;
pub mod accounts;
pub mod caller;
pub mod compilers;
pub mod contests;
pub mod limits;
pub mod packages;
pub mod rulings;
pub mod subscription;

mod announcements;

use std::sync::{Arc, OnceLock};

use stallmanite_ground::Database;
use stallmanite_ground::threads::Threads;
use stallmanite_referee::Referee;
use stallmanite_types::SignOnPolicy;
use tokio::sync::Semaphore;

use crate::compilers::Compilers;
use crate::limits::Limits;

/// The handle on this floor. Cloning is cheap.
#[derive(Clone)]
pub struct People {
    db: Database,
    pub referee: Arc<Referee>,
    pub compilers: Arc<Compilers>,
    pub limits: Arc<Limits>,
    admin_token: Option<[u8; 32]>,
    sign_on: Arc<OnceLock<SignOnPolicy>>,
    hashing: Threads,
    /// Bounds the guesses that are counted and not yet judged.
    guessing: Arc<Semaphore>,
    packages: Arc<packages::Loaded>,
}

impl People {
    /// `admin_token` is a bearer token for the account `admin`. It is never stored.
    pub fn new(
        db: Database,
        referee: Arc<Referee>,
        limits: Limits,
        admin_token: Option<&str>,
    ) -> Self {
        let admin_token = admin_token.map(str::trim).filter(|token| !token.is_empty());
        Self {
            db,
            referee,
            compilers: Arc::default(),
            limits: Arc::new(limits),
            admin_token: admin_token.map(accounts::digest),
            sign_on: Arc::default(),
            hashing: Threads::new(4),
            guessing: Arc::new(Semaphore::new(4)),
            packages: Arc::default(),
        }
    }
}
