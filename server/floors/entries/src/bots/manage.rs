//! Choosing the active version, disqualifying and withdrawing.

use chrono::Utc;
use stallmanite_cause::cause;
use stallmanite_ground::changes::announce;
use stallmanite_ground::text;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::ContestRow;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Activation, Change, Disqualification, Error, Result};

use super::{BotRow, bots_ruling, entrants_changed};
use crate::Entries;

impl Entries {
    /// Makes one of a bot's versions the active one. For its team, while the contest is open,
    /// and for staff, whose choice counts even after the deadline.
    pub async fn activate(
        &self,
        caller: &Caller,
        slug: &str,
        name: &str,
        activation: Activation,
    ) -> Result<()> {
        caller.require_signed_in()?;
        let caller = &caller.clone().because(activation.reason);
        let (now, mut tx) = (Utc::now(), self.db.begin().await?);
        let contest = Access::to(&mut tx, caller, slug).await?;
        let bot = BotRow::find(&mut tx, &contest, name).await?;
        contest.require_author(bot.entry_id)?;
        contest.require_open(now)?;
        let version_id =
            sqlx::query_scalar("SELECT id FROM versions WHERE bot_id = $1 AND number = $2")
                .bind(bot.id)
                .bind(i64::from(activation.version))
                .fetch_optional(&mut *tx)
                .await?
                .ok_or_else(|| {
                    Error::invalid(
                        "version",
                        cause!("no-such-version", "this bot has no such version"),
                    )
                })?;
        let is_ruling =
            contest.is_staff() && ContestRow::is_over_for(&mut tx, bot.entry_id, now).await?;
        super::activate(&mut tx, bot.id, version_id, now, is_ruling).await?;
        if !contest.is_staff() {
            super::versions::freshen_seeds(&mut tx, version_id, now).await?;
        }
        bots_ruling(&mut tx, &contest, &bot, "activation", &format!("v{}", activation.version))
            .await?;
        entrants_changed(&mut tx, contest.id, slug).await?;
        Ok(tx.commit().await?)
    }

    /// Takes a bot off the leaderboard and out of all that has not started, and puts it last in
    /// its tournaments; or lets it back in. For staff.
    pub async fn disqualify(
        &self,
        caller: &Caller,
        slug: &str,
        name: &str,
        request: Disqualification,
    ) -> Result<()> {
        let disqualified = request.disqualified.unwrap_or(true);
        let reason = text::line("reason", request.reason.as_deref(), 500)?;
        let caller = &caller.clone().because(reason.clone());
        let mut tx = self.db.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        let bot = BotRow::find(&mut tx, &contest, name).await?;
        sqlx::query("UPDATE bots SET disqualified = $2, disqualified_for = $3 WHERE id = $1")
            .bind(bot.id)
            .bind(disqualified)
            .bind(reason.filter(|_| disqualified))
            .execute(&mut *tx)
            .await?;
        let kind = if disqualified { "disqualification" } else { "requalification" };
        rule(&mut tx, &contest, kind, &bot.name, "").await?;
        let entered = sqlx::query_scalar(
            "SELECT id FROM tournaments WHERE contest_id = $1
             AND entrants && ARRAY(SELECT id FROM versions WHERE bot_id = $2)",
        );
        for id in entered.bind(contest.id).bind(bot.id).fetch_all(&mut *tx).await? {
            announce(&mut tx, Change::Tournament { contest: contest.slug.clone(), id }).await?;
        }
        entrants_changed(&mut tx, contest.id, slug).await?;
        Ok(tx.commit().await?)
    }

    /// Withdraws a bot and frees its name. Its games stay, and so does its place in tournaments
    /// that have started. For its team until the deadline, and for staff.
    pub async fn withdraw(&self, caller: &Caller, slug: &str, name: &str) -> Result<()> {
        caller.require_signed_in()?;
        let mut tx = self.db.begin().await?;
        let contest = Access::to(&mut tx, caller, slug).await?;
        let bot = BotRow::find(&mut tx, &contest, name).await?;
        contest.require_author(bot.entry_id)?;
        contest.require_live()?;
        // Even while late work is taken: what was in time stays in the marks and in Copying.
        if let Some(deadline) = contest.own_deadline().filter(|&at| Utc::now() > at)
            && !contest.is_staff()
        {
            return Err(Error::DeadlinePassed(deadline));
        }
        // Or its owner could enter it again at once.
        if bot.disqualified && !contest.is_staff() {
            return Err(Error::Disqualified(bot.name));
        }
        bots_ruling(&mut tx, &contest, &bot, "withdrawal", "").await?;
        let late = !contest.is_staff() && contest.deadline.is_some_and(|usual| Utc::now() > usual);
        let query =
            sqlx::query("UPDATE bots SET withdrawn = true, withdrawn_late = $2 WHERE id = $1");
        query.bind(bot.id).bind(late).execute(&mut *tx).await?;
        entrants_changed(&mut tx, contest.id, slug).await?;
        Ok(tx.commit().await?)
    }
}
