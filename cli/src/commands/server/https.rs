//! The flags of `stallmanite serve` that turn on HTTPS.

use std::path::PathBuf;

use stallmanite_server::{CertificateFiles, TlsOptions};
use url::{Host, Url};

#[derive(clap::Args)]
#[command(next_help_heading = "HTTPS")]
pub(super) struct Https {
    /// Put the site online under this name, with a certificate that is got and renewed for you
    ///
    /// The name must point to this machine, and the internet must reach its ports 80 and 443. This
    /// accepts the authority's terms of service. With --tls-cert, no authority is asked.
    #[arg(long, value_name = "NAME", env = "STALLMANITE_DOMAIN", value_parser = domain)]
    domain: Option<String>,

    /// The authority to ask for that certificate
    #[arg(long, value_name = "URL", env = "STALLMANITE_ACME_DIRECTORY", value_parser = directory)]
    #[arg(default_value = "https://acme-v02.api.letsencrypt.org/directory")]
    acme_directory: Url,

    /// Your own certificate and its chain, in PEM. A renewed file is taken up without a restart
    #[arg(long, value_name = "FILE", env = "STALLMANITE_TLS_CERT", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// That certificate's private key, in PEM
    #[arg(long, value_name = "FILE", env = "STALLMANITE_TLS_KEY", requires = "tls_cert")]
    tls_key: Option<PathBuf>,

    /// With HTTPS, where to answer plain HTTP by sending it to HTTPS [default: port 80 of every
    /// address, or nowhere if --tls-cert and --listen are given]
    #[arg(long, value_name = "HOST:PORT", env = "STALLMANITE_LISTEN_HTTP")]
    pub listen_http: Option<String>,
}

impl Https {
    pub fn options(&self) -> Option<TlsOptions> {
        let domain = self.domain.clone();
        Some(match self.tls_cert.clone().zip(self.tls_key.clone()) {
            Some((chain, key)) => {
                TlsOptions::Files { files: CertificateFiles { chain, key }, domain }
            }
            None => TlsOptions::Acme { domain: domain?, directory: self.acme_directory.clone() },
        })
    }
}

/// As a certificate has it: in lower case, and in ASCII.
fn domain(typed: &str) -> Result<String, &'static str> {
    let bare = typed.trim().trim_start_matches("https://").trim_end_matches(['/', '.']);
    let is_label =
        |it: &str| !it.is_empty() && it.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    match Host::parse(bare) {
        Ok(Host::Domain(name)) if name.split('.').all(is_label) => Ok(name),
        Ok(Host::Ipv4(_) | Host::Ipv6(_)) => Err("it must be a name, and not an IP address"),
        _ => Err("write one name alone, with no port or path, like contest.example.org"),
    }
}

fn directory(typed: &str) -> Result<Url, &'static str> {
    Url::parse(typed)
        .ok()
        .filter(|url| url.scheme() == "https")
        .ok_or("it must be an address that starts with https://")
}

#[cfg(test)]
mod tests {
    use super::domain;

    #[test]
    fn a_domain_is_read_as_people_type_it() {
        for typed in ["cup.example.org", " Cup.Example.ORG. ", "https://cup.example.org/"] {
            assert_eq!(domain(typed).unwrap(), "cup.example.org");
        }
        assert_eq!(domain("été.example").unwrap(), "xn--t-9fab.example");
        for typed in [
            "",
            "192.0.2.1",
            "*.example.org",
            "a.org:443",
            "a.org/cup",
            "a.org,b.org",
            "a..org",
            "../a",
        ] {
            assert!(domain(typed).is_err(), "{typed}");
        }
    }
}
