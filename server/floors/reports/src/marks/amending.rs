//! What staff add to the marks by hand: a student's adjustment, and a team's feedback.

use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_entries::entries::hold_entry;
use stallmanite_ground::changes::announce;
use stallmanite_ground::text;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Adjustment, Error, Feedback, Mark, Result};

use crate::Reports;

/// The id and login of the student who has this login or address.
pub(super) async fn student(
    db: &mut PgConnection,
    contest: &Access,
    typed: &str,
) -> Result<(i64, String)> {
    let query = sqlx::query_as(
        "SELECT id, login FROM members JOIN users ON id = user_id
         WHERE contest_id = $1 AND (login = $2 OR email = $2) AND NOT staff AND NOT admin
         ORDER BY deleted_at DESC LIMIT 1",
    );
    let typed = typed.trim().replace('\0', " ").to_ascii_lowercase();
    let found = query.bind(contest.id).bind(typed).fetch_optional(db).await?;
    found.ok_or(Error::NotFound("student in this contest"))
}

impl Reports {
    /// Sets what is added to one student's total. For staff.
    pub async fn adjust(
        &self,
        caller: &Caller,
        slug: &str,
        login: &str,
        Adjustment { marks, comment }: Adjustment,
    ) -> Result<Mark> {
        let mut tx = self.db.begin().await?;
        let contest =
            Access::for_ruling(&mut tx, &caller.clone().because(comment.clone()), slug).await?;
        let (user_id, login) = student(&mut tx, &contest, login).await?;
        if !(-1e6..=1e6).contains(&marks) {
            let rule = cause!("adjustment", "must be from -1,000,000 to 1,000,000");
            return Err(Error::invalid("marks", rule));
        }
        let query = sqlx::query(
            "UPDATE members SET adjustment = $3, adjustment_comment = $4
             WHERE (contest_id, user_id) = ($1, $2)
               AND (adjustment, adjustment_comment) IS DISTINCT FROM ($3, $4)",
        );
        let comment = text::line("comment", comment.as_deref(), 500)?;
        let query = query.bind(contest.id).bind(user_id).bind(marks + 0.0).bind(comment);
        if query.execute(&mut *tx).await?.rows_affected() > 0 {
            rule(&mut tx, &contest, "adjustment", &login, &format!("{marks:+}")).await?;
            announce(&mut tx, contest.changed()).await?;
        }
        tx.commit().await?;
        self.mark_of(caller, slug, &login).await
    }

    /// Sets the feedback for one student's team. For staff.
    pub async fn give_feedback(
        &self,
        caller: &Caller,
        slug: &str,
        login: &str,
        feedback: Feedback,
    ) -> Result<Mark> {
        let mut tx = self.db.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        let (user_id, login) = student(&mut tx, &contest, login).await?;
        let text = text::paragraphs("text", &feedback.text, 10_000)?;
        let query = sqlx::query(
            "UPDATE entries SET feedback = nullif($2, '') WHERE id = $1 AND coalesce(feedback, '') <> $2",
        );
        let query = query.bind(hold_entry(&mut tx, contest.id, user_id).await?).bind(text);
        if query.execute(&mut *tx).await?.rows_affected() > 0 {
            rule(&mut tx, &contest, "feedback", &login, "").await?;
            announce(&mut tx, contest.changed()).await?;
        }
        tx.commit().await?;
        self.mark_of(caller, slug, &login).await
    }
}
