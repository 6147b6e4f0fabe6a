//! Files for the organiser: standings as CSV, and the hand-ins as a zip archive.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use stallmanite_entries::bots::{Entrant, Field};
use stallmanite_entries::entries::Roster;
use stallmanite_entries::sources::Source;
use stallmanite_entries::store;
use stallmanite_ground::connections::release_after;
use stallmanite_ground::streaming::{Archive, Chunks};
use stallmanite_ground::table::csv_table;
use stallmanite_people::access::Access;
use stallmanite_people::caller::{Caller, HOUSE_ID};
use stallmanite_types::{Authors, Result, TeamLineup};

use crate::Reports;

const INDEX: &str = "index.csv";

impl Reports {
    /// The whole leaderboard. For staff, real names are added if the class list gave any.
    pub async fn leaderboard_csv(&self, caller: &Caller, slug: &str) -> Result<Vec<u8>> {
        let mut db = self.db.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let board = self.boards.of(&mut db, &contest).await?;
        let roster = Roster::of(&mut db, &contest).await?;
        drop(db);
        let any_benched = board.iter().any(|line| line.show(&contest, &roster).benched);
        let rows = board.iter().map(|line| {
            let row = line.show(&contest, &roster);
            let rating = &row.rating;
            let mut cells = entrant_cells(row.rank, &row.bot, &row.owner, row.version);
            cells.extend([rating.rating, rating.low, rating.high].map(|elo| elo.to_string()));
            cells.extend([rating.games.to_string(), rating.mean_score.to_string()]);
            cells.extend(any_benched.then(|| row.benched.to_string()));
            let Authors { team, members, .. } = row.authors;
            (cells, TeamLineup { team, members })
        });
        let header = "rank,bot,owner,version,rating,low,high,games,mean_score";
        let header = [header, if any_benched { ",benched" } else { "" }].concat();
        self.csv(&contest, &header, rows.collect()).await
    }

    /// A tournament's standings as the caller may see them, with real names as for the leaderboard.
    pub async fn standings_csv(&self, caller: &Caller, id: i64) -> Result<Vec<u8>> {
        let tournament = self.competitions.tournament_view(caller, id).await?;
        let contest =
            Access::to(&mut *self.db.connection().await?, caller, &tournament.summary.contest)
                .await?;
        let rows = tournament.standings.iter().map(|line| {
            let mut cells = entrant_cells(line.rank, &line.bot, &line.owner, line.version);
            cells.extend([
                line.points.to_string(),
                line.mean_score.to_string(),
                line.games.to_string(),
                line.disqualified.to_string(),
            ]);
            (cells, line.lineup.clone().unwrap_or_default())
        });
        let header = "rank,bot,owner,version,points,mean_score,games,disqualified";
        self.csv(&contest, header, rows.collect()).await
    }

    /// What each bot handed in by its deadline, and its late work, as `LOGIN/BOT-vN.wasm` and the files under
    /// `LOGIN/BOT-vN/`, listed in `index.csv`. Source that only came beside a ready module is under
    /// `unverified/` in there. It waits for the hand-ins that are still being checked. For staff.
    pub async fn sources_zip(&self, caller: &Caller, slug: &str) -> Result<Chunks> {
        let (now, contest) =
            (Utc::now(), Access::for_staff(&mut *self.db.connection().await?, caller, slug).await?);
        self.entries.all_checked(&contest, now).await?;
        let entrants = Field::for_marks(&mut *self.db.connection().await?, &contest).await?.all();
        Ok(Archive::stream(|archive| self.clone().add_sources(archive, contest, entrants)))
    }

