//! Staff's dated announcements.

use stallmanite_cause::cause;
use stallmanite_ground::changes::announce;
use stallmanite_ground::text;
use stallmanite_types::{Announcement, Error, NewAnnouncement, Page, Paging, Result};

use crate::People;
use crate::access::Access;
use crate::caller::Caller;

impl People {
    /// A contest's announcements, newest first.
    pub async fn announcements(
        &self,
        caller: &Caller,
        slug: &str,
        paging: &Paging,
    ) -> Result<Page<Announcement>> {
        let mut db = self.db.connection().await?;
        let contest = Access::to(&mut db, caller, slug).await?;
        let announcements = sqlx::query_as(
            "SELECT * FROM announcements WHERE contest_id = $1 AND id < $2 ORDER BY id DESC LIMIT $3",
        )
        .bind(contest.id)
        .bind(paging.cursor()?.unwrap_or(i64::MAX))
        .bind(paging.rows()?)
        .fetch_all(&mut *db)
        .await?;
        paging.page(announcements, |each: &Announcement| each.id)
    }

    /// Makes an announcement. The same text sent again within a minute is the same one. For staff.
    pub async fn add_announcement(
        &self,
        caller: &Caller,
        slug: &str,
        new: NewAnnouncement,
    ) -> Result<Announcement> {
        let mut tx = self.db.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        let text = text::paragraphs("text", &new.text, 5000)?;
        if text.is_empty() {
            return Err(Error::invalid("text", cause!("blank", "must not be blank")));
        }
        contest.lock(&mut tx).await?;
        let announcement = sqlx::query_as(
            "WITH twin AS (SELECT * FROM announcements WHERE contest_id = $1 AND text = $2
                           AND created_at > now() - interval '1 minute'),
                  new AS (INSERT INTO announcements (contest_id, text) SELECT $1, $2
                          WHERE NOT EXISTS (SELECT FROM twin) RETURNING *)
             SELECT * FROM twin UNION ALL SELECT * FROM new",
        );
        let announcement = announcement.bind(contest.id).bind(text).fetch_one(&mut *tx).await?;
        announce(&mut tx, contest.changed()).await?;
        tx.commit().await?;
        Ok(announcement)
    }

    /// Takes an announcement back. For staff.
    pub async fn remove_announcement(&self, caller: &Caller, slug: &str, id: i64) -> Result<()> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_ruling(&mut db, caller, slug).await?;
        let query = sqlx::query("DELETE FROM announcements WHERE contest_id = $1 AND id = $2");
        if query.bind(contest.id).bind(id).execute(&mut *db).await?.rows_affected() == 0 {
            return Err(Error::NotFound("announcement"));
        }
        announce(&mut db, contest.changed()).await
    }
}
