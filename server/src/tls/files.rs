//! A certificate in the operator's own files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::certificate::{Certificate, Pem};

/// The files of `--tls-cert` and `--tls-key`.
#[derive(Clone)]
pub struct CertificateFiles {
    pub chain: PathBuf,
    pub key: PathBuf,
}

impl CertificateFiles {
    pub(super) fn read(&self, domain: Option<&str>) -> anyhow::Result<Certificate> {
        let [chain, key] = [&self.chain, &self.key].map(|path| path.display().to_string());
        let (chain_bytes, key_bytes) = (read(&self.chain)?, read(&self.key)?);
        Certificate::read(
            &Pem { name: &chain, bytes: &chain_bytes },
            &Pem { name: &key, bytes: &key_bytes },
            domain,
        )
    }
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
