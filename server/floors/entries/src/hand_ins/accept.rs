//! Recording a hand-in's verdict: a new version, or a refusal.

use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::locks::Lock;
use stallmanite_ground::text::BotName;
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{Result, stored_cause};

use super::check::{Checked, Started};
use super::read::HandInRow;
use crate::Entries;
use crate::bots::{self, NewVersion, add_bot, add_version, queue_trial};
use crate::building::Refusal;
use crate::store::Room;

/// Does nothing if the hand-in has its verdict already.
pub(super) async fn record(
    entries: &Entries,
    hand_in: &Started,
    verdict: Result<Checked, Refusal>,
) -> Result<()> {
    let mut tx = entries.db.begin().await?;
    let name = BotName::parse(&hand_in.name)?;
    Lock::Entries.share(&mut tx, hand_in.contest_id).await?;
    Lock::BotName.wait_for_text(&mut tx, &name.key).await?;
    // Its team may have changed while it was checked.
    let open = sqlx::query_as(
        "SELECT bot_id, entry_id, owner_id, coalesce(sender_id, owner_id) FROM hand_ins
         WHERE id = $1 AND status IN ('checking', 'failed') FOR UPDATE",
    );
    let Some((bot_id, entry_id, owner_id, sender_id)) =
        open.bind(hand_in.id).fetch_optional(&mut *tx).await?
    else {
        return Ok(());
    };
    let contest = ContestRow::unguarded(&mut tx, &hand_in.slug).await?;
    let bot_id = match (bot_id, &verdict) {
        (None, Ok(_)) => enter_bot(&mut tx, &contest, (entry_id, owner_id), &name).await?,
        (bot_id, _) => bot_id,
    };
    let taken = || {
        let name = hand_in.name.as_str();
        cause!("name-gone", "another bot took the name \"{name}\" while this one waited", name)
    };
    let outcome = match verdict.and_then(|checked| Ok((checked, bot_id.ok_or_else(taken)?))) {
        Ok((checked, bot_id)) => {
            let room = Room::granted(contest.id, sender_id);
            accept(&mut tx, &contest, hand_in, bot_id, room, checked).await?;
            "accepted"
        }
        Err(refusal) => {
            refuse(&mut tx, hand_in.id, &refusal).await?;
            "refused"
        }
    };
    HandInRow::find(&mut tx, hand_in.id).await?.announce(&mut tx).await?;
    tx.commit().await?;
    metrics::counter!("stallmanite_uploads_total", "outcome" => outcome).increment(1);
    tracing::info!(
        contest = hand_in.slug,
        bot = hand_in.name,
        hand_in = hand_in.id,
        "upload {outcome}"
    );
    Ok(())
}

/// Makes the bot that a first version is for. `None` if its name is taken.
async fn enter_bot(
    db: &mut PgConnection,
    contest: &ContestRow,
    (entry_id, owner_id): (i64, i64),
    name: &BotName,
) -> Result<Option<i64>> {
    let Some(bot_id) = add_bot(db, contest, (entry_id, owner_id), name).await? else {
        return Ok(None);
    };
    // Deleting an account before the deadline withdraws its bots, and so this one too.
    sqlx::query(
        "WITH named AS (UPDATE hand_ins SET bot_id = $1
                        WHERE contest_id = $2 AND name_key = $3 AND bot_id IS NULL
                          AND status IN ('checking', 'failed') AND entry_id = $5)
         UPDATE bots SET withdrawn = true FROM users u
         WHERE bots.id = $1 AND u.id = $4 AND u.deleted_at <= coalesce((SELECT deadline FROM contests WHERE id = $2), 'infinity')",
    )
    .bind(bot_id)
    .bind(contest.id)
    .bind(&name.key)
    .bind(owner_id)
    .bind(entry_id)
    .execute(db)
    .await?;
    Ok(Some(bot_id))
}

async fn accept(
    db: &mut PgConnection,
    contest: &ContestRow,
    hand_in: &Started,
    bot_id: i64,
    room: Room,
    Checked { module, language, source, findings }: Checked,
) -> Result<()> {
    let query =
        sqlx::query_as("SELECT withdrawn, owner_id FROM bots WHERE id = $1 FOR NO KEY UPDATE");
    let (withdrawn, owner_id): (bool, i64) = query.bind(bot_id).fetch_one(&mut *db).await?;
    let version_id = add_version(
        db,
        bot_id,
        NewVersion { module, language, source, room: Some(room) },
        hand_in.received_at,
    )
    .await?;
    bots::freshen_seeds(db, version_id, hand_in.received_at).await?;
    let query = sqlx::query(
        "UPDATE hand_ins SET status = 'accepted', version_id = $2, file = NULL, files = NULL,
                             source = NULL, error = NULL, findings = $3 WHERE id = $1",
    );
    query.bind(hand_in.id).bind(version_id).bind(findings.write()).execute(&mut *db).await?;
    let sender = sqlx::query(
        "WITH sent AS (SELECT sender_id, ruling FROM hand_ins WHERE id = $1),
              ruled AS (UPDATE activations SET ruling = true FROM sent
                        WHERE bot_id = $3 AND version_id = $2 AND sent.ruling)
         UPDATE versions SET sender_id = sent.sender_id FROM sent WHERE id = $2",
    );
    sender.bind(hand_in.id).bind(version_id).bind(bot_id).execute(&mut *db).await?;
    if !withdrawn {
        queue_trial(db, contest, owner_id, version_id).await?;
    }
    bots::entrants_changed(db, contest.id, &contest.slug).await
}

/// The files stay for staff to read, in place of those of the owner's previous refusal.
pub(super) async fn refuse(db: &mut PgConnection, id: i64, refusal: &Refusal) -> Result<()> {
    let query = sqlx::query(
        "WITH this AS (UPDATE hand_ins SET status = 'refused', refusal = $2, findings = $3, error = NULL
                       WHERE id = $1 RETURNING owner_id, contest_id)
         UPDATE hand_ins h SET file = NULL, files = NULL, source = NULL FROM this
         WHERE (h.owner_id, h.contest_id) = (this.owner_id, this.contest_id) AND h.id < $1
           AND h.status = 'refused' AND coalesce(h.file, h.files) IS NOT NULL",
    );
    query
        .bind(id)
        .bind(stored_cause::write(&refusal.cause))
        .bind(refusal.findings.write())
        .execute(db)
        .await?;
    Ok(())
}
