//! When a contest opens, closes and takes late work.

use chrono::{DateTime, Datelike, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{ContestChanges, Error, Result};

pub(super) async fn apply(
    db: &mut PgConnection,
    old: &ContestRow,
    changes: &ContestChanges,
) -> Result<()> {
    let opens_at = time("opens_at", changes.opens_at.unwrap_or(old.opens_at))?;
    let deadline = time("deadline", changes.deadline.unwrap_or(old.deadline))?;
    let late_until = time("late_until", changes.late_until.unwrap_or(old.late_until))?;
    if opens_at.zip(deadline).is_some_and(|(opens_at, deadline)| deadline <= opens_at) {
        let rule = cause!("before-opening", "must be after `opens_at`");
        return Err(Error::invalid("deadline", rule));
    }
    if late_until.is_some_and(|until| deadline.is_none_or(|deadline| until <= deadline)) {
        let rule = cause!("late-before-deadline", "needs a deadline, and must be after it");
        return Err(Error::invalid("late_until", rule));
    }
    let late_penalty = changes.late_penalty.unwrap_or(old.late_penalty);
    if !(0.0..=100.0).contains(&late_penalty) {
        return Err(Error::outside("late_penalty", 0, 100));
    }
    let closing = late_until.or(deadline);
    if closing != old.late_until.or(old.deadline) && closing.is_none_or(|at| at > Utc::now()) {
        old.require_unpublished()?;
    }
    let query = sqlx::query(
        "UPDATE contests SET opens_at = $2, deadline = $3, late_until = $4, late_penalty = $5,
             seeds_shown_at = coalesce(seeds_shown_at, CASE
                 WHEN marking_since IS NOT NULL AND greatest(deadline, late_until) < now() THEN now() END)
         WHERE id = $1",
    );
    let query = query.bind(old.id).bind(opens_at).bind(deadline).bind(late_until);
    query.bind(late_penalty).execute(db).await?;
    Ok(())
}

fn time(field: &str, value: Option<DateTime<Utc>>) -> Result<Option<DateTime<Utc>>> {
    if value.is_some_and(|time| !(1..=9999).contains(&time.year())) {
        return Err(Error::invalid(field, cause!("year", "must be in the years 1 to 9999")));
    }
    Ok(value)
}
