//! Moving people between entries, so that no bot, draft or extension is lost on the way.
//!
//! The caller holds [`super::lock_teams`].

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_cause::{Cause, cause};
use stallmanite_ground::locks::Lock;
use stallmanite_ground::{chance, text};
use stallmanite_people::access::Access;
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{Error, Result};

use super::{entry_of, history, hold_entry, start_entry};
use crate::bots::entrants_changed;

/// Takes someone out of their team. The entry stays with the others, and the one who leaves gets a
/// copy of its drafts. The last one to leave keeps the entry, without its name.
///
/// An extension stays with the entry. If it was given in the name of someone whom `staff` move,
/// that person keeps it too; students could otherwise pass one from team to team.
pub(crate) async fn leave(
    db: &mut PgConnection,
    contest_id: i64,
    user_id: i64,
    staff: bool,
) -> Result<()> {
    let Some(team_id) = entry_of(db, contest_id, user_id).await? else { return Ok(()) };
    let heir = sqlx::query_scalar(
        "SELECT min(user_id) FROM authors WHERE entry_id = $1 AND user_id <> $2",
    );
    let heir: Option<i64> = heir.bind(team_id).bind(user_id).fetch_one(&mut *db).await?;
    let Some(heir) = heir else {
        let query = "UPDATE entries SET name = NULL, name_key = NULL, code = NULL WHERE id = $1";
        sqlx::query(query).bind(team_id).execute(db).await?;
        return Ok(());
    };
    let own_id = start_entry(db, contest_id, user_id).await?;
    let query = sqlx::query(
        "WITH sent AS (UPDATE versions SET sender_id = $2 FROM bots b
                       WHERE b.id = bot_id AND entry_id = $1 AND owner_id = $2 AND sender_id IS NULL),
              shown AS (UPDATE bots SET owner_id = $3 WHERE entry_id = $1 AND owner_id = $2),
              waiting AS (UPDATE hand_ins SET owner_id = $3, sender_id = coalesce(sender_id, $2)
                          WHERE entry_id = $1 AND owner_id = $2),
              kept AS (UPDATE entries own SET extension = team.extension, extension_for = $2
                       FROM entries team
                       WHERE own.id = $4 AND team.id = $1 AND team.extension_for = $2 AND $5)
         UPDATE entries SET extension_for = $3 WHERE id = $1 AND extension_for = $2",
    );
    query.bind(team_id).bind(user_id).bind(heir).bind(own_id).bind(staff).execute(&mut *db).await?;
    if staff {
        // Or they could join again at once.
        let query = sqlx::query("UPDATE entries SET code = $2 WHERE id = $1");
        query.bind(team_id).bind(chance::password()?).execute(&mut *db).await?;
    }
    history::copy_for_leaver(db, team_id, own_id, user_id).await
}

/// Puts someone in a team. If they were alone, all that they have becomes the team's. The caller
/// ends with [`require_room`].
pub(super) async fn join(
    db: &mut PgConnection,
    contest: &Access,
    user_id: i64,
    team_id: i64,
) -> Result<()> {
    if entry_of(db, contest.id, user_id).await? == Some(team_id) {
        return Ok(());
    }
    let own_id = set_apart(db, contest, user_id).await?;
    require_mergeable(db, contest, own_id, team_id).await?;
    absorb(db, own_id, team_id).await
}

/// Gives the entry `team_id` all the people and work of the entry `own_id`, which is deleted.
pub(crate) async fn absorb(db: &mut PgConnection, own_id: i64, team_id: i64) -> Result<()> {
    history::merge(db, own_id, team_id).await?;
    // What one of them agreed to publish would now hold the others' work too.
    let query = sqlx::query(
        "WITH people AS (UPDATE authors SET entry_id = $2 WHERE entry_id = $1),
              entered AS (UPDATE bots SET entry_id = $2, published = false WHERE entry_id IN ($1, $2)),
              sent AS (UPDATE hand_ins SET entry_id = $2 WHERE entry_id = $1)
         UPDATE entries team SET extension = own.extension, extension_for = own.extension_for
         FROM entries own
         WHERE team.id = $2 AND own.id = $1 AND own.extension > coalesce(team.extension, '-infinity')",
    );
    query.bind(own_id).bind(team_id).execute(&mut *db).await?;
    let query = sqlx::query(
        "WITH own AS (DELETE FROM entries WHERE id = $1 RETURNING feedback)
         UPDATE entries team SET feedback = concat_ws(E'\\n\\n', team.feedback, own.feedback) FROM own
         WHERE team.id = $2 AND own.feedback IS NOT NULL",
    );
    query.bind(own_id).bind(team_id).execute(db).await?;
    Ok(())
}

/// Makes a team of someone alone, under a name that is free.
pub(super) async fn found(
    db: &mut PgConnection,
    contest: &Access,
    user_id: i64,
    name: &str,
) -> Result<()> {
    let own_id = set_apart(db, contest, user_id).await?;
    let query = sqlx::query("UPDATE entries SET name = $2, name_key = $3, code = $4 WHERE id = $1");
    query
        .bind(own_id)
        .bind(name)
        .bind(text::fold(name))
        .bind(chance::password()?)
        .execute(db)
        .await?;
    Ok(())
}

/// The first step into a team: it enrols a contestant, and gives the entry in which they are alone.
async fn set_apart(db: &mut PgConnection, contest: &Access, user_id: i64) -> Result<i64> {
    contest.enrol(db, user_id).await?;
    leave(db, contest.id, user_id, contest.is_staff()).await?;
    let own_id = hold_entry(db, contest.id, user_id).await?;
    if !sqlx::query_scalar("SELECT competes($1)").bind(own_id).fetch_one(db).await? {
        let cause = cause!("staff-in-team", "staff and admins cannot be in a team");
        return Err(Error::Conflict(cause));
    }
    Ok(own_id)
}

