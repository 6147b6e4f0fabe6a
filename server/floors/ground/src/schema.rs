//! The tables, and how far a database has come in the migrations that make them.

use std::cmp::Ordering;

use sqlx::migrate::Migrator;
use sqlx::{ConnectOptions, Connection, PgConnection};
use stallmanite_types::{Error, Result};

use crate::connections;

static MIGRATIONS: Migrator = sqlx::migrate!("../../../migrations");

/// How a database's tables stand to this program's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Schema {
    /// No server has run on it.
    Empty,
    /// It has come as far as this migration, and opening it will run the others.
    Older(i64),
    Current,
    Newer,
}

impl Schema {
    pub async fn of(db: &mut PgConnection) -> Result<Self> {
        let is_ours = sqlx::query_scalar(
            "SELECT to_regclass('_sqlx_migrations') IS NOT NULL AND to_regclass('server') IS NOT NULL",
        );
        if !is_ours.fetch_one(&mut *db).await? {
            return Ok(Self::Empty);
        }
        let reached = sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations");
        let reached: Option<i64> = reached.fetch_one(db).await?;
        Ok(match reached.cmp(&MIGRATIONS.iter().map(|each| each.version).max()) {
            Ordering::Less => Self::Older(reached.unwrap_or(0)),
            Ordering::Equal => Self::Current,
            Ordering::Greater => Self::Newer,
        })
    }
}

/// One connection to a database, which is left as it is.
pub async fn connect(database_url: &str) -> Result<PgConnection> {
    Ok(connections::address(database_url)?.connect().await?)
}

pub(crate) async fn migrate(mut db: PgConnection) -> Result<()> {
    use sqlx::migrate::MigrateError::{Execute, VersionMissing};
    let encoding: String = sqlx::query_scalar("SHOW server_encoding").fetch_one(&mut db).await?;
    if encoding != "UTF8" {
        return Err(Error::internal(format!(
            "the database's encoding is {encoding}: make one with `createdb -E UTF8 -T template0`"
        )));
    }
    match MIGRATIONS.run_direct(None, &mut db, false).await {
        Ok(()) => Ok(db.close().await?),
        Err(Execute(error)) => Err(error.into()),
        Err(VersionMissing(_)) => {
            Err(Error::internal("the database belongs to a newer release: upgrade this program"))
        }
        Err(error) => Err(Error::internal(error)),
    }
}
