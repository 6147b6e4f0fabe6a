//! Withdrawn and disqualified bots, which staff can always read and bring back.

use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::locks::Lock;
use stallmanite_ground::text::BotName;
use stallmanite_people::access::Access;
use stallmanite_people::caller::{Caller, HOUSE_ID};
use stallmanite_people::contests::ContestRow;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Error, NamedFile, Page, Paging, Reinstatement, RemovedBot, Result};

use super::entrants_changed;
use crate::Entries;

async fn name_and_owner(
    db: &mut PgConnection,
    contest: &ContestRow,
    id: i64,
) -> Result<(String, i64)> {
    let query = sqlx::query_as("SELECT name, owner_id FROM bots WHERE id = $1 AND contest_id = $2");
    query.bind(id).bind(contest.id).fetch_optional(db).await?.ok_or(Error::NotFound("bot"))
}

impl Entries {
    /// A contest's withdrawn and disqualified bots, oldest first. For staff.
    pub async fn removed_bots(
        &self,
        caller: &Caller,
        slug: &str,
        paging: &Paging,
    ) -> Result<Page<RemovedBot>> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let bots = sqlx::query_as(
            "SELECT b.*, u.login AS owner, active.number AS version,
                    (SELECT json_agg(json_build_object('version', number,
                                'sha256', encode(sha256, 'hex'), 'uploaded_at', uploaded_at,
                                'has_source', source_name IS NOT NULL OR language = ANY($5))
                                ORDER BY number)
                     FROM versions WHERE bot_id = b.id) AS versions
             FROM bots b JOIN users u ON u.id = b.owner_id
             JOIN versions active ON active.id = b.active_version_id
             WHERE b.contest_id = $1 AND b.id > $3
               AND CASE WHEN b.withdrawn THEN b.owner_id <> $2 ELSE b.disqualified END
             ORDER BY b.id LIMIT $4",
        )
        .bind(contest.id)
        .bind(HOUSE_ID)
        .bind(paging.cursor()?.unwrap_or(0i64))
        .bind(paging.rows()?)
        .bind(crate::sources::script_languages())
        .fetch_all(&mut *db)
        .await?;
        paging.page(bots, |bot: &RemovedBot| bot.id)
    }

    /// The source of one of their versions. For staff.
    pub async fn removed_source(
        &self,
        caller: &Caller,
        slug: &str,
        id: i64,
        version: i32,
    ) -> Result<NamedFile> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let (name, owner_id) = name_and_owner(&mut db, &contest, id).await?;
        contest.require_right_to_code(owner_id, &name)?;
        drop(db);
        self.source_of(id, version).await?.download(self).await
    }

    /// Undoes a withdrawal, whatever the deadline and its owner's other bots. A disqualification
    /// stays. For staff.
    ///
    /// It returns the name that the bot now has.
    pub async fn reinstate(
        &self,
        caller: &Caller,
        slug: &str,
        id: i64,
        request: Reinstatement,
    ) -> Result<String> {
        let mut tx = self.db.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        let (own_name, owner_id) = name_and_owner(&mut tx, &contest, id).await?;
        let name = BotName::parse(request.name.as_ref().unwrap_or(&own_name))?;
        // Its name says whether it is secret.
        if name.shown != own_name && owner_id == HOUSE_ID {
            return Err(Error::Conflict(cause!("rename-house", "a house bot keeps its name")));
        }
        Lock::BotName.wait_for_text(&mut tx, &name.key).await?;
        let query = sqlx::query(
            "UPDATE bots SET withdrawn = false, withdrawn_late = false, name = $3, name_key = $4
             WHERE id = $1 AND NOT EXISTS (
                 SELECT FROM bots
                 WHERE contest_id = $2 AND name_key = $4 AND NOT withdrawn AND id <> $1
                 UNION ALL
                 SELECT FROM hand_ins
                 WHERE contest_id = $2 AND name_key = $4 AND status = 'checking' AND bot_id IS NULL)",
        );
        let query = query.bind(id).bind(contest.id).bind(&name.shown).bind(&name.key);
        if query.execute(&mut *tx).await?.rows_affected() == 0 {
            return Err(Error::NameTaken(name.shown));
        }
        rule(&mut tx, &contest, "reinstatement", &name.shown, "").await?;
        entrants_changed(&mut tx, contest.id, slug).await?;
        tx.commit().await?;
        Ok(name.shown)
    }
}
