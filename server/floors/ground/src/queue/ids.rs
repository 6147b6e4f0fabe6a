//! The numbers of matches and games.
//!
//! They are public and come from two sequences, so the gap that a hidden tournament left would
//! tell how many matches it took. It sets aside as many numbers as it could need instead.

use sqlx::PgConnection;
use stallmanite_types::Result;

use super::schedule::NewMatch;
use crate::Database;
use crate::locks::Lock;

/// Numbers set aside: so many games, and as many matches.
#[derive(Debug, Clone, Copy)]
pub struct IdBlock {
    pub next_match_id: i64,
    pub next_game_id: i64,
    pub left: i64,
}

impl IdBlock {
    pub async fn reserve(db: &Database, games: i64) -> Result<Self> {
        let mut tx = db.begin().await?;
        Lock::Ids.wait(&mut tx, 0).await?;
        let (next_match_id, next_game_id) = sqlx::query_as(
            "SELECT setval('matches_id_seq', nextval('matches_id_seq') + $1) - $1,
                    setval('game_ids', nextval('game_ids') + $1) - $1",
        )
        .bind(games)
        .fetch_one(&mut *tx)
        .await?;
        tx.commit().await?;
        Ok(Self { next_match_id, next_game_id, left: games })
    }

    /// Numbers a match from the block, if it has room.
    pub fn take(&mut self, games: usize) -> Option<FirstIds> {
        let ids = FirstIds { match_id: self.next_match_id, first_game_id: self.next_game_id };
        self.left = Some(self.left - games as i64).filter(|&left| left >= 0)?;
        self.next_match_id += 1;
        self.next_game_id += games as i64;
        Some(ids)
    }
}

#[derive(serde::Serialize)]
pub struct FirstIds {
    match_id: i64,
    first_game_id: i64,
}

/// To call before drawing from the sequences, which no block may be cut from meanwhile.
pub(super) async fn before_drawing(db: &mut PgConnection, matches: &[NewMatch]) -> Result<()> {
    let numbered = |new: &NewMatch| new.leg.as_ref().is_some_and(|leg| leg.ids.is_some());
    if matches.iter().all(numbered) { Ok(()) } else { Lock::Ids.share(db, 0).await }
}
