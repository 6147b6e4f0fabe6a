//! Making and changing a contest.

use std::ops::RangeInclusive;

use serde_json::{Map, Value};
use sqlx::PgConnection;
use sqlx::types::Json;
use stallmanite_cause::cause;
use stallmanite_entries::bots;
use stallmanite_entries::entries::{lock_teams, require_room};
use stallmanite_ground::changes::announce;
use stallmanite_ground::locks::Lock;
use stallmanite_ground::text;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::{ContestRow, Ruleset};
use stallmanite_people::packages;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Contest, ContestChanges, Error, NewContest, RefusedBot, Result};

use super::hours;
use crate::{Competitions, mending};

impl Competitions {
    /// Opens a contest. For admins.
    pub async fn create_contest(&self, caller: &Caller, new: NewContest) -> Result<Contest> {
        caller.require_admin()?;
        let slug = new.slug.clone();
        let mut tx = self.db.begin().await?;
        create(&mut tx, new).await?;
        tx.commit().await?;
        self.people.contest(caller, &slug).await
    }

    /// Changes a contest. Tournaments that have started keep their settings. For staff.
    pub async fn update_contest(
        &self,
        caller: &Caller,
        slug: &str,
        changes: ContestChanges,
    ) -> Result<Contest> {
        let caller = &caller.clone().because(changes.reason.clone());
        let changes_rules = changes.settings.is_some() || changes.game_version.is_some();
        if changes_rules
            && changes.force != Some(true)
            && let refused @ [RefusedBot { bot, cause }, ..] =
                &self.settings_cost(caller, slug, &changes).await?.refused[..]
        {
            return Err(Error::Conflict(cause!(
                "settings-refuse-bots",
                "bots that play now ({count}) would lose their turns under these settings, such as \
                 \"{bot}\": {why}. Send `force` to save them all the same",
                count = refused.len(),
                bot = bot.as_str(),
                why = cause.as_str()
            )));
        }
        let mut tx = self.db.begin().await?;
        let access = Access::for_ruling(&mut tx, caller, slug).await?;
        if changes.team_size.is_some_and(|size| i64::from(size) != i64::from(access.team_size)) {
            lock_teams(&mut tx, &access).await?;
        }
        if changes_rules {
            Lock::Ladder.wait(&mut tx, access.id).await?;
        }
        let contest = access.lock(&mut tx).await?;
        let before = stored(&mut tx, &contest).await?;
        apply(&mut tx, contest, changes).await?;
        let changed = differences(&before, stored(&mut tx, &access).await?);
        if !changed.is_empty() {
            rule(&mut tx, &access, "settings", "", &changed.join(", ")).await?;
        }
        tx.commit().await?;
        self.people.contest(caller, slug).await
    }
}

/// The contest's fields and its game's settings, by name.
async fn stored(db: &mut PgConnection, contest: &ContestRow) -> Result<Map<String, Value>> {
    let query = sqlx::query_scalar(
        "SELECT settings || (to_jsonb(c) - 'ruleset_id' - 'seeds_shown_at')
                || jsonb_build_object('game_version', version)
         FROM contests c JOIN rulesets r ON r.id = ruleset_id
         LEFT JOIN game_packages ON sha256 = package WHERE c.id = $1",
    );
    let Json(fields) = query.bind(contest.id).fetch_one(db).await?;
    Ok(fields)
}

fn differences(before: &Map<String, Value>, after: Map<String, Value>) -> Vec<String> {
    let difference = |(name, new): (String, Value)| {
        let old = before.get(&name).filter(|&old| *old != new)?;
        Some(if name == "description" { name } else { format!("{name}: {old} → {new}") })
    };
    after.into_iter().filter_map(difference).collect()
}

/// Who may see the contest and enter it, and with what.
async fn apply_admission(
    db: &mut PgConnection,
    contest: &ContestRow,
    changes: &ContestChanges,
) -> Result<()> {
    let team_size = number("team_size", changes.team_size, 1..=100)?;
    if let Some(size) = team_size {
        let room = require_room(db, contest.id, size).await?;
        room.map_err(|(_, full)| Error::invalid("team_size", full))?;
    }
    let source_only = changes.source_only.unwrap_or(contest.source_only);
    let languages = changes.languages.clone().unwrap_or_else(|| contest.languages.clone());
    let languages = languages
        .map(|asked| stallmanite_entries::building::known_languages(&asked, source_only))
        .transpose()?;
    sqlx::query(
        "WITH lone AS (UPDATE entries SET name = NULL, name_key = NULL, code = NULL
                       WHERE contest_id = $1 AND $4 = 1)
         UPDATE contests SET visibility = coalesce($2, visibility),
             show_owners = coalesce($3, show_owners), team_size = coalesce($4, team_size),
             languages = $5, source_only = $6
         WHERE id = $1",
    )
    .bind(contest.id)
    .bind(changes.visibility)
    .bind(changes.show_owners)
    .bind(team_size)
    .bind(languages)
    .bind(source_only)
    .execute(db)
    .await?;
    Ok(())
}

