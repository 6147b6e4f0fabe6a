//! Backups, of a private database or any other.
//!
//! A backup is a `pg_dump` archive of the tables as they stood at one moment. It leaves out the job
//! queue's own schema, which a server makes again from the matches that have no result.

mod client;
mod restore;

use std::fs::File;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{io, thread};

use client::{Address, Client};
pub use restore::{Backup, Existing};

/// How every backup file starts.
pub const MAGIC: &[u8] = b"PGDMP";

/// Tables that every release has, and that tell its database from another program's.
const LANDMARKS: [&str; 3] = ["_sqlx_migrations", "contests", "rulesets"];

/// Tables whose rows matter only to running processes. A backup leaves those rows out.
const FLEETING: [&str; 3] = ["attempts", "receivers", "workers"];

/// While a backup is being written, its name has this and some letters at its end.
pub const UNFINISHED: &str = ".unfinished-";

/// Why a backup was not written or not restored. Nothing has changed in the database.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("DATABASE_URL is not a valid URL ({0}). In a password, write / ? # as %2F %3F %23")]
    Address(url::ParseError),

    #[error(
        "PostgreSQL's pg_dump, pg_restore and psql are not installed. Get them with\n\n    {command}"
    )]
    NotInstalled { command: String },

    /// The programs installed are older than the database, or than the backup.
    #[error(
        "{what} PostgreSQL {needed}, but the newest pg_dump and pg_restore here are version \
         {newest}. Get those of version {needed} with\n\n    {command}"
    )]
    TooOld { what: &'static str, needed: u32, newest: u32, command: String },

    #[error("this database holds no Stallmanite data")]
    NothingToSave,

    #[error(
        "it is not a file that `stallmanite backup` wrote; if it is compressed, unpack it first"
    )]
    NotABackup,

    #[error("it is cut off or damaged:\n{0}")]
    Damaged(String),

    #[error(
        "the database already holds a server's data. To replace all of it, add --overwrite; \
         to keep it, restore into another database or --data-dir"
    )]
    HasData,

    #[error("the database holds another program's tables: restore into an empty one")]
    Foreign,

    #[error("the database is in use: stop its servers and workers first")]
    InUse,

    #[error("the database's encoding is {0}: make one with `createdb -E UTF8 -T template0`")]
    Encoding(String),

    /// One of PostgreSQL's programs gave up, in the words of `output`.
    #[error("{program} failed:\n{output}")]
    Failed { program: &'static str, output: String },

    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Writes a backup of the database at `url`. Its servers and workers can go on meanwhile.
pub fn write(url: &str, to: impl Into<Stdio>) -> Result<(), Error> {
    client::succeeded("pg_dump", dump(url, to.into())?.wait_with_output()?).map(drop)
}

/// Writes beside `path` and renames, so that a failure leaves what was there as it was. It gives up
/// as soon as `go_on` fails.
pub fn save(url: &str, path: &Path, go_on: impl Fn() -> io::Result<()>) -> Result<File, Error> {
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::Error::other("no file"))?;
    let start = String::from_iter(name.to_string_lossy().chars().take(60)) + UNFINISHED;
    let partial = tempfile::Builder::new().prefix(&start).tempfile_in(folder)?;
    let mut dump = dump(url, partial.as_file().try_clone()?.into())?;
    while dump.try_wait()?.is_none() {
        if let Err(error) = go_on() {
            dump.kill().and_then(|()| dump.wait())?;
            return Err(error.into());
        }
        thread::sleep(Duration::from_millis(10));
    }
    client::succeeded("pg_dump", dump.wait_with_output()?)?;
    partial.as_file().sync_all()?;
    let file = partial.persist(path).map_err(|error| error.error)?;
    // Some network file systems cannot sync a folder.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(file)
}

/// What a backup would hold now.
pub struct Contents {
    /// It changes whenever a row is added, changed or deleted.
    pub fingerprint: String,
    /// As the database stores it.
    pub bytes: u64,
}

impl Contents {
    /// Reads every row's header, and none of the large values.
    pub fn of(url: &str) -> Result<Self, Error> {
        let (address, client) = (Address::parse(url)?, Client::newest()?);
        // `xmin` is the transaction that last wrote a row.
        let each_table = format!(
            "SELECT string_agg(format('SELECT %1$L, count(*), sum(xmin::text::bigint),
                 pg_table_size(%2$L) FROM %1$I', tablename, quote_ident(tablename)), ' UNION ALL ')
             FROM pg_tables WHERE schemaname = current_schema() AND tablename NOT IN ('{}')",
            FLEETING.join("', '")
        );
        let all = format!(
            "SELECT sum(bytes), md5(string_agg(concat_ws(' ', name, rows, writers), ' ' ORDER BY name))
             FROM ({}) t (name, rows, writers, bytes)",
            client.query(&address, &each_table)?
        );
        let answer = client.query(&address, &all)?;
        let (bytes, fingerprint) = answer.split_once('|').ok_or(Error::NothingToSave)?;
        Ok(Self {
            fingerprint: fingerprint.into(),
            bytes: bytes.parse().map_err(io::Error::other)?,
        })
    }
}

fn dump(url: &str, to: Stdio) -> Result<Child, Error> {
    let address = Address::parse(url)?;
    let newest = Client::newest()?;
    if !is_ours(&newest, &address)? {
        return Err(Error::NothingToSave);
    }
    let version = "SELECT current_setting('server_version_num')::int / 10000";
    let version = newest.query(&address, version)?.parse().map_err(io::Error::other)?;
    // The oldest that will do, so that whatever can run this database can also read its backup.
    let client = Client::oldest_from(version);
    let client = client.ok_or_else(|| newest.too_old("the database runs on", version))?;

    let schema = newest.query(&address, "SELECT quote_ident(current_schema())")?;
    let mut dump = client.connected("pg_dump", &address);
    // Replays and logs are most of it, and are compressed already.
    dump.args(["--format=custom", "--compress=1", "--encoding=UTF8"]);
    dump.arg(format!("--schema={schema}"));
    dump.args(FLEETING.map(|name| format!("--exclude-table-data={schema}.{name}")));
    Ok(dump.stdout(to).spawn()?)
}

fn is_ours(client: &Client, address: &Address) -> Result<bool, Error> {
    let found = LANDMARKS.map(|table| format!("to_regclass('{table}') IS NOT NULL"));
    Ok(client.query(address, &format!("SELECT {}", found.join(" AND ")))? == "t")
}
