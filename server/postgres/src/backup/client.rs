//! Finding and running `pg_dump`, `pg_restore` and `psql`.

use std::env;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::Url;

use super::Error;
use crate::installation::{folders, install_command, major_version};

/// A database's URL with its password apart, since anyone can read a program's arguments.
pub(super) struct Address {
    url: Url,
    password: Option<OsString>,
}

impl Address {
    pub fn parse(url: &str) -> Result<Self, Error> {
        let mut url = Url::parse(url).map_err(Error::Address)?;
        let mut password = url.password().map(|text| percent_decode_str(text).collect());
        // This fails only for a URL with no host, which has no password either.
        let _ = url.set_password(None);

        // sqlx reads + as a space and has a few parameters of its own, which libpq would refuse.
        let mut kept = Vec::new();
        for (key, value) in url.query_pairs() {
            let key = match &*key {
                "password" => {
                    password = Some(value.as_bytes().to_vec());
                    continue;
                }
                "statement-cache-capacity" => continue,
                "ssl-ca" => "sslrootcert".into(),
                key => key.replace('-', ""),
            };
            let value = utf8_percent_encode(&value, NON_ALPHANUMERIC);
            kept.push(format!("{key}={value}"));
        }
        url.set_query(Some(&*kept.join("&")).filter(|query| !query.is_empty()));
        Ok(Self { url, password: password.map(OsString::from_vec) })
    }
}

/// The client programs of one major version.
pub(super) struct Client {
    folder: PathBuf,
    pub version: u32,
}

impl Client {
    pub fn newest() -> Result<Self, Error> {
        let newest = Self::all().max_by_key(|client| client.version);
        newest.ok_or_else(|| Error::NotInstalled { command: get_command(None) })
    }

    pub fn oldest_from(version: u32) -> Option<Self> {
        Self::all().filter(|client| client.version >= version).min_by_key(|client| client.version)
    }

    fn all() -> impl Iterator<Item = Self> {
        folders().filter_map(|folder| {
            // Debian's /usr/bin has links to a script that chooses a version anew each time.
            let dump = folder.join("pg_dump").canonicalize().ok()?;
            let folder = dump.parent()?.to_owned();
            let is_whole = ["pg_restore", "psql"].iter().all(|name| folder.join(name).is_file());
            let output = is_whole.then(|| Command::new(&dump).arg("--version").output())?.ok()?;
            Some(Self { folder, version: major_version(&String::from_utf8_lossy(&output.stdout))? })
        })
    }

    pub fn too_old(&self, what: &'static str, needed: u32) -> Error {
        Error::TooOld { what, needed, newest: self.version, command: get_command(Some(needed)) }
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.folder.join(program));
        command.env("LC_ALL", "C").stdin(Stdio::null()).stderr(Stdio::piped());
        command
    }

    pub fn connected(&self, program: &str, address: &Address) -> Command {
        let mut command = self.command(program);
        command.args(["--no-password", "--dbname", address.url.as_str()]);
        command.envs(address.password.as_ref().map(|password| ("PGPASSWORD", password)));
        if env::var_os("PGCONNECT_TIMEOUT").is_none() {
            command.env("PGCONNECT_TIMEOUT", "15");
        }
        command
    }

    /// A `psql` that stops at the first error.
    pub fn psql(&self, address: &Address) -> Command {
        let mut psql = self.connected("psql", address);
        psql.args(["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse"]);
        psql
    }

    /// The one value that a query gives.
    pub fn query(&self, address: &Address, query: &str) -> Result<String, Error> {
        let mut psql = self.psql(address);
        succeeded("psql", psql.args(["--tuples-only", "--no-align", "--command", query]).output()?)
    }
}

/// What a program printed, if it succeeded.
pub(super) fn succeeded(program: &'static str, output: Output) -> Result<String, Error> {
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    match text(&output.stderr) {
        _ if output.status.success() => Ok(text(&output.stdout)),
        words if words.is_empty() => {
            Err(Error::Failed { program, output: output.status.to_string() })
        }
        words => Err(Error::Failed { program, output: words }),
    }
}

fn get_command(version: Option<u32>) -> String {
    install_command(version)
        .replace("apt-get install postgresql", "apt-get install postgresql-client")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_leaves_the_url_and_libpq_can_read_the_rest() {
        for (given, url, password) in [
            ("postgres://me:p%2Fa+ss@db:5/cup", "postgres://me@db:5/cup", Some("p/a+ss")),
            (
                "postgres://db/cup?password=a%26b&ssl-mode=require",
                "postgres://db/cup?sslmode=require",
                Some("a&b"),
            ),
            ("postgres:///cup?host=/a+b", "postgres:///cup?host=%2Fa%20b", None),
            ("postgres://db/cup?statement-cache-capacity=0", "postgres://db/cup", None),
        ] {
            let address = Address::parse(given).unwrap();
            assert_eq!((address.url.as_str(), address.password), (url, password.map(Into::into)));
        }
    }
}
