//! Bots and their versions.

mod entrants;
mod files;
mod manage;
mod removed;
mod rename;
mod versions;

use chrono::{DateTime, Utc};
pub use entrants::{Entrant, Field};
pub use files::Provenance;
use sqlx::PgConnection;
use stallmanite_ground::changes::announce;
use stallmanite_ground::text::BotName;
use stallmanite_people::access::Access;
use stallmanite_people::contests::ContestRow;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Change, Error, Result};
pub use versions::{NewVersion, add_version, queue_trial, renew_house_bots, set_house_bots};
pub(crate) use versions::{add_bot, freshen_seeds};

/// A bot that has not been withdrawn.
#[derive(sqlx::FromRow)]
pub struct BotRow {
    pub id: i64,
    pub entry_id: i64,
    pub owner_id: i64,
    pub owner: String,
    pub public_login: bool,
    pub name: String,
    pub active_version_id: i64,
    pub disqualified: bool,
    pub disqualified_for: Option<String>,
    pub published: bool,
}

impl BotRow {
    pub async fn find(db: &mut PgConnection, contest: &ContestRow, name: &str) -> Result<Self> {
        Self::named(db, contest, name).await?.ok_or(Error::NotFound("bot"))
    }

    pub async fn named(
        db: &mut PgConnection,
        contest: &ContestRow,
        name: &str,
    ) -> Result<Option<Self>> {
        let bot = sqlx::query_as(
            "SELECT b.*, u.login AS owner, u.public_login
             FROM bots b JOIN users u ON u.id = b.owner_id
             WHERE b.contest_id = $1 AND b.name_key = $2 AND NOT b.withdrawn",
        );
        let key = BotName::parse(name).ok().map(|name| name.key);
        Ok(bot.bind(contest.id).bind(key).fetch_optional(db).await?)
    }
}

/// Makes a version active from a time, unless another has been made so since: a hand-in is checked
/// some time after it arrives. A `ruling` counts though the deadline has passed.
async fn activate(
    db: &mut PgConnection,
    bot_id: i64,
    version_id: i64,
    at: DateTime<Utc>,
    ruling: bool,
) -> Result<()> {
    let lock = sqlx::query("SELECT FROM bots WHERE id = $1 FOR NO KEY UPDATE");
    lock.bind(bot_id).execute(&mut *db).await?;
    let query = sqlx::query(
        "WITH noted AS (INSERT INTO activations (bot_id, version_id, at, ruling, late)
                        SELECT $1, $2, $3, $4, coalesce($3 > deadline, false) AND competes(entry_id)
                        FROM bots b JOIN contests c ON c.id = contest_id WHERE b.id = $1)
         UPDATE bots SET active_version_id = $2
         WHERE id = $1 AND NOT EXISTS (SELECT FROM activations WHERE bot_id = $1 AND at > $3)",
    );
    query.bind(bot_id).bind(version_id).bind(at).bind(ruling).execute(db).await?;
    Ok(())
}

/// To call when the active bots or their settings change: the board, ratings and ladder follow.
pub async fn entrants_changed(db: &mut PgConnection, contest_id: i64, slug: &str) -> Result<()> {
    let query = sqlx::query(
        "UPDATE contest_counters SET board_revision = board_revision + 1,
             refit_asked = refit_asked + 1, ladder_asked = ladder_asked + 1
         WHERE contest_id = $1",
    );
    query.bind(contest_id).execute(&mut *db).await?;
    announce(db, Change::Leaderboard { contest: slug.into() }).await
}

/// The same for a change to a bot, unless the bot is the caller's own.
pub async fn bots_ruling(
    db: &mut PgConnection,
    contest: &Access,
    bot: &BotRow,
    kind: &str,
    detail: &str,
) -> Result<()> {
    if contest.shares(bot.entry_id) {
        Ok(())
    } else {
        rule(db, contest, kind, &bot.name, detail).await
    }
}
