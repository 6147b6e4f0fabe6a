//! Lists of games. Each walks an index of matches, so a page costs the same anywhere in any list.
//!
//! The queries give their list as a range of one value. Given an equality, the planner may walk
//! the primary key instead, through every match of other contests.

use std::fmt;
use std::str::FromStr;

use stallmanite_entries::bots::BotRow;
use stallmanite_matches::games::MatchRow;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_types::{Game, GamesOf, Page, Paging, Result};

use crate::Competitions;
use crate::tournaments::TournamentRow;

/// The last game of a page.
#[derive(Clone, Copy)]
struct Cursor {
    match_id: i64,
    game_id: i64,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.match_id, self.game_id)
    }
}

impl FromStr for Cursor {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (match_id, game_id) = text.split_once('.').unwrap_or_default();
        Ok(Self { match_id: match_id.parse()?, game_id: game_id.parse()? })
    }
}

impl Competitions {
    /// The games that have been played. All but staff see revealed rounds only. A milestone's games
    /// are found through its results.
    pub async fn games(
        &self,
        caller: &Caller,
        of: GamesOf<'_>,
        paging: &Paging,
    ) -> Result<Page<Game>> {
        let after: Option<Cursor> = paging.cursor()?;
        let mut db = self.db.connection().await?;
        let contest = match of {
            GamesOf::Contest(slug) | GamesOf::Bot { contest: slug, .. } => {
                Access::to(&mut db, caller, slug).await?
            }
            GamesOf::Tournament(id) => TournamentRow::seen_by(&mut db, caller, id).await?.1,
        };
        let (query, key, first) = match of {
            GamesOf::Contest(_) => (
                "SELECT id, game_ids FROM matches
                 WHERE (contest_id, id) <= ($1, $2) AND contest_id >= $1
                   AND result IS NOT NULL AND game_ids <> '{}'
                   AND (NOT hidden OR $3 AND kind = 'tournament')
                 ORDER BY contest_id DESC, id DESC LIMIT $4",
                contest.id,
                i64::MAX,
            ),
            GamesOf::Bot { name, .. } => {
                // The subquery keeps the planner on the bot's own index.
                let query = "SELECT m.id, m.game_ids FROM appearances a, LATERAL (
                                 SELECT id, game_ids FROM matches
                                 WHERE id = a.match_id AND (NOT hidden OR $3 AND kind = 'tournament') LIMIT 1) m
                             WHERE a.bot_id = $1 AND a.match_id <= $2
                             ORDER BY a.match_id DESC LIMIT $4";
                (query, BotRow::find(&mut db, &contest, name).await?.id, i64::MAX)
            }
            GamesOf::Tournament(id) => {
                let query = "SELECT id, game_ids FROM matches
                             WHERE (tournament_id, id) >= ($1, $2) AND tournament_id <= $1
                               AND result IS NOT NULL AND game_ids <> '{}' AND (NOT hidden OR $3)
                             ORDER BY tournament_id, id LIMIT $4";
                (query, id, 0)
            }
        };
        // Every match has a game, but the cursor's may have none left.
        let matches: Vec<(i64, Vec<i64>)> = sqlx::query_as(query)
            .bind(key)
            .bind(after.map_or(first, |after| after.match_id))
            .bind(contest.is_staff())
            .bind(paging.rows()? + 1)
            .fetch_all(&mut *db)
            .await?;
        let unseen = |at: &Cursor| {
            after.is_none_or(|after| at.match_id != after.match_id || at.game_id > after.game_id)
        };
        let places = matches.into_iter().flat_map(|(match_id, game_ids)| {
            game_ids.into_iter().map(move |game_id| Cursor { match_id, game_id })
        });
        let Page { items, next } = paging.page(places.filter(unseen).collect(), |&last| last)?;

        let mut match_ids: Vec<i64> = items.iter().map(|at| at.match_id).collect();
        match_ids.dedup();
        let rows = MatchRow::by_id(&mut db, &match_ids).await?;
        let wanted: Vec<_> = items.iter().map(|at| (&rows[&at.match_id], at.game_id)).collect();
        Ok(Page {
            items: stallmanite_matches::games::read(&mut db, &contest, &wanted).await?,
            next,
        })
    }

    /// A game worth showing to a visitor: the strongest table among the latest matches of one
    /// contest, or of the ten newest that are not archived.
    pub async fn featured_game(&self, caller: &Caller, slug: Option<&str>) -> Result<Option<Game>> {
        let mut db = self.db.connection().await?;
        if let Some(slug) = slug {
            Access::to(&mut db, caller, slug).await?;
        }
        let id: Option<i64> = sqlx::query_scalar(
            "SELECT m.game_ids[1]
             FROM (SELECT id FROM contests c
                   WHERE coalesce(slug = $1, archived_at IS NULL AND sees(c, $2))
                   ORDER BY id DESC LIMIT 10) c,
             LATERAL (SELECT id, game_ids, version_ids FROM matches
                      WHERE contest_id BETWEEN c.id AND c.id AND result IS NOT NULL AND NOT hidden
                        AND game_ids <> '{}'
                      ORDER BY contest_id DESC, id DESC LIMIT 20) m
             ORDER BY (SELECT sum(rating) FROM versions v JOIN ratings USING (original_id)
                       WHERE v.id = ANY(m.version_ids)) DESC NULLS LAST, m.id DESC
             LIMIT 1",
        )
        .bind(slug)
        .bind(caller.id())
        .fetch_optional(&mut *db)
        .await?;
        drop(db);
        match id {
            Some(id) => self.matches.game(&caller.audience(), id).await.map(Some),
            None => Ok(None),
        }
    }
}
