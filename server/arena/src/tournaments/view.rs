//! A tournament as a caller may see it.

use sqlx::PgConnection;
use stallmanite_formats::{self as formats, Pairing};

use super::{History, TournamentRow, select_tournaments};
use crate::access::Access;
use crate::arena::blocking;
use crate::bots::Entrant;
use crate::course::Roster;
use crate::{
    Arena, Bye, Caller, Group, Page, Paging, Result, Standing, Tournament, TournamentDetails,
    TournamentMatch, TournamentSummary, TournamentSummaryDetails, stored_cause,
};

const UPCOMING_SHOWN: usize = 1000;

impl Arena {
    /// A tournament with its standings and matches. All but staff see revealed rounds only.
    pub async fn tournament(&self, caller: &Caller, id: i64) -> Result<Tournament> {
        Ok(self.tournament_details(caller, id).await?.base)
    }

    /// [`Self::tournament`], with who is disqualified and what it waits for.
    pub async fn tournament_details(&self, caller: &Caller, id: i64) -> Result<TournamentDetails> {
        let mut db = self.snapshot().await?;
        let (row, contest) = TournamentRow::seen_by(&mut db, caller, id).await?;
        let history = row.history(&mut db, row.last_round_for(&contest)).await?;
        let entrants = Entrant::seen_by(&mut db, &contest, &row.entrants).await?;
        let (format, disqualified) = (row.format(), Entrant::disqualified(&entrants));
        let TournamentSummaryDetails { base: summary, waiting_for_hand_ins, cancelled_for } =
            row.summary(&mut db, &contest).await?;
        let roster = Roster::of(&mut db, &contest).await?;
        let authors = |it: &Entrant| roster.authors(&contest, it.owner_id, &mut it.owner.clone());
        let authors = entrants.iter().map(|it| (it.bot.clone(), authors(it))).collect();
        drop(db);
        let base = blocking(move || show(summary, &format, &entrants, history)).await?;
        Ok(TournamentDetails { base, authors, disqualified, waiting_for_hand_ins, cancelled_for })
    }

    /// A tournament's progress, at a cost that does not grow with it.
    pub async fn tournament_summary(&self, caller: &Caller, id: i64) -> Result<TournamentSummary> {
        Ok(self.tournament_summary_details(caller, id).await?.base)
    }

    /// [`Self::tournament_summary`], with what it waits for.
    pub async fn tournament_summary_details(
        &self,
        caller: &Caller,
        id: i64,
    ) -> Result<TournamentSummaryDetails> {
        let mut db = self.connection().await?;
        let (row, contest) = TournamentRow::seen_by(&mut db, caller, id).await?;
        row.summary(&mut db, &contest).await
    }

    /// The tournaments of one contest or of all, newest first.
    pub async fn tournaments(
        &self,
        caller: &Caller,
        slug: Option<&str>,
        paging: &Paging,
    ) -> Result<Page<TournamentSummary>> {
        self.tournaments_details(caller, slug, paging).await?.try_map(|each| Ok(each.base))
    }

    /// [`Self::tournaments`], with what each waits for.
    pub async fn tournaments_details(
        &self,
        caller: &Caller,
        slug: Option<&str>,
        paging: &Paging,
    ) -> Result<Page<TournamentSummaryDetails>> {
        let mut db = self.connection().await?;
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
            summaries.push(row.summary(&mut db, last.insert(contest)).await?);
        }
        paging.page(summaries, |summary| summary.id)
    }
}

impl TournamentRow {
    /// The last round that the caller may see, if there is a limit.
    fn last_round_for(&self, contest: &Access) -> Option<i32> {
        self.revealed_rounds.filter(|_| !contest.is_staff())
    }

    async fn summary(
        self,
        db: &mut PgConnection,
        contest: &Access,
    ) -> Result<TournamentSummaryDetails> {
        let (mut games_total, mut games_done, mut ended_at) =
            (self.games_total, self.games_done, self.ended_at);
        if self.last_round_for(contest).is_some() {
            let revealed = sqlx::query_scalar(
                "SELECT coalesce(sum(cardinality(game_ids)), 0) FROM matches
                 WHERE tournament_id = $1 AND NOT hidden AND result IS NOT NULL",
            );
            games_done = revealed.bind(self.id).fetch_one(db).await?;
            (games_total, ended_at) = (self.games_bound, None);
        }
        let base = TournamentSummary {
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
        };
        Ok(TournamentSummaryDetails {
            base,
            waiting_for_hand_ins: self.awaited.map(i64::from),
            cancelled_for: self.cancelled_for.as_deref().map(stored_cause::read),
        })
    }
}

/// Standings in which the disqualified share the last place, and the others move up.
fn ranking(lines: &[formats::Standing], entrants: &[Entrant]) -> Vec<Standing> {
    let (out, fair): (Vec<&formats::Standing>, Vec<_>) =
        lines.iter().partition(|line| entrants[line.bot].disqualified);
    let placed = |line: &formats::Standing, above: usize| Standing {
        rank: above as u32 + 1,
        ..entrants[line.bot].standing(line)
    };
    let first =
        fair.iter().map(|line| placed(line, fair.partition_point(|it| it.rank < line.rank)));
    first.chain(out.iter().map(|line| placed(line, fair.len()))).collect()
}

fn show(
    summary: TournamentSummary,
    format: &formats::Tournament,
    entrants: &[Entrant],
    history: History,
) -> Tournament {
    let names = |bots: &[usize]| bots.iter().map(|&bot| entrants[bot].bot.clone()).collect();
    let lines = |lines: &[formats::Standing]| -> Vec<_> {
        lines.iter().map(|line| entrants[line.bot].standing(line)).collect()
    };
    let group = |(group, verdict): (u32, formats::Verdict)| Group {
        group,
        standings: ranking(&verdict.standings, entrants),
        advanced: names(&verdict.advanced),
        decided_by_lot: verdict.by_lot,
    };
    let (mut matches, mut upcoming, mut byes) = (Vec::new(), Vec::new(), Vec::new());
    for (each, match_ids) in history.matches.iter().zip(history.match_ids) {
        let Pairing { round, table: position, stage, group, ref bots, .. } = each.pairing;
        if each.pairing.is_bye() {
            byes.push(Bye { round, stage, position, bots: names(bots) });
            continue;
        }
        let verdict = format.verdict(each);
        let (list, bots, results) = if verdict.finished {
            let results = lines(&verdict.standings);
            (&mut matches, results.iter().map(|line| line.bot.clone()).collect(), results)
        } else if upcoming.len() < UPCOMING_SHOWN {
            (&mut upcoming, names(bots), Vec::new())
        } else {
            continue;
        };
        list.push(TournamentMatch {
            round,
            stage,
            group: group.map(|group| group + 1),
            position,
            bots,
            advanced: names(&verdict.advanced),
            results,
            tie_breaks: verdict.tie_breaks,
            decided_by_lot: verdict.by_lot,
            match_ids,
        });
    }
    // Until its draw it has a plan, and no one to stand in it.
    let (standings, groups) = match entrants {
        [] => Default::default(),
        _ => (format.standings(&history.matches), format.groups(&history.matches)),
    };
    Tournament {
        summary,
        seeding: entrants.iter().map(|entrant| entrant.bot.clone()).collect(),
        standings: ranking(&standings, entrants),
        matches,
        upcoming,
        byes,
        groups: (1..).zip(groups).map(group).collect(),
    }
}