async fn require_mergeable(
    db: &mut PgConnection,
    contest: &ContestRow,
    own_id: i64,
    team_id: i64,
) -> Result<()> {
    let query = sqlx::query_as(
        "SELECT count(DISTINCT name_key) FILTER (WHERE entry_id = $1), count(DISTINCT name_key),
                min(name) FILTER (WHERE disqualified)
         FROM (SELECT entry_id, name, name_key, disqualified FROM bots WHERE NOT withdrawn
               UNION ALL
               SELECT entry_id, name, name_key, false FROM hand_ins
               WHERE status = 'checking' AND bot_id IS NULL) held
         WHERE entry_id IN ($1, $2)",
    );
    let (own, together, disqualified): (i64, i64, Option<String>) =
        query.bind(own_id).bind(team_id).fetch_one(db).await?;
    // It would take the place of the others' bot, and they could not leave.
    if let Some(bot) = disqualified {
        return Err(Error::Disqualified(bot));
    }
    if own > 0 && together > contest.bots_per_user.into() {
        return Err(Error::Conflict(cause!(
            "team-bots",
            "the team would then have more bots than the contest allows ({limit}): withdraw one first",
            limit = contest.bots_per_user
        )));
    }
    Ok(())
}

pub(super) async fn team_named(
    db: &mut PgConnection,
    contest: &ContestRow,
    name: &str,
) -> Result<Option<i64>> {
    let query =
        sqlx::query_scalar("SELECT id FROM entries WHERE contest_id = $1 AND name_key = $2");
    Ok(query.bind(contest.id).bind(text::fold(name)).fetch_optional(db).await?)
}

/// For staff: puts someone in the team of this name, made if need be. The caller ends with
/// [`require_room`].
pub(crate) async fn place(
    db: &mut PgConnection,
    contest: &Access,
    user_id: i64,
    team: &str,
) -> Result<()> {
    match team_named(db, contest, team).await? {
        Some(team_id) => join(db, contest, user_id, team_id).await,
        None => found(db, contest, user_id, team).await,
    }
}

/// The name of a team that has more members than `size`, and the refusal for it.
pub async fn require_room(
    db: &mut PgConnection,
    contest_id: i64,
    size: i32,
) -> Result<Result<(), (String, Cause)>> {
    let query = sqlx::query_scalar(
        "SELECT name FROM entries e JOIN authors ON entry_id = e.id WHERE e.contest_id = $1
         GROUP BY e.id HAVING count(*) > $2 ORDER BY e.id LIMIT 1",
    );
    let full: Option<String> = query.bind(contest_id).bind(size).fetch_optional(db).await?;
    Ok(full.map_or(Ok(()), |team| {
        let name = team.as_str();
        let full =
            cause!("team-full", "the team \"{name}\" is full: the team size is {size}", name, size);
        Err((team, full))
    }))
}

/// For someone who stops being staff, in one contest or in all. Where they uploaded `since` they
/// became so, or made an opponent, those bots stay the staff's and do not become a contestant's. An
/// entry that is as they left it is theirs again.
pub(crate) async fn part_from_staff_work(
    db: &mut PgConnection,
    user_id: i64,
    contest_id: Option<i64>,
    since: Option<DateTime<Utc>>,
) -> Result<()> {
    let query = sqlx::query(
        "WITH parted AS (
             DELETE FROM authors a WHERE user_id = $1 AND coalesce(contest_id = $2, true)
               AND NOT EXISTS (SELECT FROM members WHERE (contest_id, user_id) = (a.contest_id, $1) AND staff)
               AND NOT EXISTS (SELECT FROM authors WHERE entry_id = a.entry_id AND user_id <> $1)
               AND EXISTS (SELECT FROM bots b JOIN versions v ON v.bot_id = b.id WHERE entry_id = a.entry_id
                           AND (coalesce(uploaded_at > $3, true) OR v.id IN (
                                SELECT unnest(opponents) FROM milestones WHERE contest_id = a.contest_id)))
             RETURNING contest_id)
         DELETE FROM members WHERE user_id = $1 AND contest_id IN (TABLE parted)",
    );
    query.bind(user_id).bind(contest_id).bind(since).execute(db).await?;
    Ok(())
}

/// For an account that is being deleted. Wherever it could still hand in, its mates keep the
/// entry; if it has none, its bots are withdrawn, unless the contest's own deadline has passed.
pub(crate) async fn leave_open_contests(db: &mut PgConnection, user_id: i64) -> Result<()> {
    let query = sqlx::query_as(
        "SELECT id, slug FROM authors JOIN contests ON id = contest_id
         WHERE user_id = $1 AND archived_at IS NULL AND coalesce(deadline_of(entry_id) >= now(), true)
         ORDER BY id",
    );
    let contests: Vec<(i64, String)> = query.bind(user_id).fetch_all(&mut *db).await?;
    for (contest_id, slug) in contests {
        Lock::Entries.wait(db, contest_id).await?;
        leave(db, contest_id, user_id, false).await?;
        let query = sqlx::query("UPDATE bots SET withdrawn = true FROM contests c
             WHERE c.id = contest_id AND entry_id = $1 AND NOT disqualified AND coalesce(deadline >= now(), true)");
        query.bind(entry_of(db, contest_id, user_id).await?).execute(&mut *db).await?;
        entrants_changed(db, contest_id, &slug).await?;
    }
    Ok(())
}
