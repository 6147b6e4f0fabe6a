//! Publishing a contest's modules, so that anyone can prove its games.

use chrono::Utc;
use stallmanite_cause::cause;
use stallmanite_entries::bots::{BotRow, bots_ruling};
use stallmanite_ground::changes::announce;
use stallmanite_ground::text::{self, BotName};
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::rulings::rule;
use stallmanite_types::{BotPublication, Contest, Error, Publication, Result};

use crate::Competitions;

impl Competitions {
    /// Lets anyone download the compiled modules uploaded so far, and the scripts and opponents that
    /// are named here or whose teams agree. A contest with no deadline closes, or a rival's module
    /// could be handed in. For staff.
    pub async fn publish(
        &self,
        caller: &Caller,
        slug: &str,
        request: Publication,
    ) -> Result<Contest> {
        let caller = &caller.clone().because(request.reason);
        let mut tx = self.db.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        let last_deadline = contest.lock(&mut tx).await?.last_deadline(&mut tx).await?;
        let now = Utc::now();
        if last_deadline.is_some_and(|deadline| deadline > now) {
            let message = cause!(
                "before-deadline",
                "the deadline has not passed: a published module could still be handed in"
            );
            return Err(Error::Conflict(message));
        }
        let query = sqlx::query(
            "UPDATE contests SET published_at = $2, deadline = coalesce(deadline, $2),
                                 opens_at = CASE WHEN opens_at < $2 THEN opens_at END
             WHERE id = $1",
        );
        query.bind(contest.id).bind(now).execute(&mut *tx).await?;

        let names = request.bots.unwrap_or_default();
        for name in &names {
            // An opponent that plays only at milestones is withdrawn, and may share its name.
            let query = sqlx::query_as(
                "UPDATE bots SET published = true WHERE contest_id = $1 AND name_key = $2
                 AND (NOT withdrawn OR NOT competes(entry_id)) RETURNING owner_id, name",
            );
            let key =
                BotName::parse(name.trim().trim_start_matches("house:")).ok().map(|name| name.key);
            let named: Vec<(i64, String)> =
                query.bind(contest.id).bind(key).fetch_all(&mut *tx).await?;
            for (owner_id, name) in &named {
                contest.require_right_to_code(*owner_id, name)?;
            }
            if named.is_empty() {
                let (name, problem) =
                    (text::quoted(name), cause!("no-such-bot", "is not a bot in this contest"));
                return Err(Error::invalid(
                    "bots",
                    cause!("named-bot", "{name} {problem}", name, problem),
                ));
            }
        }
        rule(&mut tx, &contest, "publication", "", &names.join(", ")).await?;
        announce(&mut tx, contest.changed()).await?;
        tx.commit().await?;
        self.people.contest(caller, slug).await
    }

    /// Says whether a bot is to be published with its contest even if it is a script, whose module
    /// is its code. For its team and staff, at any time.
    pub async fn publish_bot(
        &self,
        caller: &Caller,
        slug: &str,
        name: &str,
        request: BotPublication,
    ) -> Result<()> {
        let caller = &caller.clone().because(request.reason);
        caller.require_signed_in()?;
        let mut tx = self.db.begin().await?;
        let contest = Access::to(&mut tx, caller, slug).await?;
        let bot = BotRow::find(&mut tx, &contest, name).await?;
        contest.require_author(bot.entry_id)?;
        if request.published {
            contest.require_right_to_code(bot.owner_id, &bot.name)?;
        }
        if bot.published != request.published {
            let query = sqlx::query("UPDATE bots SET published = $2 WHERE id = $1");
            query.bind(bot.id).bind(request.published).execute(&mut *tx).await?;
            let kind = if request.published { "publication" } else { "withholding" };
            bots_ruling(&mut tx, &contest, &bot, kind, "").await?;
        }
        Ok(tx.commit().await?)
    }
}
