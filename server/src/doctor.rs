//! The checks of the admin's page, from outside the server. They change nothing in its database.

use std::path::Path;

use anyhow::anyhow;
use stallmanite_arena::{Check, Health};
use stallmanite_kit::house;
use stallmanite_operations::checks::{self, Worker};
use stallmanite_operations::{Notebook, Schema, connect};
use stallmanite_postgres::{Error, newest_version};

use crate::process::place;
use crate::{Database, backups};

/// Examines the server of a data folder, whether or not it is running.
pub fn examine(data_dir: &Path) -> anyhow::Result<Health> {
    backups::wait_for_the_last_stop(data_dir);
    let (database, mut workers, is_running) = match ask_database(data_dir) {
        Ok(answers) => answers,
        Err(error) => (why_not(error, data_dir), Vec::new(), false),
    };
    if !is_running {
        workers.push(Worker::this_machine(&house::builder()?));
    }
    let (notebook, is_external) =
        (Notebook::open(data_dir), !matches!(Database::external(), Ok(None)));
    notebook.suppose(|notes| notes.is_external |= is_external);
    let machine = checks::machine(&notebook, is_running);
    Ok([vec![database], machine, checks::workers(&workers, is_running)].concat().into())
}

/// Also says whether a server or a worker is running.
fn ask_database(data_dir: &Path) -> anyhow::Result<(Check, Vec<Worker>, bool)> {
    let database = Database::reach(data_dir)?;
    let ask = async {
        let mut db = connect(database.url()).await?;
        let is_current = Schema::of(&mut db).await? == Schema::Current;
        let workers = if is_current { Worker::live(&mut db).await? } else { Vec::new() };
        Ok::<_, stallmanite_arena::Error>((checks::database(&mut db).await?, workers))
    };
    let asked = tokio::runtime::Runtime::new()?
        .block_on(async { tokio::time::timeout(std::time::Duration::from_secs(15), ask).await });
    let place = place(database.url());
    let (check, mut workers) =
        asked
            .map_err(|_| anyhow!("the database{place} does not answer"))?
            .map_err(|error| anyhow!("the database{place}: {}", error.detail()))?;
    let is_running = database.is_served().unwrap_or(!workers.is_empty());
    // A server that was killed leaves its row for a while.
    workers.retain(|_| is_running);
    Ok((check, workers, is_running))
}

fn why_not(error: anyhow::Error, data_dir: &Path) -> Check {
    match error.downcast_ref() {
        Some(Error::NoDatabase(_)) => newest_version(data_dir)
            .map_or_else(|error| checks::no_database(error.to_string()), checks::no_database_yet),
        _ => checks::no_database(format!("{error:#}")),
    }
}
