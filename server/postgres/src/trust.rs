//! Which certificate authorities a database's address trusts.
//!
//! sqlx and libpq read the same URL and disagree: one knows no `sslrootcert=system`, and the other
//! has no authorities by default. Both take a file, so the address is made to name one.

use std::env;
use std::path::PathBuf;

use url::Url;

const ROOTS: [&str; 3] = ["sslrootcert", "ssl-root-cert", "ssl-ca"];
const MODES: [&str; 2] = ["sslmode", "ssl-mode"];

/// The same address, with a file of authorities if it verifies the server and names none:
/// libpq's `~/.postgresql/root.crt`, or else `SSL_CERT_FILE`, or else the system's.
pub fn with_authorities(database_url: &str) -> String {
    let Ok(mut url) = Url::parse(database_url) else { return database_url.to_owned() };
    let pairs: Vec<(String, String)> = url.query_pairs().into_owned().collect();
    let given = |keys: &[&str], variable| {
        let pair = pairs.iter().rfind(|(key, _)| keys.contains(&key.as_str()));
        pair.map(|(_, value)| value.clone()).or_else(|| env::var(variable).ok())
    };
    let (mode, roots) = (given(&MODES, "PGSSLMODE"), given(&ROOTS, "PGSSLROOTCERT"));
    let verifies = mode.as_ref().is_some_and(|mode| mode.starts_with("verify-"));
    let own = match roots.as_deref() {
        Some("system") => None,
        None if verifies => env::home_dir().map(|home| home.join(".postgresql/root.crt")),
        _ => return database_url.to_owned(),
    };
    let file = (own.filter(|file| file.is_file()))
        .or_else(|| env::var_os("SSL_CERT_FILE").map(PathBuf::from))
        .or_else(|| openssl_probe::probe().cert_file);

    // As in libpq, the system's authorities are never trusted without the host's name.
    let mode = mode.filter(|_| roots.is_none()).unwrap_or_else(|| "verify-full".into());
    let others = pairs.iter().filter(|(key, _)| !ROOTS.iter().chain(&MODES).any(|it| it == key));
    (url.query_pairs_mut().clear().extend_pairs(others).append_pair("sslmode", &mode))
        .extend_pairs(file.map(|file| ("sslrootcert", file.to_string_lossy().into_owned())));
    url.into()
}
