use std::path::Path;
use std::{env, fs};

use anyhow::{Context, ensure};
use stallmanite_postgres::{Error, Postgres, with_authorities};

/// A data folder holds this file while its server runs on `DATABASE_URL`. A service's variables
/// are not those of a shell or of cron, whose commands would else use a private database left there.
const EXTERNAL_MARK: &str = "uses-external-database";

/// The PostgreSQL at `DATABASE_URL` or, without that, the private one of a data folder. Keep this
/// value for as long as its address is in use.
pub struct Database(Source);

enum Source {
    External(String),
    Private(Postgres),
}

impl Database {
    /// For a server: takes the data folder, and makes its database if there is none.
    pub(crate) fn serve(data_dir: &Path) -> anyhow::Result<Self> {
        Self::external()?.map_or_else(|| Ok(Self(Source::Private(Postgres::start(data_dir)?))), Ok)
    }

    /// Notes in the data folder which database its server runs on.
    pub(crate) fn mark(&self, data_dir: &Path) {
        let mark = data_dir.join(EXTERNAL_MARK);
        // A server on an external database does not need a folder that it can write to.
        let _ = if self.is_private() { fs::remove_file(mark) } else { fs::write(mark, "") };
    }

    /// For a restore: takes the data folder, and makes its database if there is none.
    pub fn start(data_dir: &Path) -> anyhow::Result<Self> {
        Self::external_or(data_dir, Postgres::start)
    }

    /// For another command: the data folder's existing database, whether or not a server runs it.
    pub fn reach(data_dir: &Path) -> anyhow::Result<Self> {
        Self::external_or(data_dir, Postgres::reach)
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

    fn external_or(
        data_dir: &Path,
        private: fn(&Path) -> Result<Postgres, Error>,
    ) -> anyhow::Result<Self> {
        if let Some(external) = Self::external()? {
            return Ok(external);
        }
        let mark = data_dir.join(EXTERNAL_MARK);
        ensure!(
            !mark.exists(),
            "this data folder's server runs on an external database: set DATABASE_URL as the \
             server has it. To use a private database here instead, delete {}",
            mark.display()
        );
        Ok(Self(Source::Private(private(data_dir)?)))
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
        Ok(Some(Self(Source::External(with_authorities(url)))))
    }
}
