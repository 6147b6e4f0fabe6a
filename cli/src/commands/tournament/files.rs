//! What a tournament writes. Both places are checked before any game is played.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use stallmanite_formats::{Leg, Pairing};
use stallmanite_referee::Replay;

use super::report::Report;

pub const REPLAY_EXTENSION: &str = "replay";

pub struct CsvFile(PathBuf);

impl CsvFile {
    /// Leaves the file as it is, or absent, until there are standings to put in it.
    pub fn check(path: &Path) -> Result<Self> {
        let writable = match fs::File::create_new(path) {
            Ok(_) => fs::remove_file(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                fs::File::options().append(true).open(path).map(drop)
            }
            Err(error) => Err(error),
        };
        writable.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self(path.to_owned()))
    }

    pub fn write(&self, report: &Report) -> Result<()> {
        // Without the BOM, Excel reads accents as Windows-1252.
        let mut csv = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
        csv.write_record([
            "rank",
            "bot",
            "points",
            "mean_score",
            "games",
            "lost_turns",
            "left_out",
        ])?;
        for line in &report.standings {
            csv.write_record([
                line.rank.to_string(),
                inert(&line.bot),
                format!("{:.4}", line.points),
                format!("{:.2}", line.mean_score),
                line.games.to_string(),
                line.lost_turns.unwrap_or(0).to_string(),
                String::new(),
            ])?;
        }
        for out in &report.left_out {
            csv.write_record(["", &inert(&out.bot), "", "", "0", "", &inert(&out.cause)])?;
        }
        let written = fs::write(&self.0, csv.into_inner()?);
        written.with_context(|| format!("cannot write {}", self.0.display()))
    }
}

fn inert(text: &str) -> String {
    stallmanite_text::inert_cell(&crate::terminal::safe(text))
}

pub struct ReplayFolder(PathBuf);

impl ReplayFolder {
    pub fn check(path: &Path) -> Result<Self> {
        let entries = fs::create_dir_all(path).and_then(|()| tempfile::tempfile_in(path));
        let entries = entries.and_then(|_| fs::read_dir(path));
        let entries = entries.with_context(|| format!("cannot write into {}", path.display()))?;
        let is_replay = |file: PathBuf| file.extension().is_some_and(|own| own == REPLAY_EXTENSION);
        ensure!(
            !entries.flatten().any(|entry| is_replay(entry.path())),
            "{} already holds replays: move them, or choose another folder",
            path.display()
        );
        Ok(Self(path.to_owned()))
    }

    /// Returns the file's name.
    pub fn write(
        &self,
        pairing: &Pairing,
        leg: Leg,
        game: usize,
        replay: &Replay,
    ) -> Result<String> {
        let (round, table, leg, game) =
            (pairing.round, pairing.table + 1, leg.number + 1, game + 1);
        self.save(&format!("round{round:02}-table{table:02}-leg{leg}-game{game}"), replay)
    }

    pub fn save(&self, stem: &str, replay: &Replay) -> Result<String> {
        let name = format!("{stem}.{REPLAY_EXTENSION}");
        let file = self.0.join(&name);
        fs::write(&file, replay.to_bytes())
            .with_context(|| format!("cannot write {}", file.display()))?;
        Ok(name)
    }
}
