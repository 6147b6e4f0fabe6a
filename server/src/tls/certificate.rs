//! A certificate with its key, and all that can be wrong with the pair.

use std::sync::Arc;

use anyhow::{Context, anyhow, bail, ensure};
use chrono::{DateTime, Utc};
use rustls::client::verify_server_name;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::server::ParsedCertificate;
use rustls::sign::CertifiedKey;
use x509_parser::prelude::{ASN1Time, GeneralName};

/// A file that should be in PEM.
pub(super) struct Pem<'a> {
    /// What messages call it.
    pub name: &'a str,
    pub bytes: &'a [u8],
}

#[derive(Debug)]
pub(super) struct Certificate {
    pub key: Arc<CertifiedKey>,
    /// The domain, or else the first name that it is for.
    pub name: String,
    pub valid_from: DateTime<Utc>,
    pub valid_until: DateTime<Utc>,
}

impl Certificate {
    /// It must be valid now, and be for `domain` if there is one.
    pub fn read(chain: &Pem, key: &Pem, domain: Option<&str>) -> anyhow::Result<Self> {
        let (mut certificates, file) = (chain.certificates()?, chain.name);
        let provider = super::provider();
        let signer = provider.key_provider.load_private_key(key.private_key()?).map_err(|_| {
            anyhow!(
                "the key in {} must be RSA of 2048 to 4096 bits, P-256, P-384 or Ed25519",
                key.name
            )
        })?;
        // Authorities send their chains in any order, and browsers need the server's own first.
        let fits = |it: &CertificateDer<'static>| {
            CertifiedKey::new(vec![it.clone()], signer.clone()).keys_match().is_ok()
        };
        let Some(own) = certificates.iter().position(fits) else {
            let is_readable = ParsedCertificate::try_from(&certificates[0]).is_ok();
            ensure!(
                is_readable,
                "the certificate in {file} is damaged, or of the old version 1, which names no host"
            );
            bail!("the key in {} does not fit the certificate in {file}", key.name);
        };
        certificates[..=own].reverse();

        let damaged = || format!("the certificate in {file} is damaged");
        let (_, parsed) =
            x509_parser::parse_x509_certificate(&certificates[0]).with_context(damaged)?;
        let time = |it: ASN1Time| DateTime::from_timestamp(it.timestamp(), 0).unwrap_or_default();
        let (valid_from, valid_until) =
            (time(parsed.validity().not_before), time(parsed.validity().not_after));
        let now = Utc::now();
        ensure!(now <= valid_until, "the certificate in {file} expired on {valid_until}");
        // An authority's clock may be a little ahead of ours.
        ensure!(
            (valid_from - now).num_minutes() < 5,
            "the certificate in {file} is not valid until {valid_from}: if that has passed, set this machine's clock"
        );

        let listed = parsed.subject_alternative_name().with_context(damaged)?;
        let names =
            Vec::from_iter(listed.iter().flat_map(|it| &it.value.general_names).filter_map(host));
        ensure!(
            !names.is_empty(),
            "the certificate in {file} names no host, so browsers refuse it: it needs a subjectAltName"
        );
        if let Some(domain) = domain {
            let (own, wanted) =
                (ParsedCertificate::try_from(&certificates[0])?, ServerName::try_from(domain)?);
            ensure!(
                verify_server_name(&own, &wanted).is_ok(),
                "the certificate in {file} is for {}, and not for {domain}",
                names.join(", ")
            );
        }
        let name = domain.unwrap_or(&names[0]).to_owned();
        Ok(Self {
            key: Arc::new(CertifiedKey::new(certificates, signer)),
            name,
            valid_from,
            valid_until,
        })
    }

    /// When two thirds of its life have passed.
    pub fn renewal_time(&self) -> DateTime<Utc> {
        self.valid_until - (self.valid_until - self.valid_from) / 3
    }
}

fn host(name: &GeneralName) -> Option<String> {
    match *name {
        GeneralName::DNSName(name) => Some(name.to_owned()),
        GeneralName::IPAddress(&[a, b, c, d]) => Some(format!("{a}.{b}.{c}.{d}")),
        GeneralName::IPAddress(bytes) => {
            Some(format!("[{}]", std::net::Ipv6Addr::from(<[u8; 16]>::try_from(bytes).ok()?)))
        }
        _ => None,
    }
}

impl Pem<'_> {
    fn text(&self) -> anyhow::Result<String> {
        let text = stallmanite_text::decode(self.bytes).filter(|text| text.contains("-----BEGIN "));
        text.map(Into::into).with_context(|| {
            format!(
                "{} is not in PEM, whose files have a line that starts with -----BEGIN. Convert a \
                 .cer or .der file with `openssl x509 -inform der`, and a .pfx or .p12 file with \
                 `openssl pkcs12 -noenc`",
                self.name
            )
        })
    }

    fn certificates(&self) -> anyhow::Result<Vec<CertificateDer<'static>>> {
        let (text, file) = (self.text()?, self.name);
        let all: Vec<_> = CertificateDer::pem_slice_iter(text.as_bytes())
            .collect::<Result<_, _>>()
            .with_context(|| format!("{file} is cut off or damaged"))?;
        if all.is_empty() {
            ensure!(
                !text.contains(" REQUEST-----"),
                "{file} is the request for a certificate, and not the certificate"
            );
            ensure!(!text.contains(" KEY-----"), "{file} holds a key, and no certificate");
            ensure!(
                !text.contains(" PKCS7-----"),
                "{file} is in PKCS #7: convert it with `openssl pkcs7 -print_certs`"
            );
            bail!("{file} holds no certificate");
        }
        Ok(all)
    }

    fn private_key(&self) -> anyhow::Result<PrivateKeyDer<'static>> {
        let (text, file) = (self.text()?, self.name);
        ensure!(
            !text.contains("BEGIN ENCRYPTED") && !text.contains("4,ENCRYPTED"),
            "the key in {file} has a passphrase: take it off with `openssl pkey -in OLD -out NEW`"
        );
        ensure!(text.contains("PRIVATE KEY-----"), "{file} holds no private key");
        // The parser's own words could quote a line of the key.
        PrivateKeyDer::from_pem_slice(text.as_bytes())
            .map_err(|_| anyhow!("{file} is cut off or damaged"))
    }
}
