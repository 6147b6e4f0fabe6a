//! Admitting a hand-in and storing it.

use std::time::Duration;

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::locks::Lock;
use stallmanite_ground::text::BotName;
use stallmanite_ground::threads::blocking;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::ContestRow;
use stallmanite_people::rulings::rule;
use stallmanite_types::{DraftReason, Error, HandIn, NewHandIn, Result};
use tracing::Instrument;

use super::arrivals::Arrival;
use super::check::CheckJob;
use super::naming::bot_name_for;
use super::read::HandInRow;
use crate::Entries;
use crate::bots::BotRow;
use crate::entries::{hold_entry, keep_latest_draft};
use crate::store::Room;
use crate::uploads::Parcel;

impl Entries {
    /// Stores a new version of the caller's bot of that name, for a worker to check. Call it as
    /// soon as the files are whole: that moment is the hand-in's time. Once polled, it goes on
    /// even if it is dropped.
    pub async fn hand_in(&self, caller: &Caller, slug: &str, new: NewHandIn) -> Result<HandIn> {
        let arrival = Arrival::now(self);
        let (entries, caller, slug) = (self.clone(), caller.clone(), slug.to_owned());
        let store = async move {
            let stored = entries.store(&caller, &slug, new, arrival.at).await;
            drop(arrival);
            stored
        };
        tokio::spawn(store.in_current_span()).await.map_err(Error::internal)?
    }

    async fn store(
        &self,
        caller: &Caller,
        slug: &str,
        new: NewHandIn,
        arrived: DateTime<Utc>,
    ) -> Result<HandIn> {
        let user = caller.user()?;
        let NewHandIn { name, bot, source, owner } = new;
        // Before the transaction, which would hold the entry meanwhile.
        let parcel = blocking(move || Parcel::of(bot, source)).await??;
        let mut tx = self.db.begin().await?;
        let contest = Access::to(&mut tx, caller, slug).await?;
        contest.require_joined()?;
        contest.require_open(arrived)?;
        let top = parcel.name.split('/').next().unwrap_or_default();
        let name = BotName::parse(&name.unwrap_or_else(|| bot_name_for(top)))?;
        let for_id = match &owner {
            Some(login) => student(&mut tx, &contest, login).await?,
            None => user.id,
        };
        // One at a time for each team and each name, so that a burst keeps to the limits.
        let entry_id = hold_entry(&mut tx, contest.id, for_id).await?;
        let alive = sqlx::query("SELECT FROM users WHERE id = $1 AND deleted_at IS NULL FOR SHARE");
        alive.bind(for_id).fetch_optional(&mut *tx).await?.ok_or(Error::WrongToken)?;
        Lock::BotName.wait_for_text(&mut tx, &name.key).await?;
        let (bot, owner_id) = admit(&mut tx, &contest, for_id, entry_id, &name).await?;
        if !contest.is_staff() {
            within_daily_quota(&mut tx, &contest, entry_id).await?;
            self.people.limits.uploads(user.id).spend(&mut tx).await?;
        }
        let on_behalf = for_id != user.id;
        let ruling = on_behalf && ContestRow::is_over_for(&mut tx, entry_id, arrived).await?;
        if let Some(login) = owner.as_deref().filter(|_| on_behalf) {
            rule(&mut tx, &contest, "upload", &login.trim().to_ascii_lowercase(), &name.shown)
                .await?;
        }

        let stored = parcel.store(&mut tx, &Room::of(self, &contest)?).await?;
        let (source_name, source) = parcel.source().unzip();
        let id = sqlx::query_scalar(
            "INSERT INTO hand_ins (contest_id, owner_id, bot_id, name, name_key, received_at,
                                   file_name, file, source_name, source, sender_id, ruling,
                                   entry_id, files)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14) RETURNING id",
        )
        .bind(contest.id)
        .bind(owner_id)
        .bind(bot.as_ref().map(|bot| bot.id))
        .bind(bot.map_or(name.shown, |bot| bot.name))
        .bind(name.key)
        .bind(arrived)
        .bind(stored.file_name)
        .bind(stored.file)
        .bind(source_name)
        .bind(source)
        .bind(user.id)
        .bind(ruling)
        .bind(entry_id)
        .bind(stored.files)
        .fetch_one(&mut *tx)
        .await?;
        contest.enrol(&mut tx, for_id).await?;
        if !on_behalf {
            keep_latest_draft(&mut tx, entry_id, DraftReason::Submit).await?;
        }
        CheckJob::queue(&mut tx, owner_id).await?;
        let row = HandInRow::find(&mut tx, id).await?;
        row.announce(&mut tx).await?;
        tx.commit().await?;
        tracing::info!(contest = slug, hand_in = id, "upload received");
        Ok(row.show(caller))
    }
}

