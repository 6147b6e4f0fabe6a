//! Choosing the active version, disqualifying and withdrawing.

use chrono::Utc;
use stallmanite_cause::cause;

use super::{BotRow, entrants_changed};
use crate::changes::announce;
use crate::contests::ContestRow;
use crate::{Activation, Arena, Bot, Caller, Change, Disqualification, Error, Result, text};

impl Arena {
    /// Makes one of a bot's versions the active one. For its owner, while the contest is open,
    /// and for admins, whose choice counts even after the deadline.
    pub async fn activate(
        &self,
        caller: &Caller,
        slug: &str,
        name: &str,
        activation: Activation,
    ) -> Result<Bot> {
        caller.require_signed_in()?;
        let (now, mut tx) = (Utc::now(), self.begin().await?);
        let contest = ContestRow::find(&mut tx, slug).await?;
        let bot = BotRow::find(&mut tx, &contest, name).await?;
        caller.require_owner(bot.owner_id)?;
        contest.require_open(caller, now)?;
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
        super::activate(&mut tx, bot.id, version_id, now, contest.is_over(now)).await?;
        entrants_changed(&mut tx, contest.id, slug).await?;
        tx.commit().await?;
        self.bot(caller, slug, name).await
    }

    /// Takes a bot off the leaderboard and out of all that has not started, and puts it last in
    /// its tournaments; or lets it back in. For admins.
    pub async fn disqualify(
        &self,
        caller: &Caller,
        slug: &str,
        name: &str,
        request: Disqualification,
    ) -> Result<Bot> {
        caller.require_admin()?;
        let disqualified = request.disqualified.unwrap_or(true);
        let reason = text::line("reason", request.reason.as_deref(), 500)?;
        let mut tx = self.begin().await?;
        let contest = ContestRow::find(&mut tx, slug).await?;
        let bot = BotRow::find(&mut tx, &contest, name).await?;
        sqlx::query("UPDATE bots SET disqualified = $2, disqualified_for = $3 WHERE id = $1")
            .bind(bot.id)
            .bind(disqualified)
            .bind(reason.filter(|_| disqualified))
            .execute(&mut *tx)
            .await?;
        let entered = sqlx::query_scalar(
            "SELECT id FROM tournaments WHERE contest_id = $1
             AND entrants && ARRAY(SELECT id FROM versions WHERE bot_id = $2)",
        );
        for id in entered.bind(contest.id).bind(bot.id).fetch_all(&mut *tx).await? {
            announce(&mut tx, Change::Tournament { contest: contest.slug.clone(), id }).await?;
        }
        entrants_changed(&mut tx, contest.id, slug).await?;
        tx.commit().await?;
        self.bot(caller, slug, name).await
    }

    /// Withdraws a bot and frees its name. Its games stay, and so does its place in tournaments
    /// that have started. For its owner until the deadline, and for admins.
    pub async fn withdraw(&self, caller: &Caller, slug: &str, name: &str) -> Result<()> {
        caller.require_signed_in()?;
        let mut tx = self.begin().await?;
        let contest = ContestRow::find(&mut tx, slug).await?;
        let bot = BotRow::find(&mut tx, &contest, name).await?;
        caller.require_owner(bot.owner_id)?;
        if contest.is_over(Utc::now()) {
            contest.require_open(caller, Utc::now())?;
        }
        // Or its owner could enter it again at once.
        if bot.disqualified && !caller.is_admin() {
            return Err(Error::Disqualified(bot.name));
        }
        let query = sqlx::query("UPDATE bots SET withdrawn = true WHERE id = $1");
        query.bind(bot.id).execute(&mut *tx).await?;
        entrants_changed(&mut tx, contest.id, slug).await?;
        Ok(tx.commit().await?)
    }
}
