//! A tournament's standings, which are stored when it ends.

use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use stallmanite_entries::bots::Entrant;
use stallmanite_formats::{self as formats, Meeting};
use stallmanite_ground::jobs::each;
use stallmanite_ground::threads::blocking;
use stallmanite_types::{Error, Result, TournamentStatus};

use super::TournamentRow;
use crate::Competitions;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ranking {
    pub standings: Vec<formats::Standing>,
    pub groups: Vec<formats::Verdict>,
}

impl Ranking {
    pub fn of(format: &formats::Tournament, meetings: &[Meeting]) -> Self {
        Self { standings: format.standings(meetings), groups: format.groups(meetings) }
    }

    pub async fn stored(db: &mut PgConnection, id: i64) -> Result<Option<Self>> {
        let query = sqlx::query_scalar("SELECT ranking FROM standings WHERE tournament_id = $1");
        let text: Option<String> = query.bind(id).fetch_optional(db).await?;
        text.map(|text| serde_json::from_str(&text)).transpose().map_err(Error::internal)
    }
}

/// Each entrant with its rank, best first. `None` until the tournament has finished, and while it is
/// hidden unless the caller `sees_hidden` rounds.
pub(crate) async fn final_ranks(
    db: &mut PgConnection,
    id: i64,
    sees_hidden: bool,
) -> Result<Option<Vec<(u32, Entrant)>>> {
    let row = TournamentRow::find(db, id).await?;
    let is_known =
        row.status == TournamentStatus::Finished && (sees_hidden || row.revealed_rounds.is_none());
    let Some(ranking) = Ranking::stored(db, id).await?.filter(|_| is_known) else {
        return Ok(None);
    };
    let entrants = Entrant::in_order(db, &row.entrants).await?;
    Ok(Some(ranking.standings.iter().map(|line| (line.rank, entrants[line.bot].clone())).collect()))
}

impl Competitions {
    /// Stores those of each tournament that has ended and has none, as under an earlier release.
    pub(super) async fn store_standings(&self) -> Result<()> {
        let due = sqlx::query_scalar(
            "SELECT id FROM tournaments WHERE ended_at IS NOT NULL AND cardinality(entrants) > 0
             AND id NOT IN (SELECT tournament_id FROM standings)",
        );
        let store = |id: i64| async move {
            let row = TournamentRow::find(&mut *self.db.connection().await?, id).await?;
            let (format, history) = (row.format(), self.up_to_date(&row).await?.history.clone());
            let write = move || serde_json::to_string(&Ranking::of(&format, &history.meetings));
            let query = sqlx::query("INSERT INTO standings VALUES ($1, $2) ON CONFLICT DO NOTHING");
            let query = query.bind(id).bind(blocking(write).await?.map_err(Error::internal)?);
            query.execute(&mut *self.db.connection().await?).await?;
            Ok(())
        };
        let due = due.fetch_all(&mut *self.db.connection().await?).await?;
        each(due, store).await
    }
}