/// The account that staff upload for.
async fn student(db: &mut PgConnection, contest: &Access, login: &str) -> Result<i64> {
    contest.require_staff()?;
    stallmanite_people::accounts::user_id(db, login).await.map_err(|error| match error {
        Error::NotFound(_) => {
            Error::invalid("owner", cause!("no-such-account", "is not an account"))
        }
        error => error,
    })
}

/// Refuses a name that is not the team's to use, and gives the bot if it exists, and its owner.
/// A first version holds its name and its place while it is checked, so that a refusal comes while
/// there is time.
async fn admit(
    db: &mut PgConnection,
    contest: &Access,
    for_id: i64,
    entry_id: i64,
    name: &BotName,
) -> Result<(Option<BotRow>, i64)> {
    if let Some(bot) = BotRow::named(db, contest, &name.shown).await? {
        return match (bot.owner_id, bot) {
            (_, bot) if bot.entry_id != entry_id => Err(Error::NameTaken(bot.name)),
            (_, bot) if bot.disqualified && !contest.is_staff() => {
                Err(Error::Disqualified(bot.name))
            }
            (owner_id, bot) => Ok((Some(bot), owner_id)),
        };
    }
    let held: Vec<(i64, String, String, bool, i64)> = sqlx::query_as(
        "SELECT DISTINCT ON (disqualified, name_key) * FROM (
             SELECT owner_id, name, name_key, disqualified, entry_id FROM bots
             WHERE contest_id = $1 AND entry_id = $2 AND NOT withdrawn
             UNION ALL
             SELECT owner_id, name, name_key, false, entry_id FROM hand_ins
             WHERE contest_id = $1 AND status = 'checking' AND bot_id IS NULL
               AND (entry_id = $2 OR name_key = $3)) every
         ORDER BY disqualified, name_key",
    )
    .bind(contest.id)
    .bind(entry_id)
    .bind(&name.key)
    .fetch_all(db)
    .await?;
    let limit = contest.bots_per_user;
    // Staff have no limit of their own, but a student's holds for them.
    let full = !(contest.is_staff() && contest.caller().id() == Some(for_id))
        && held.len() >= limit as usize;
    match (held.iter().find(|(_, _, key, ..)| *key == name.key), held.first().filter(|_| full)) {
        (Some((_, name, .., holder)), _) if *holder != entry_id => {
            Err(Error::NameTaken(name.clone()))
        }
        (None, Some((_, name, _, true, _))) => Err(Error::Disqualified(name.clone())),
        (None, Some((_, name, ..))) => Err(Error::TooManyBots { limit, existing: name.clone() }),
        (waiting, _) => Ok((None, waiting.map_or(for_id, |waiting| waiting.0))),
    }
}

async fn within_daily_quota(db: &mut PgConnection, contest: &Access, entry_id: i64) -> Result<()> {
    let wait: Option<f64> = sqlx::query_scalar(
        "SELECT extract(epoch FROM at + interval '24 hours' - now())::float8 FROM (
             SELECT v.uploaded_at AS at FROM versions v JOIN bots b ON b.id = v.bot_id
             WHERE b.entry_id = $1
             UNION ALL
             SELECT received_at FROM hand_ins
             WHERE entry_id = $1 AND status IN ('checking', 'failed')) every
         WHERE at > now() - interval '24 hours' ORDER BY at DESC OFFSET $2 - 1 LIMIT 1",
    )
    .bind(entry_id)
    .bind(contest.uploads_per_day)
    .fetch_optional(db)
    .await?;
    wait.map_or(Ok(()), |seconds| {
        Err(Error::TooMany {
            what: cause!("many-uploads-today", "too many uploads in one day"),
            retry_after: Duration::from_secs(seconds.ceil() as u64),
        })
    })
}
