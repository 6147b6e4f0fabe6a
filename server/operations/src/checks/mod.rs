//! The checks of a server's health, each with its remedy.

mod network;
mod storage;
mod workers;

use chrono::{DateTime, Utc};
use indicatif::HumanBytes;
use sqlx::PgConnection;
use stallmanite_cause::{Cause, cause};
use stallmanite_types::{Check, CheckVerdict, Result};
pub use workers::{Worker, workers};

use crate::{Notebook, Schema};

/// The checks that need no database. A server that is not running is not expected to make backups.
pub fn machine(notebook: &Notebook, is_running: bool) -> Vec<Check> {
    let notes = notebook.read();
    let mut checks = storage::disks(notebook);
    checks.push(storage::backups(notebook, is_running));
    checks.push(network::certificate(&notes.transport, Utc::now()));
    checks.extend(notes.proxy.map(network::proxy));
    checks
}

/// Of a database that answers.
pub async fn database(db: &mut PgConnection) -> Result<Check> {
    let query = sqlx::query_as(
        "SELECT split_part(current_setting('server_version'), ' ', 1),
                pg_database_size(current_database())",
    );
    let (version, bytes): (String, i64) = query.fetch_one(&mut *db).await?;
    let answers = cause!(
        "check-database",
        "PostgreSQL {version} answers, and holds {size}.",
        version,
        size = size(bytes.cast_unsigned())
    );
    Ok(match Schema::of(db).await? {
        Schema::Current | Schema::Empty => ok("database", answers),
        Schema::Older(_) => Check {
            remedy: Some(cause!(
                "check-older",
                "An earlier release wrote it. The server will migrate it when it next starts."
            )),
            ..ok("database", answers)
        },
        Schema::Newer => failure(
            "database",
            cause!("check-newer", "The database belongs to a newer release."),
            cause!("check-newer-do", "Upgrade this program."),
        ),
    })
}

/// Of a database that does not answer, for this reason.
pub fn no_database(why: String) -> Check {
    let finding = cause!("check-closed", "The database cannot be opened.");
    let remedy = cause!(
        "check-closed-do",
        "Give this command the server's own `--data-dir` or `DATABASE_URL`, and see to this:"
    );
    Check { detail: Some(why), ..failure("database", finding, remedy) }
}

/// Of a data folder in which no server has started.
pub fn no_database_yet(version: u32) -> Check {
    ok(
        "database",
        cause!(
            "check-new",
            "This data folder has no database yet. The server will make one with PostgreSQL {version}.",
            version
        ),
    )
}

fn ok(subject: &'static str, finding: Cause) -> Check {
    Check { subject, verdict: CheckVerdict::Ok, finding, remedy: None, detail: None }
}

fn unknown(subject: &'static str, finding: Cause) -> Check {
    Check { verdict: CheckVerdict::Unknown, ..ok(subject, finding) }
}

fn warning(subject: &'static str, finding: Cause, remedy: Cause) -> Check {
    Check { verdict: CheckVerdict::Warning, remedy: Some(remedy), ..ok(subject, finding) }
}

fn failure(subject: &'static str, finding: Cause, remedy: Cause) -> Check {
    Check { verdict: CheckVerdict::Failure, ..warning(subject, finding, remedy) }
}

fn size(bytes: u64) -> String {
    HumanBytes(bytes).to_string()
}

/// A time as every message about a server gives it.
pub fn time(time: DateTime<Utc>) -> String {
    time.format("%F %R UTC").to_string()
}
