//! Signing in through an OpenID provider, as the operator sets it up.

use anyhow::anyhow;
use axum::{Extension, Router};
use stallmanite_arena::{Arena, SignOnPolicy};
use stallmanite_site::Provider;

/// An OpenID provider, and this server's registration there.
#[derive(Clone, Default)]
pub struct SignOnOptions {
    pub issuer: String,
    pub client_id: String,
    /// `None` for a public client.
    pub client_secret: Option<String>,
    /// What the button calls the provider. Default: its host.
    pub name: Option<String>,
    /// Leaves passwords to admins alone.
    pub passwords_off: bool,
}

impl SignOnOptions {
    pub(crate) fn provider(&self) -> anyhow::Result<Provider> {
        Provider::new(&self.issuer, &self.client_id, self.client_secret.as_deref())
            .map_err(|error| anyhow!("cannot use the OpenID issuer {:?}: {error}", self.issuer))
    }

    pub(crate) fn install(&self, arena: &Arena, site: Router) -> anyhow::Result<Router> {
        let (provider, mut policy) = (self.provider()?, SignOnPolicy::default());
        policy.provider = Some(self.name.clone().unwrap_or_else(|| provider.host().into()));
        policy.passwords = !self.passwords_off;
        arena.people.set_sign_on_policy(policy);
        Ok(site.layer(Extension(provider)))
    }
}
