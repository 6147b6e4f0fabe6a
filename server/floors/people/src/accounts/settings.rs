//! What an admin sets for the whole server: who may sign up, and whose word is taken.

use stallmanite_cause::cause;
use stallmanite_ground::text;
use stallmanite_types::{Error, Result, ServerSettings, ServerSettingsChanges};

use crate::People;
use crate::caller::Caller;

fn domain(typed: &str) -> Result<String> {
    let domain = typed.trim().trim_start_matches('@').to_ascii_lowercase();
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    if domain.len() <= 253 && domain.split('.').all(is_label) {
        return Ok(domain);
    }
    let rule =
        cause!("domain", "{name} is not a domain, such as example.edu", name = text::quoted(typed));
    Err(Error::invalid("trusted_domains", rule))
}

impl People {
    /// Anyone may know whether sign-up is open.
    pub async fn server_settings(&self, caller: &Caller) -> Result<ServerSettings> {
        let query = sqlx::query_as(
            "SELECT sign_up_open, CASE WHEN $1 THEN trusted_domains ELSE '{}' END AS trusted_domains FROM server",
        );
        Ok(query.bind(caller.is_admin()).fetch_one(&mut *self.db.connection().await?).await?)
    }

    /// For admins.
    pub async fn set_server_settings(
        &self,
        caller: &Caller,
        changes: ServerSettingsChanges,
    ) -> Result<ServerSettings> {
        caller.require_admin()?;
        let domains = changes.trusted_domains.map(|all| all.iter().map(|it| domain(it)).collect());
        let domains: Option<Vec<String>> = domains.transpose()?;
        let query = sqlx::query_as(
            "UPDATE server SET sign_up_open = coalesce($1, sign_up_open),
                               trusted_domains = coalesce($2, trusted_domains)
             RETURNING sign_up_open, trusted_domains",
        );
        let query = query.bind(changes.sign_up_open).bind(domains);
        Ok(query.fetch_one(&mut *self.db.connection().await?).await?)
    }
}
