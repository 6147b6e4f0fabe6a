//! Accounts of those whom an OpenID provider vouches for.

use stallmanite_types::{Error, Result, SignOnPolicy, SignedIn, Vouched};

use super::{Directory, open_session};
use crate::People;

impl People {
    /// Says how people sign in at this server. Only the first call counts.
    pub fn set_sign_on_policy(&self, policy: SignOnPolicy) {
        self.sign_on.set(policy).ok();
    }

    /// How people sign in. Anyone may know it.
    pub fn sign_on_policy(&self) -> SignOnPolicy {
        self.sign_on.get().cloned().unwrap_or_default()
    }

    /// Opens a session for someone whose ID token the caller has verified.
    pub async fn sign_on(&self, person: Vouched) -> Result<SignedIn> {
        let mut tx = self.db.begin().await?;
        let account = Directory::new(&person.issuer).admit(&mut tx, &person).await?;
        let session = match account {
            Some((id, login)) => Ok(SignedIn { login, token: open_session(&mut tx, id).await? }),
            None => Err(Error::SignOnWaits),
        };
        tx.commit().await?;
        session
    }
}
