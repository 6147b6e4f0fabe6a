//! Tournaments without their results.

use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_types::{Page, Paging, Result, TournamentSummary, stored_cause};

use super::{TournamentRow, select_tournaments};
use crate::Competitions;

impl Competitions {
    /// A tournament's progress, at a cost that does not grow with it.
    pub async fn tournament_summary(&self, caller: &Caller, id: i64) -> Result<TournamentSummary> {
        let mut db = self.db.connection().await?;
        let (row, contest) = TournamentRow::seen_by(&mut db, caller, id).await?;
        Ok(row.summary(&contest))
    }

    /// The tournaments of one contest or of all, newest first.
    pub async fn tournaments(
        &self,
        caller: &Caller,
        slug: Option<&str>,
        paging: &Paging,
    ) -> Result<Page<TournamentSummary>> {
        let mut db = self.db.connection().await?;
        if let Some(slug) = slug {
            Access::to(&mut db, caller, slug).await?;
        }
        let rows: Vec<TournamentRow> = sqlx::query_as(select_tournaments!(
            "WHERE ($1::text IS NULL OR c.slug = $1) AND sees(c, $4) AND t.id < $2
             ORDER BY t.id DESC LIMIT $3"
        ))
        .bind(slug)
        .bind(paging.cursor()?.unwrap_or(i64::MAX))
        .bind(paging.rows()?)
        .bind(caller.id())
        .fetch_all(&mut *db)
        .await?;
        let (mut summaries, mut last) = (Vec::new(), None::<Access>);
        for row in rows {
            let contest = match last.take().filter(|last| last.slug == row.slug) {
                Some(same) => same,
                None => Access::to(&mut db, caller, &row.slug).await?,
            };
            summaries.push(row.summary(last.insert(contest)));
        }
        paging.page(summaries, |summary| summary.id)
    }
}

impl TournamentRow {
    /// The last round that the caller may see, if there is a limit.
    pub(super) fn last_round_for(&self, contest: &Access) -> Option<i32> {
        self.revealed_rounds.filter(|_| !contest.is_staff())
    }

    pub(super) fn awaited_hand_ins(&self) -> Option<i64> {
        self.awaited.filter(|&count| count > 0 || self.extensions_until.is_none()).map(i64::from)
    }

    pub fn summary(self, contest: &Access) -> TournamentSummary {
        let waiting = self.awaited_hand_ins();
        let (mut games_total, mut games_done, mut ended_at) =
            (self.games_total, self.games_done, self.ended_at);
        if self.last_round_for(contest).is_some() {
            games_done -= self.games_hidden;
            (games_total, ended_at) = (self.games_bound, None);
        }
        TournamentSummary {
            id: self.id,
            contest: self.slug,
            name: self.name,
            format: self.plan.format(),
            status: self.status,
            entrants: self.plan.entrants() as u32,
            table_size: self.plan.table_size() as u32,
            repeats: self.plan.repeats(),
            games_total,
            games_done,
            hidden: self.revealed_rounds.is_some(),
            revealed_rounds: self.revealed_rounds,
            seed: (contest.is_staff() || ended_at.is_some()).then_some(self.seed.cast_unsigned()),
            created_at: self.created_at,
            ended_at,

            package: self.ruleset.package.map(hex::encode),
            waiting_for_hand_ins: waiting,
            extensions_until: self.extensions_until,
            cancelled_for: self.cancelled_for.as_deref().map(stored_cause::read),
        }
    }
}
