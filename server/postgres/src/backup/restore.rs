//! Putting a backup into a database, whole or not at all.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::client::{Address, Client, succeeded};
use super::{Error, LANDMARKS, MAGIC, is_ours};
use crate::installation::major_version;

/// How long the connections of a server that has just stopped may take to go.
const PATIENCE: Duration = Duration::from_secs(3);

const CLEAR: &str = "
DROP SCHEMA IF EXISTS graphile_worker CASCADE;
SELECT format('DROP %s IF EXISTS %s CASCADE', CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END,
              oid::regclass)
FROM pg_class WHERE relnamespace::regnamespace::text = quote_ident(current_schema())
  AND relkind IN ('r', 'p', 'S') ORDER BY relkind = 'S' \\gexec
SELECT format('DROP FUNCTION IF EXISTS %s CASCADE', oid::regprocedure)
FROM pg_proc WHERE pronamespace::regnamespace::text = quote_ident(current_schema())
  AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e') \\gexec
";

/// What to do about a database that holds a server's data already.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Existing {
    Refuse,
    Overwrite,
}

/// A backup that this machine can read.
pub struct Backup {
    file: File,
    client: Client,
}

impl Backup {
    /// Checks the file's head and table of contents. It must be a regular file.
    pub fn open(mut file: File) -> Result<Self, Error> {
        let mut head = Vec::new();
        file.rewind()?;
        (&file).take(1024).read_to_end(&mut head)?;
        if !head.starts_with(MAGIC) {
            return Err(Error::NotABackup);
        }
        let backup = Self { file, client: Client::newest()? };
        let listed = backup.pg_restore()?.arg("--list").output()?;
        let contents = succeeded("pg_restore", listed).map_err(|error| {
            match writer_version(&head).filter(|&version| version > backup.client.version) {
                Some(version) => backup.client.too_old("it was written by", version),
                None => damaged(error),
            }
        })?;
        let has = |table: &&str| {
            let is_its =
                |line: &str| line.contains(" TABLE DATA ") && line.contains(&format!(" {table} "));
            contents.lines().any(is_its)
        };
        if LANDMARKS.iter().all(has) { Ok(backup) } else { Err(Error::NotABackup) }
    }

    /// Restores it to the database at `url` in one transaction. Nothing else may be using that.
    pub fn restore(self, url: &str, existing: Existing) -> Result<(), Error> {
        let address = Address::parse(url)?;
        let clear = if self.must_clear(&address, existing)? { CLEAR } else { "" };

        // pg_restore alone could not clear the database and fill it in the same transaction.
        let mut unpack = self.pg_restore()?;
        unpack.args(["--no-owner", "--no-privileges", "--no-tablespaces", "--file=-"]);
        // What is in the schema, without the schema itself, which every database has already.
        unpack.arg("--schema").arg(self.client.query(&address, "SELECT current_schema()")?);
        let mut unpack = unpack.stdout(Stdio::piped()).spawn()?;
        let mut psql = self.client.psql(&address);
        let mut psql = psql.stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
        let mut input = psql.stdin.take().expect("stdin is piped");
        let script = unpack.stdout.take().expect("stdout is piped");
        let sent = write!(input, "BEGIN; SET client_min_messages = error; {clear}")
            .and_then(|()| relay(BufReader::new(script), &mut input));
        let unpacked = succeeded("pg_restore", unpack.wait_with_output()?).map_err(damaged);

        // Without these last words, as when this process is killed, psql rolls back.
        let end = "RESET search_path; SELECT FROM contests LIMIT 0; ANALYZE; COMMIT;";
        let committed = (sent.is_ok() && unpacked.is_ok()).then(|| writeln!(input, "{end}"));
        drop(input);
        let loaded = succeeded("psql", psql.wait_with_output()?);
        // Each program fails when the other does: the cause is the one that stopped first.
        if let Err(error) = sent {
            return loaded.and(Err(error.into()));
        }
        unpacked.and(loaded)?;
        Ok(committed.transpose().map(drop)?)
    }

    fn pg_restore(&self) -> io::Result<Command> {
        (&self.file).rewind()?;
        let mut command = self.client.command("pg_restore");
        command.stdin(self.file.try_clone()?);
        Ok(command)
    }

    fn must_clear(&self, address: &Address, existing: Existing) -> Result<bool, Error> {
        let ask = |query| self.client.query(address, query);
        let encoding = ask("SHOW server_encoding")?;
        if encoding != "UTF8" {
            return Err(Error::Encoding(encoding));
        }
        if ask("SELECT count(*) FROM pg_tables WHERE schemaname = current_schema()")? == "0" {
            return Ok(false);
        } else if !is_ours(&self.client, address)? {
            return Err(Error::Foreign);
        } else if existing == Existing::Refuse {
            return Err(Error::HasData);
        }
        let others = "SELECT count(*) FROM pg_stat_activity
                      WHERE datname = current_database() AND usename = session_user
                        AND backend_type = 'client backend' AND pid <> pg_backend_pid()";
        let deadline = Instant::now() + PATIENCE;
        while ask(others)? != "0" {
            if Instant::now() > deadline {
                return Err(Error::InUse);
            }
            thread::sleep(Duration::from_millis(200));
        }
        Ok(true)
    }
}

fn damaged(error: Error) -> Error {
    Error::Damaged(error.to_string())
}

/// Copies pg_restore's script, but for the setting that PostgreSQL 16 and older do not know.
fn relay(mut script: impl BufRead, to: &mut impl Write) -> io::Result<()> {
    let mut line = Vec::new();
    while !line.starts_with(b"CREATE ") {
        line.clear();
        if script.read_until(b'\n', &mut line)? == 0 {
            break;
        } else if !line.starts_with(b"SET transaction_timeout ") {
            to.write_all(&line)?;
        }
    }
    io::copy(&mut script, to).map(drop)
}

/// The major version of the pg_dump that wrote an archive, which an older pg_restore will not tell.
fn writer_version(head: &[u8]) -> Option<u32> {
    // From format 1.15 on: 12 bytes of flags and 7 integers of 5 bytes; then the database's name,
    // its version and pg_dump's, each after its length.
    let mut rest = head.get(12 + 7 * 5..)?;
    let mut text = || {
        let (&[_sign, length @ ..], after) = rest.split_first_chunk::<5>()?;
        let text;
        (text, rest) = after.split_at_checked(u32::from_le_bytes(length) as usize)?;
        str::from_utf8(text).ok()
    };
    major_version(text().and(text()).and(text())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_preamble_loses_its_transaction_timeout() {
        let (setting, table) = ("SET transaction_timeout = 0;\n", "CREATE TABLE t ();\n");
        let mut relayed = Vec::new();
        relay(format!("--\n{setting}{table}{setting}").as_bytes(), &mut relayed).unwrap();
        assert_eq!(relayed, format!("--\n{table}{setting}").as_bytes());
    }
}
