//! Unranked matches on request.

use stallmanite_cause::cause;
use stallmanite_entries::bots::Field;
use stallmanite_ground::chance;
use stallmanite_ground::changes::announce;
use stallmanite_ground::queue::{self, NewMatch};
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_types::{Change, Error, Match, MatchKind, NewChallenge, Result};

use crate::Matches;

impl Matches {
    /// Queues an unranked match among active bots. For anyone who could upload to the contest.
    pub async fn challenge(&self, caller: &Caller, slug: &str, new: NewChallenge) -> Result<Match> {
        let user = caller.user()?;
        let mut db = self.db.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        contest.require_joined()?;
        let game = contest.ruleset.game()?;
        let games = game.lineups(new.bots.len()).len();
        if games == 0 {
            return Err(Error::invalid(
                "bots",
                cause!("challengers", "must name 1 to {most} bots", most = game.seats().len()),
            ));
        }
        let entrants = Field::active(&mut db, &contest).await?.named(&new.bots)?;
        let seed = chance::seed_unless(new.seed)?;
        drop(db);
        if !contest.is_staff() {
            self.people.spend(&self.people.limits.challenges(user.id)).await?;
        }
        let version_ids = entrants.iter().map(|entrant| entrant.version_id).collect();
        let batch = contest.batch(MatchKind::Challenge, user.id)?;
        let mut tx = self.db.begin().await?;
        let ids =
            queue::schedule(&mut tx, &batch, &[NewMatch { version_ids, seed, games, leg: None }])
                .await?;
        tx.commit().await?;
        self.match_(caller, ids[0]).await
    }

    /// Ends a challenge that has no result yet. For the one who asked for it, and staff.
    pub async fn cancel_challenge(&self, caller: &Caller, id: i64) -> Result<Match> {
        caller.require_signed_in()?;
        let found = self.match_(caller, id).await?;
        if found.kind != MatchKind::Challenge || !found.status.is_open() {
            let cause = cause!(
                "not-cancellable",
                "only a challenge that has no result yet can be cancelled"
            );
            return Err(Error::Conflict(cause));
        }
        let mut tx = self.db.begin().await?;
        if !found.cancellable {
            Access::for_staff(&mut tx, caller, &found.contest).await?;
        }
        sqlx::query("DELETE FROM queue WHERE match_id = $1").bind(id).execute(&mut *tx).await?;
        announce(&mut tx, Change::Match { contest: found.contest, id }).await?;
        announce(&mut tx, Change::Queue).await?;
        tx.commit().await?;
        self.match_(caller, id).await
    }
}