pub(super) fn check_slug(slug: &str) -> Result<()> {
    let rule = cause!(
        "slug-form",
        "must be 1 to 64 of a-z, 0-9, `-` and `_`, and start with a letter or a digit"
    );
    if text::is_slug(slug) { Ok(()) } else { Err(Error::invalid("slug", rule)) }
}

pub(super) async fn create(db: &mut PgConnection, new: NewContest) -> Result<()> {
    check_slug(&new.slug)?;
    let game = packages::find(db, &new.game, new.game_version).await?;
    let ruleset = Ruleset::store(db, &game, new.settings.unwrap_or_default()).await?;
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
        house_bots: Some(new.house_bots.unwrap_or(true)),
        ladder: new.ladder,
        ladder_games: new.ladder_games.or(Some(Contest::LADDER_GAMES)),
        opens_at: Some(new.opens_at),
        deadline: Some(new.deadline),
        late_until: Some(new.late_until),
        late_penalty: new.late_penalty,
        join_code: Some(new.join_code),
        hidden: new.hidden,
        bots_per_user: new.bots_per_user,
        uploads_per_day: new.uploads_per_day,
        log_cap_mib: new.log_cap_mib,
        visibility: new.visibility,
        show_owners: new.show_owners,
        team_size: new.team_size,
        languages: Some(new.languages),
        source_only: new.source_only,
        ..ContestChanges::default()
    };
    let contest = ContestRow::unguarded(db, &new.slug).await?;
    apply(db, contest, changes).await
}

async fn apply(db: &mut PgConnection, old: ContestRow, changes: ContestChanges) -> Result<()> {
    apply_admission(db, &old, &changes).await?;
    hours::apply(db, &old, &changes).await?;
    let name = text::line("name", Some(changes.name.as_ref().unwrap_or(&old.name)), 200)?
        .ok_or_else(|| Error::invalid("name", cause!("blank", "must not be blank")))?;
    let description = changes.description.as_ref().unwrap_or(&old.description);
    let join_code = changes.join_code.as_ref().unwrap_or(&old.join_code).as_deref();
    let ruleset = changed_ruleset(db, &old.ruleset, changes.settings, changes.game_version).await?;
    let ruleset_id = ruleset.id;
    let house_bots = changes.house_bots.unwrap_or(old.house_bots);
    sqlx::query(
        "UPDATE contests SET name = $2, description = $3, join_code = $4, ruleset_id = $5,
             house_bots = $6, ladder = coalesce($7, ladder), hidden = coalesce($8, hidden),
             ladder_games = coalesce($9, ladder_games),
             bots_per_user = coalesce($10, bots_per_user),
             uploads_per_day = coalesce($11, uploads_per_day),
             log_cap_mib = coalesce($12, log_cap_mib)
         WHERE id = $1",
    )
    .bind(old.id)
    .bind(name)
    .bind(text::paragraphs("description", description, 50_000)?)
    .bind(text::line("join_code", join_code, 100)?)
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

    let is_new_version = ruleset.package != old.ruleset.package;
    let contest = ContestRow { ruleset, ..old.clone() };
    if ruleset_id != old.ruleset.id {
        mending::ruleset_changed(db, &contest, &old.ruleset).await?;
    }
    contest.share_package(db, &contest.ruleset).await?;
    if house_bots != old.house_bots {
        bots::set_house_bots(db, &contest, house_bots).await?;
    } else if house_bots && is_new_version {
        bots::renew_house_bots(db, &contest, &old.ruleset).await?;
    }
    bots::entrants_changed(db, old.id, &old.slug).await?;
    announce(db, old.changed()).await
}

pub(super) async fn changed_ruleset(
    db: &mut PgConnection,
    old: &Ruleset,
    changed: Option<Map<String, Value>>,
    version: Option<u32>,
) -> Result<Ruleset> {
    let (game, mut settings) = match version {
        None if changed.is_none() => return Ok(old.clone()),
        None => (old.game()?, old.settings()?.chosen()),
        Some(_) => {
            let game = packages::find(db, &old.game, version).await?;
            let settings = old.carried_to(&game)?;
            (game, settings)
        }
    };
    settings.extend(changed.unwrap_or_default());
    Ruleset::store(db, &game, settings).await
}

fn number(field: &str, value: Option<u32>, allowed: RangeInclusive<u32>) -> Result<Option<i32>> {
    if value.is_some_and(|value| !allowed.contains(&value)) {
        let (least, most) = allowed.into_inner();
        return Err(Error::outside(field, least.into(), most.into()));
    }
    Ok(value.map(u32::cast_signed))
}
