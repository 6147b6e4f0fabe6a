//! `stallmanite restore`.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use stallmanite_postgres::backup::{Backup, Existing};
use stallmanite_server::{Database, note_change, open_arena};

use super::serve::DataDir;
use crate::terminal;

/// Bring back a server's state from a backup, whole or not at all
///
/// It goes into the database at DATABASE_URL or, without that, the private one in the data folder,
/// which is made if need be. Stop that database's servers and workers first.
#[derive(clap::Args)]
pub struct Args {
    /// What `stallmanite backup` wrote, or - for standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,

    /// Replace everything in a database that holds a server's data already
    #[arg(long)]
    overwrite: bool,

    #[command(flatten)]
    data_dir: DataDir,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let database =
        restore(&args).with_context(|| format!("cannot restore {}", args.file.display()))?;
    note_change(&database, &args.data_dir.path()?);
    if let Some(old) = database.keep()? {
        let old = old.display();
        terminal::print(terminal::safe(&format!(
            "The old database, {old}, is as it was, and is no longer used."
        )))?;
    }
    // This brings an older backup up to date, and tells now of one from a newer release.
    let runtime = tokio::runtime::Runtime::new()?;
    let opened = runtime.block_on(async { open_arena(database.url(), None, None).await.map(drop) });
    opened.context("the backup is restored, but cannot be served")?;
    terminal::print("Restored. Unfinished games go on when the server starts.")
}

fn restore(args: &Args) -> anyhow::Result<Database> {
    let backup = Backup::open(seekable(&args.file)?)?;
    let database = Database::start(&args.data_dir.path()?)?;
    let existing = if args.overwrite { Existing::Overwrite } else { Existing::Refuse };
    let spinner = terminal::spinner("Restoring".into());
    let restored = backup.restore(database.url(), existing);
    spinner.finish_and_clear();
    restored?;
    Ok(database)
}

/// A backup is read more than once, so one from a pipe is kept in a temporary file.
fn seekable(path: &Path) -> anyhow::Result<File> {
    let mut pipe: Box<dyn Read> = if path == Path::new("-") {
        ensure!(
            !io::stdin().is_terminal(),
            "standard input is a terminal: redirect a backup to it"
        );
        Box::new(io::stdin())
    } else {
        let file = File::open(path)?;
        if file.metadata()?.is_file() {
            return Ok(file);
        }
        Box::new(file)
    };
    let mut file = tempfile::tempfile()?;
    io::copy(&mut pipe, &mut file)?;
    Ok(file)
}
