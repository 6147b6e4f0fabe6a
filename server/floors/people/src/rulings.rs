//! The record of what staff decided: who, when and why.

use sqlx::PgConnection;
use stallmanite_ground::text;
use stallmanite_types::{Page, Paging, Result, Ruling};

use crate::People;
use crate::access::Access;
use crate::caller::Caller;

/// Records a ruling in the transaction that makes it, with the reason that the caller gave.
pub async fn rule(
    db: &mut PgConnection,
    contest: &Access,
    kind: &str,
    subject: &str,
    detail: &str,
) -> Result<()> {
    let user = contest.caller().user()?;
    sqlx::query(
        "INSERT INTO rulings (contest_id, by_id, kind, subject, detail, reason)
         VALUES ($1, $2, $3, $4, $5, $6)",
    )
    .bind(contest.id)
    .bind(user.id)
    .bind(kind)
    .bind(subject)
    .bind(detail)
    .bind(text::line("reason", user.reason.as_deref(), 500)?)
    .execute(db)
    .await?;
    Ok(())
}

impl People {
    /// A contest's rulings, newest first. For staff.
    pub async fn rulings(
        &self,
        caller: &Caller,
        slug: &str,
        paging: &Paging,
    ) -> Result<Page<Ruling>> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let rulings = sqlx::query_as(
            "SELECT r.*, u.login AS by FROM rulings r JOIN users u ON u.id = by_id
             WHERE contest_id = $1 AND r.id < $2 ORDER BY r.id DESC LIMIT $3",
        )
        .bind(contest.id)
        .bind(paging.cursor()?.unwrap_or(i64::MAX))
        .bind(paging.rows()?)
        .fetch_all(&mut *db)
        .await?;
        paging.page(rulings, |ruling: &Ruling| ruling.id)
    }
}
