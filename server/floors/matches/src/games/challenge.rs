//! Unranked matches on request.

use stallmanite_cause::cause;
use stallmanite_entries::bots::Field;
use stallmanite_ground::chance;
use stallmanite_ground::queue::{self, Lane, NewMatch};
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::engine;
use stallmanite_types::{Error, Match, MatchKind, NewChallenge, Result};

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
        let batch = contest.batch(Lane::new(MatchKind::Challenge, user.id, &engine(&game)));
        let mut tx = self.db.begin().await?;
        let ids =
            queue::schedule(&mut tx, &batch, &[NewMatch { version_ids, seed, games, leg: None }])
                .await?;
        tx.commit().await?;
        self.match_(caller, ids[0]).await
    }
}
