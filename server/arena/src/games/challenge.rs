//! Unranked matches on request.

use stallmanite_cause::cause;

use crate::access::Access;
use crate::bots::Field;
use crate::contests::engine;
use crate::queue::{self, Batch, Lane, NewMatch};
use crate::{Arena, Caller, Error, Match, MatchKind, NewChallenge, Result, chance};

impl Arena {
    /// Queues an unranked match among active bots. For anyone who could upload to the contest.
    pub async fn challenge(&self, caller: &Caller, slug: &str, new: NewChallenge) -> Result<Match> {
        let user = caller.user()?;
        let mut db = self.connection().await?;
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
            self.spend(&self.0.limits.challenges(user.id)).await?;
        }
        let version_ids = entrants.iter().map(|entrant| entrant.version_id).collect();
        let batch = Batch::of(&contest, Lane::new(MatchKind::Challenge, user.id, &engine(&game)));
        let mut tx = self.begin().await?;
        let ids =
            queue::schedule(&mut tx, &batch, &[NewMatch { version_ids, seed, games, leg: None }])
                .await?;
        tx.commit().await?;
        self.match_(caller, ids[0]).await
    }
}
