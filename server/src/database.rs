use std::path::Path;
use std::{env, fs};

use anyhow::{Context, ensure};
use stallmanite_postgres::{Error, Postgres, with_authorities};

use crate::backups;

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
        Self::external()?.map_or_else(|| Self::private(data_dir, Postgres::start), Ok)
    }

    /// Notes in the data folder which database its server runs on.
    pub(crate) fn mark(&self, data_dir: &Path) {
        let mark = data_dir.join(EXTERNAL_MARK);
        // A server on an external database does not need a folder that it can write to.
        let _ = if self.is_private() { fs::remove_file(mark) } else { fs::write(mark, "") };
    }

    /// For a restore: takes the data folder, and makes its database if there is none.
    pub fn start(data_dir: &Path) -> anyhow::Result<Self> {
        backups::wait_for_the_last_stop(data_dir);
        Self::external_or(data_dir, Postgres::start_for_restore)
    }

    /// To call once a restore has filled it. If it stands beside a database whose version of
    /// PostgreSQL is gone, it takes over, and that one's folder is returned.
    pub fn keep(&self) -> anyhow::Result<Option<&Path>> {
        match &self.0 {
            Source::Private(postgres) => Ok(postgres.keep()?),
            Source::External(_) => Ok(None),
        }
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

    /// Whether a server has it, if that can be told.
    pub(crate) fn is_served(&self) -> Option<bool> {
        match &self.0 {
            Source::Private(postgres) => Some(postgres.was_running()),
            Source::External(_) => None,
        }
    }

    fn private(
        data_dir: &Path,
        open: fn(&Path) -> Result<Postgres, Error>,
    ) -> anyhow::Result<Self> {
        match open(data_dir) {
            Ok(postgres) => Ok(Self(Source::Private(postgres))),
            Err(error) => Err(backups::way_out(&error, data_dir).unwrap_or(error.into())),
        }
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
        Self::private(data_dir, private)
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
