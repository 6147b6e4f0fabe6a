use std::env;
use std::path::Path;

use anyhow::{Context, ensure};
use stallmanite_postgres::{Error, Postgres};

/// The PostgreSQL at `DATABASE_URL` or, without that, the private one of a data folder. Keep this
/// value for as long as its address is in use.
pub struct Database(Source);

enum Source {
    External(String),
    Private(Postgres),
}

impl Database {
    /// For a server: takes the data folder, and makes its database if there is none.
    pub fn start(data_dir: &Path) -> anyhow::Result<Self> {
        Self::external_or(|| Postgres::start(data_dir))
    }

    /// For another command: the data folder's existing database, whether or not a server runs it.
    pub fn reach(data_dir: &Path) -> anyhow::Result<Self> {
        Self::external_or(|| Postgres::reach(data_dir))
    }

    /// The address to connect to. It may hold a password.
    pub fn url(&self) -> &str {
        match &self.0 {
            Source::External(url) => url,
            Source::Private(postgres) => postgres.url(),
        }
    }

    pub(crate) fn is_private(&self) -> bool {
        matches!(self.0, Source::Private(_))
    }

    fn external_or(private: impl FnOnce() -> Result<Postgres, Error>) -> anyhow::Result<Self> {
        Self::external()?.map_or_else(|| Ok(Self(Source::Private(private()?))), Ok)
    }

    pub(crate) fn external() -> anyhow::Result<Option<Self>> {
        let Some(url) = env::var_os("DATABASE_URL").filter(|url| !url.is_empty()) else {
            return Ok(None);
        };
        let url = url.to_str().context("DATABASE_URL is not UTF-8")?.trim();
        ensure!(
            url.starts_with("postgres://") || url.starts_with("postgresql://"),
            "DATABASE_URL must look like postgres://USER:PASSWORD@HOST/DATABASE"
        );
        Ok(Some(Self(Source::External(url.to_owned()))))
    }
}
