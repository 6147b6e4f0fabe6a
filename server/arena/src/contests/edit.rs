//! Making and changing a contest.

use std::ops::RangeInclusive;

use chrono::{DateTime, Datelike, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;

use super::{ContestRow, Ruleset};
use crate::changes::announce;
use crate::{Arena, Caller, Contest, ContestChanges, Error, NewContest, Result, bots, text};

impl Arena {
    /// Opens a contest. For admins.
    pub async fn create_contest(&self, caller: &Caller, new: NewContest) -> Result<Contest> {
        caller.require_admin()?;
        let slug = new.slug.clone();
        let mut tx = self.begin().await?;
        create(&mut tx, new).await?;
        tx.commit().await?;
        self.contest(caller, &slug).await
    }

    /// Changes a contest. Tournaments that have started keep their settings. For admins.
    pub async fn update_contest(
        &self,
        caller: &Caller,
        slug: &str,
        changes: ContestChanges,
    ) -> Result<Contest> {
        caller.require_admin()?;
        let mut tx = self.begin().await?;
        let lock = sqlx::query("SELECT FROM contests WHERE slug = $1 FOR NO KEY UPDATE");
        lock.bind(text::is_slug(slug).then_some(slug)).execute(&mut *tx).await?;
        let contest = ContestRow::find(&mut tx, slug).await?;
        apply(&mut tx, contest, changes).await?;
        tx.commit().await?;
        self.contest(caller, slug).await
    }
}

pub(super) async fn create(db: &mut PgConnection, new: NewContest) -> Result<()> {
    if !text::is_slug(&new.slug) {
        let rule = cause!(
            "slug-form",
            "must be 1 to 64 of a-z, 0-9, `-` and `_`, and start with a letter or a digit"
        );
        return Err(Error::invalid("slug", rule));
    }
    let ruleset = Ruleset::store(db, &new.game, new.settings.unwrap_or_default()).await?;
    let inserted = sqlx::query(
        "WITH new AS (INSERT INTO contests (slug, name, ruleset_id, house_bots)
                      VALUES ($1, $1, $2, false) ON CONFLICT DO NOTHING RETURNING id)
         INSERT INTO contest_counters SELECT id FROM new",
    );
    if inserted.bind(&new.slug).bind(ruleset.id).execute(&mut *db).await?.rows_affected() == 0 {
        return Err(Error::SlugTaken(new.slug));
    }
    let changes = ContestChanges {
        name: Some(new.name),
        description: new.description,
        settings: None,
        house_bots: Some(new.house_bots.unwrap_or(true)),
        ladder: new.ladder,
        ladder_games: new.ladder_games,
        opens_at: Some(new.opens_at),
        deadline: Some(new.deadline),
        join_code: Some(new.join_code),
        hidden: new.hidden,
        bots_per_user: new.bots_per_user,
        uploads_per_day: new.uploads_per_day,
        log_cap_mib: new.log_cap_mib,
    };
    let contest = ContestRow::find(db, &new.slug).await?;
    apply(db, contest, changes).await
}

async fn apply(db: &mut PgConnection, old: ContestRow, changes: ContestChanges) -> Result<()> {
    let name = text::line("name", Some(changes.name.as_ref().unwrap_or(&old.name)), 200)?
        .ok_or_else(|| Error::invalid("name", cause!("blank", "must not be blank")))?;
    let description = changes.description.as_ref().unwrap_or(&old.description);
    let join_code = changes.join_code.as_ref().unwrap_or(&old.join_code).as_deref();
    let opens_at = time("opens_at", changes.opens_at.unwrap_or(old.opens_at))?;
    let deadline = time("deadline", changes.deadline.unwrap_or(old.deadline))?;
    if opens_at.zip(deadline).is_some_and(|(opens_at, deadline)| deadline <= opens_at) {
        return Err(Error::invalid(
            "deadline",
            cause!("before-opening", "must be after `opens_at`"),
        ));
    }
    let reopens = deadline != old.deadline && deadline.is_none_or(|at| at > Utc::now());
    if reopens && old.published_at.is_some() {
        return Err(Error::Conflict(cause!(
            "published",
            "the modules are published, so the contest cannot open again: anyone could hand one in"
        )));
    }
    let ruleset_id = match changes.settings {
        None => old.ruleset.id,
        Some(changed) => {
            let mut settings = old.ruleset.settings.0.clone();
            settings.extend(changed);
            Ruleset::store(db, &old.ruleset.game, settings).await?.id
        }
    };
    let house_bots = changes.house_bots.unwrap_or(old.house_bots);
    sqlx::query(
        "UPDATE contests SET name = $2, description = $3, join_code = $4, opens_at = $5,
             deadline = $6, ruleset_id = $7, house_bots = $8, ladder = coalesce($9, ladder),
             hidden = coalesce($10, hidden), ladder_games = coalesce($11, ladder_games),
             bots_per_user = coalesce($12, bots_per_user),
             uploads_per_day = coalesce($13, uploads_per_day),
             log_cap_mib = coalesce($14, log_cap_mib)
         WHERE id = $1",
    )
    .bind(old.id)
    .bind(name)
    .bind(text::paragraphs("description", description, 10_000)?)
    .bind(text::line("join_code", join_code, 100)?)
    .bind(opens_at)
    .bind(deadline)
    .bind(ruleset_id)
    .bind(house_bots)
    .bind(changes.ladder)
    .bind(changes.hidden)
    .bind(number("ladder_games", changes.ladder_games, 0..=1_000_000)?)
    .bind(number("bots_per_user", changes.bots_per_user, 1..=1_000_000)?)
    .bind(number("uploads_per_day", changes.uploads_per_day, 1..=1_000_000)?)
    .bind(number("log_cap_mib", changes.log_cap_mib, 0..=1 << 30)?)
    .execute(&mut *db)
    .await?;

    if ruleset_id != old.ruleset.id {
        let stale = sqlx::query("DELETE FROM ratings WHERE contest_id = $1");
        stale.bind(old.id).execute(&mut *db).await?;
    }
    if house_bots != old.house_bots {
        bots::set_house_bots(db, &old, house_bots).await?;
    }
    bots::entrants_changed(db, old.id, &old.slug).await?;
    announce(db, old.changed()).await
}

fn number(field: &str, value: Option<u32>, allowed: RangeInclusive<u32>) -> Result<Option<i32>> {
    if value.is_some_and(|value| !allowed.contains(&value)) {
        let (least, most) = allowed.into_inner();
        return Err(Error::outside(field, least.into(), most.into()));
    }
    Ok(value.map(u32::cast_signed))
}

fn time(field: &str, value: Option<DateTime<Utc>>) -> Result<Option<DateTime<Utc>>> {
    if value.is_some_and(|time| !(1..=9999).contains(&time.year())) {
        return Err(Error::invalid(field, cause!("year", "must be in the years 1 to 9999")));
    }
    Ok(value)
}
