//! Giving a bot another name.

use chrono::Utc;
use stallmanite_cause::cause;
use stallmanite_ground::text::BotName;
use stallmanite_people::access::Access;
use stallmanite_people::caller::{Caller, HOUSE_ID};
use stallmanite_types::{Error, Renaming, Result};

use super::{BotRow, bots_ruling, entrants_changed};
use crate::Entries;

impl Entries {
    /// Renames a bot, which keeps its versions, rating and games. Only its replays keep the old
    /// name. For its team while the contest is open, and for staff.
    ///
    /// It returns the name that the bot now has.
    pub async fn rename(
        &self,
        caller: &Caller,
        slug: &str,
        name: &str,
        renaming: Renaming,
    ) -> Result<String> {
        caller.require_signed_in()?;
        let mut tx = self.db.begin().await?;
        let contest = Access::to(&mut tx, caller, slug).await?;
        let bot = BotRow::find(&mut tx, &contest, name).await?;
        contest.require_author(bot.entry_id)?;
        contest.require_open(Utc::now())?;
        if bot.owner_id == HOUSE_ID {
            return Err(Error::Conflict(cause!("rename-house", "a house bot keeps its name")));
        }
        if bot.disqualified && !contest.is_staff() {
            return Err(Error::Disqualified(bot.name));
        }
        let new = BotName::parse(&renaming.name)?;
        // A hand-in that is being checked holds its name, and finds its bot by it.
        let waiting = sqlx::query_scalar(
            "SELECT EXISTS (SELECT FROM hand_ins WHERE contest_id = $1 AND name_key = ANY($2)
                            AND status IN ('checking', 'failed'))",
        );
        let keys = [BotName::parse(&bot.name)?.key, new.key.clone()];
        if waiting.bind(contest.id).bind(keys).fetch_one(&mut *tx).await? {
            return Err(Error::Conflict(cause!(
                "rename-checking",
                "an upload under one of these names is still being checked; rename the bot afterwards"
            )));
        }
        let query = sqlx::query("UPDATE bots SET name = $2, name_key = $3 WHERE id = $1");
        match query.bind(bot.id).bind(&new.shown).bind(&new.key).execute(&mut *tx).await {
            Err(sqlx::Error::Database(error)) if error.is_unique_violation() => {
                return Err(Error::NameTaken(new.shown));
            }
            renamed => renamed?,
        };
        bots_ruling(&mut tx, &contest, &bot, "renaming", &new.shown).await?;
        entrants_changed(&mut tx, contest.id, slug).await?;
        tx.commit().await?;
        Ok(new.shown)
    }
}
