//! `stallmanite backup`.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use indicatif::HumanBytes;
use stallmanite_postgres::backup;
use stallmanite_server::Database;

use super::serve::DataDir;
use crate::{exit, terminal};

/// Save a server's whole state to a file
///
/// This works while games are running, on the database at DATABASE_URL or, without that, the
/// private one in the data folder. The file holds password hashes and every contestant's code.
#[derive(clap::Args)]
pub struct Args {
    /// The file to write, or - for standard output. An earlier backup there is replaced
    #[arg(value_name = "FILE")]
    file: PathBuf,

    #[command(flatten)]
    data_dir: DataDir,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let to_stdout = args.file == Path::new("-");
    if to_stdout && io::stdout().is_terminal() {
        return Err(exit::usage("a backup is not text: give a file, or redirect the output"));
    }
    let database = Database::reach(&args.data_dir.path()?)?;
    if to_stdout {
        return Ok(backup::write(database.url(), io::stdout())?);
    }
    let name = args.file.display();
    let size = save(&database, &args.file).with_context(|| format!("cannot back up to {name}"))?;
    terminal::print(terminal::safe(&format!("Saved {name} ({})", HumanBytes(size))))
}

fn save(database: &Database, path: &Path) -> anyhow::Result<u64> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    check_replaceable(&path)?;
    let folder = path.parent().context("it is a folder")?;
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    let spinner = terminal::spinner("Backing up".into());
    let saved = backup::save(database.url(), &path, || Ok(()));
    spinner.finish_and_clear();
    Ok(saved?.metadata()?.len())
}

fn check_replaceable(path: &Path) -> anyhow::Result<()> {
    let Ok(existing) = fs::metadata(path) else { return Ok(()) };
    ensure!(!existing.is_dir(), "it is a folder: give the name of a file");
    ensure!(existing.is_file(), "it is not a regular file: give - to write to standard output");
    let mut head = Vec::new();
    File::open(path)?.take(backup::MAGIC.len() as u64).read_to_end(&mut head)?;
    ensure!(head.is_empty() || head == backup::MAGIC, "it exists, and is not an earlier backup");
    Ok(())
}
