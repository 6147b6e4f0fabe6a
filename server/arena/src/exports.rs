//! Files for the organiser: standings as CSV, and the hand-ins as a zip archive.

use std::collections::HashMap;
use std::io::{Cursor, Write};

use chrono::{DateTime, Utc};
use futures_util::TryStreamExt;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::arena::blocking;
use crate::bots::Field;
use crate::caller::HOUSE_ID;
use crate::contests::ContestRow;
use crate::{Arena, Caller, Error, Result};

const INDEX: &str = "index.csv";

impl Arena {
    /// The whole leaderboard. For admins, real names are added if the class list gave any.
    pub async fn leaderboard_csv(&self, caller: &Caller, slug: &str) -> Result<Vec<u8>> {
        let mut db = self.connection().await?;
        let contest = ContestRow::find(&mut db, slug).await?;
        let board = self.0.boards.of(&mut db, &contest).await?;
        drop(db);
        let rows = board.iter().map(|row| {
            let rating = &row.rating;
            let mut cells = entrant_cells(row.rank, &row.bot, &row.owner, row.version);
            cells.extend([rating.rating, rating.low, rating.high].map(|elo| elo.to_string()));
            cells.extend([rating.games.to_string(), rating.mean_score.to_string()]);
            cells
        });
        let header = "rank,bot,owner,version,rating,low,high,games,mean_score";
        self.csv(caller, header, rows.collect()).await
    }

    /// A tournament's standings as the caller may see them, with real names as for the leaderboard.
    pub async fn standings_csv(&self, caller: &Caller, id: i64) -> Result<Vec<u8>> {
        let tournament = self.tournament_details(caller, id).await?;
        let rows = tournament.standings.iter().map(|line| {
            let mut cells = entrant_cells(line.rank, &line.bot, &line.owner, line.version);
            cells.extend([
                line.points.to_string(),
                line.mean_score.to_string(),
                line.games.to_string(),
                tournament.disqualified.contains(&line.bot).to_string(),
            ]);
            cells
        });
        let header = "rank,bot,owner,version,points,mean_score,games,disqualified";
        self.csv(caller, header, rows.collect()).await
    }

    /// What each bot handed in by the deadline, as `LOGIN/BOT-vN.wasm` and `LOGIN/BOT-vN/SOURCE`,
    /// listed in `index.csv`. It waits for the hand-ins that are still being checked. For admins.
    pub async fn sources_zip(&self, caller: &Caller, slug: &str) -> Result<Vec<u8>> {
        caller.require_admin()?;
        let (now, contest) =
            (Utc::now(), ContestRow::find(&mut *self.connection().await?, slug).await?);
        self.all_checked(&contest, now).await?;
        let entrants = Field::handed_in(&mut *self.connection().await?, &contest, now).await?.all();
        let (mut archive, mut index) = (Archive::new(), Vec::new());
        for entrant in entrants.iter().filter(|entrant| entrant.owner_id != HOUSE_ID) {
            let query = sqlx::query_as(
                "SELECT bytes, source_name, source, uploaded_at
                 FROM versions JOIN modules USING (sha256) WHERE id = $1",
            );
            let (module, source_name, source, at): (_, Option<String>, Option<_>, DateTime<Utc>) =
                query.bind(entrant.version_id).fetch_one(&mut *self.connection().await?).await?;
            let stem = format!("{}/{}-v{}", folder(&entrant.owner), entrant.bot, entrant.version);
            let source_path = source_name.map(|name| format!("{stem}/{name}"));
            archive = archive.with(format!("{stem}.wasm"), module).await?;
            if let Some((path, source)) = source_path.clone().zip(source) {
                archive = archive.with(path, source).await?;
            }
            index.push(vec![
                inert(&entrant.bot),
                entrant.version.to_string(),
                entrant.owner.clone(),
                at.format("%Y-%m-%dT%H:%M:%SZ").to_string(),
                entrant.disqualified.to_string(),
                hex::encode(entrant.sha256),
                source_path.unwrap_or_default(),
            ]);
        }
        let header = "bot,version,owner,uploaded_at,disqualified,sha256,source";
        // Excel garbles accents unless the file starts with a BOM.
        let index = ["\u{feff}".as_bytes(), &self.csv(caller, header, index).await?].concat();
        let archive = archive.with(INDEX.into(), index).await?;
        Ok(archive.0.finish().map_err(Error::internal)?.into_inner())
    }

    /// The third cell of each row is its owner's login.
    async fn csv(&self, caller: &Caller, header: &str, rows: Vec<Vec<String>>) -> Result<Vec<u8>> {
        let owners = rows.iter().map(|row| row[2].as_str()).filter(|_| caller.is_admin());
        let real_names: HashMap<_, _> = sqlx::query_as::<_, (String, String)>(
            "SELECT login, real_name FROM users
             WHERE login = ANY($1) AND real_name IS NOT NULL",
        )
        .bind(owners.collect::<Vec<_>>())
        .fetch(&mut *self.connection().await?)
        .try_collect()
        .await?;
        let named = !real_names.is_empty();
        let mut csv = csv::Writer::from_writer(Vec::new());
        let header = header.split(',').chain(named.then_some("real_name"));
        csv.write_record(header).map_err(Error::internal)?;
        for mut row in rows {
            if named {
                row.push(real_names.get(&row[2]).map(|name| inert(name)).unwrap_or_default());
            }
            csv.write_record(row).map_err(Error::internal)?;
        }
        csv.into_inner().map_err(|error| Error::internal(error.into_error()))
    }
}

fn entrant_cells(rank: impl ToString, bot: &str, owner: &str, version: i32) -> Vec<String> {
    vec![rank.to_string(), inert(bot), owner.into(), version.to_string()]
}

/// A login as a folder's name. One that is the index's, or that Windows would refuse or alter, goes
/// between underscores, with which no login starts.
fn folder(login: &str) -> String {
    let stem = login.split('.').next().unwrap_or_default();
    let device = matches!(
        stem.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    );
    if device || login == INDEX || login.ends_with('.') {
        format!("_{login}_")
    } else {
        login.into()
    }
}

/// Text that a spreadsheet will not run as a formula.
fn inert(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() }
}

struct Archive(ZipWriter<Cursor<Vec<u8>>>);

impl Archive {
    fn new() -> Self {
        Self(ZipWriter::new(Cursor::default()))
    }

    async fn with(mut self, path: String, bytes: Vec<u8>) -> Result<Self> {
        blocking(move || {
            self.0.start_file(path, SimpleFileOptions::default()).map_err(Error::internal)?;
            self.0.write_all(&bytes).map_err(Error::internal)?;
            Ok(self)
        })
        .await?
    }
}
