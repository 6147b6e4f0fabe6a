//! Releasing the marks, and what students may then know of them.

use std::collections::HashMap;

use chrono::Utc;
use stallmanite_cause::cause;
use stallmanite_ground::changes::announce;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Contest, Error, Mark, MarkingStatus, MarksRelease, Result};

use super::amending::student;
use super::sheet::Sheet;
use crate::Reports;

/// The totals that students may see.
#[derive(Default)]
pub struct ReleasedMarks {
    pub out_of: f64,
    /// By account.
    pub marks: HashMap<i64, Mark>,
    /// Others will come with time: their games are being played, or their extension is running.
    pub more_to_come: bool,
}

impl Reports {
    /// Shows each student their total, as soon as they can hand in no more. A contest with no
    /// deadline closes. For staff.
    pub async fn release_marks(
        &self,
        caller: &Caller,
        slug: &str,
        release: MarksRelease,
    ) -> Result<Contest> {
        let caller = &caller.clone().because(release.reason);
        let marking = self.marking(caller, slug).await?;
        let found = self.resemblances(caller, slug).await?.len();
        let mut tx = self.db.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        let (row, now) = (contest.lock(&mut tx).await?, Utc::now());
        let hidden = sqlx::query(
            "SELECT FROM milestones m JOIN tournaments t ON t.id = tournament_id
             WHERE m.contest_id = $1 AND revealed_rounds IS NOT NULL",
        );
        let refusal = if row.marks_released_at.is_some() {
            None
        } else if row.closing_for(row.deadline).is_some_and(|closing| closing > now) {
            Some(cause!("release-early", "the contest still takes work: wait until it closes"))
        } else if marking.status != MarkingStatus::Finished {
            Some(cause!("release-unmarked", "marking has not finished"))
        } else if hidden.bind(row.id).fetch_optional(&mut *tx).await?.is_some() {
            Some(cause!(
                "release-hidden",
                "the marks would give away a hidden tournament: reveal it first"
            ))
        } else if found > 0 && release.copying_seen != Some(true) {
            Some(cause!(
                "release-copying",
                "Copying has findings ({found}): look at them, and then send `copying_seen`",
                found
            ))
        } else {
            let query = sqlx::query(
                "UPDATE contests SET marks_released_at = $2, deadline = coalesce(deadline, $2),
                                     opens_at = CASE WHEN opens_at < $2 THEN opens_at END
                 WHERE id = $1",
            );
            query.bind(row.id).bind(now).execute(&mut *tx).await?;
            rule(&mut tx, &contest, "marks_release", "", "").await?;
            announce(&mut tx, contest.changed()).await?;
            None
        };
        refusal.map_or(Ok(()), |refusal| Err(Error::Conflict(refusal)))?;
        tx.commit().await?;
        self.people.contest(caller, slug).await
    }

    /// Hides the totals again, and sends no more of them. For staff.
    pub async fn withdraw_marks(&self, caller: &Caller, slug: &str) -> Result<Contest> {
        let mut tx = self.db.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        let query = sqlx::query(
            "UPDATE contests SET marks_released_at = NULL WHERE id = $1 AND marks_released_at IS NOT NULL",
        );
        if query.bind(contest.id).execute(&mut *tx).await?.rows_affected() > 0 {
            rule(&mut tx, &contest, "marks_withdrawal", "", "").await?;
            announce(&mut tx, contest.changed()).await?;
        }
        tx.commit().await?;
        self.people.contest(caller, slug).await
    }

    /// One student's row. For staff, and for that student once it is released to them.
    pub async fn mark_of(&self, caller: &Caller, slug: &str, login: &str) -> Result<Mark> {
        let mut db = self.db.snapshot().await?;
        let (own, contest) = (&caller.user()?.login, Access::to(&mut db, caller, slug).await?);
        if !contest.is_staff() && !own.eq_ignore_ascii_case(login) {
            return Err(Error::AdminOnly);
        }
        let (_, login) = student(&mut db, &contest, login).await?;
        let is_released = contest.marks_released_at.is_some() && contest.is_closed();
        if !contest.is_staff() && !is_released {
            return Err(Error::NotReleased);
        }
        let mut sheet = Sheet::read(&mut db, &contest, Some(&login), contest.is_staff()).await?;
        sheet.rows.pop().map(|(_, mark)| mark).ok_or(Error::NotFound("student in this contest"))
    }

    /// What each student would see now, for the server's own work.
    pub async fn released_marks(&self, slug: &str) -> Result<ReleasedMarks> {
        let mut db = self.db.snapshot().await?;
        let contest = Access::to(&mut db, &Caller::operator(), slug).await?;
        if contest.marks_released_at.is_none() {
            return Ok(ReleasedMarks::default());
        }
        let sheet = Sheet::read(&mut db, &contest, None, false).await?;
        let mut released = ReleasedMarks { out_of: sheet.out_of(), ..ReleasedMarks::default() };
        for (student, mark) in sheet.rows {
            let is_closed = contest.closing_for(student.deadline).is_some_and(|at| at < Utc::now());
            if is_closed && mark.total.is_some() {
                released.marks.insert(student.user_id, mark);
            } else {
                released.more_to_come = true;
            }
        }
        Ok(released)
    }
}