    async fn add_sources(
        self,
        mut archive: Archive,
        contest: Access,
        entrants: Vec<Entrant>,
    ) -> Result<Archive> {
        let roster = Roster::of(&mut *self.db.connection().await?, &contest).await?;
        let mut index = Vec::new();
        for entrant in &entrants {
            if entrant.owner_id == HOUSE_ID {
                continue;
            }
            let query = sqlx::query_scalar("SELECT uploaded_at FROM versions WHERE id = $1");
            let mut db = self.db.connection().await?;
            let at: DateTime<Utc> = query.bind(entrant.version_id).fetch_one(&mut *db).await?;
            let module = store::read(&mut db, entrant.sha256).await?;
            release_after(db, module.len());
            let source = Source::of_version(&self.entries, entrant.version_id).await?;
            let stem = format!("{}/{}-v{}", folder(&entrant.owner), entrant.bot, entrant.version);
            archive.add(format!("{stem}.wasm"), module, at).await?;
            let built = source.as_ref().is_some_and(|source| source.built);
            let stem = if built { stem } else { format!("{stem}/unverified") };
            let files = match source {
                Some(source) => source.unpacked(&self.entries).await?,
                None => Vec::new(),
            };
            let source_path = match &files[..] {
                [] => None,
                [(path, _)] => Some(format!("{stem}/{path}")),
                _ => Some(format!("{stem}/")),
            };
            for (path, bytes) in files {
                archive.add(format!("{stem}/{path}"), bytes, at).await?;
            }
            let Authors { team, members, .. } =
                roster.authors(&contest, entrant.entry_id, true, &mut entrant.owner.clone());
            let cells = vec![
                entrant.bot.clone(),
                entrant.version.to_string(),
                entrant.owner.clone(),
                at.format("%Y-%m-%dT%H:%M:%SZ").to_string(),
                entrant.disqualified.to_string(),
                hex::encode(entrant.sha256),
                source_path.unwrap_or_default(),
            ];
            index.push((cells, TeamLineup { team, members }));
        }
        let header = "bot,version,owner,uploaded_at,disqualified,sha256,source";
        // Excel garbles accents unless the file starts with a BOM.
        let index = ["\u{feff}".as_bytes(), &self.csv(&contest, header, index).await?].concat();
        archive.add(INDEX.into(), index, Utc::now()).await?;
        Ok(archive)
    }

    /// The third cell of each row is its owner's login, or blank. Staff get the real names, and
    /// everyone the teams.
    async fn csv(
        &self,
        contest: &Access,
        header: &str,
        rows: Vec<(Vec<String>, TeamLineup)>,
    ) -> Result<Vec<u8>> {
        let names: Vec<(String, String)> = sqlx::query_as(
            "SELECT login, real_name FROM users u WHERE login = ANY($2) AND real_name IS NOT NULL
             AND ($3 OR $4 AND EXISTS (SELECT FROM members
                                       WHERE contest_id = $1 AND user_id = u.id AND disclosed))",
        )
        .bind(contest.id)
        .bind(rows.iter().map(|(cells, _)| cells[2].as_str()).collect::<Vec<_>>())
        .bind(contest.caller().is_admin())
        .bind(contest.is_staff())
        .fetch_all(&mut *self.db.connection().await?)
        .await?;
        let (names, teams) = (HashMap::<_, _>::from_iter(names), contest.team_size > 1);
        let added = [("real_name", !names.is_empty()), ("team", teams), ("members", teams)];
        let row = |(mut cells, TeamLineup { team, members }): (Vec<String>, _)| {
            let more = [names.get(&cells[2]).cloned(), team, Some(members.join(" "))];
            let shown = more.into_iter().zip(added).filter(|(_, (_, shown))| *shown);
            cells.extend(shown.map(|(cell, _)| cell.unwrap_or_default()));
            cells
        };
        let rows: Vec<_> = rows.into_iter().map(row).collect();
        let added = added.into_iter().filter_map(|(title, shown)| shown.then_some(title));
        csv_table(header.split(',').chain(added), &rows)
    }
}

fn entrant_cells(rank: impl ToString, bot: &str, owner: &str, version: i32) -> Vec<String> {
    vec![rank.to_string(), bot.into(), owner.into(), version.to_string()]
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
