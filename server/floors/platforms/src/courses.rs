//! The courses that have a contest, as its staff see and manage them.

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_ground::chance;
use stallmanite_ground::changes::announce;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::ContestRow;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Course, CourseKey, Error, RefusedMark, Result, stored_cause};

use crate::entering::Launch;
use crate::message::{Grades, LINE_ITEM_SCOPE, Role, SCORE_SCOPE};
use crate::{Platforms, enrolment, http};

/// Gives the slug of the key's contest. Any teacher at a platform can launch this server, so without
/// a key any of them could become the staff of any contest.
pub(crate) async fn spend_key(db: &mut PgConnection, typed: &str) -> Result<String> {
    let query = sqlx::query_scalar(
        "DELETE FROM course_keys USING contests c WHERE c.id = contest_id AND key = $1 RETURNING slug",
    );
    let slug =
        query.bind(typed.trim().replace('\0', " ").to_ascii_lowercase()).fetch_optional(db).await?;
    slug.ok_or(Error::invalid(
        "key",
        cause!("course-key", "no contest has this key, or it has been used"),
    ))
}

/// Gives the id of the launch's course in this contest. The launch's link leads there from now on.
pub(crate) async fn add(
    db: &mut PgConnection,
    contest: &ContestRow,
    launch: &Launch,
) -> Result<i64> {
    let Launch { platform, message, .. } = launch;
    let link =
        message.link.as_ref().filter(|_| message.deep_linking.is_none()).map(|link| &link.id);
    let query = sqlx::query_as(
        "WITH others AS (UPDATE courses SET links = array_remove(links, $6)
                         WHERE (platform_id, deployment, context) = ($2, $3, $4) AND contest_id <> $1)
         INSERT INTO courses AS k (contest_id, platform_id, deployment, context, title, links)
         VALUES ($1, $2, $3, $4, $5, array_remove(ARRAY[$6::text], NULL))
         ON CONFLICT (platform_id, deployment, context, contest_id) DO UPDATE SET links = k.links || excluded.links
         RETURNING id, xmax = 0",
    );
    let query = query.bind(contest.id).bind(platform.shown.id).bind(&message.deployment);
    let query = query.bind(message.context_id()).bind(message.course_title()).bind(link);
    let (id, is_new) = query.fetch_one(&mut *db).await?;
    if is_new {
        let by = enrolment::platform_caller(&platform.shown.name);
        let contest = Access::to(db, &by, &contest.slug).await?;
        rule(db, &contest, "course", &message.course_title(), &platform.shown.name).await?;
    }
    Ok(id)
}

/// Keeps the addresses of the services that a launch offers. Where several links lead to one contest,
/// the marks go to the column of the one that a teacher opened last.
pub(crate) async fn note_services(
    db: &mut PgConnection,
    course_id: i64,
    launch: &Launch,
) -> Result<()> {
    let Launch { platform, message, role, .. } = launch;
    let address = |named: Option<&String>| {
        let named = named.filter(|named| !named.is_empty());
        let url = named
            .map(|named| http::address_from(&platform.shown.token_url, named).map(String::from));
        url.transpose().map_err(Error::LaunchRefused)
    };
    let none = Grades::default();
    let grades = message.grades.as_ref().unwrap_or(&none);
    let scopes = [LINE_ITEM_SCOPE, SCORE_SCOPE]
        .into_iter()
        .filter(|it| grades.scope.iter().any(|own| own == it));
    let query = sqlx::query(
        "WITH new AS (
             SELECT coalesce($3, roster_url) AS roster_url, coalesce($5, line_items) AS line_items,
                    CASE WHEN $7 THEN coalesce($4, line_item) ELSE coalesce(line_item, $4) END AS line_item,
                    CASE WHEN $4 IS NULL THEN ARRAY(SELECT DISTINCT unnest(scopes || $6::text[]) ORDER BY 1)
                         ELSE $6 END AS scopes
             FROM courses WHERE id = $1)
         UPDATE courses k SET (title, roster_url, line_items, line_item, scopes, wants_roster)
             = ($2, new.roster_url, new.line_items, new.line_item, new.scopes, true)
         FROM new WHERE id = $1 AND (title, k.roster_url, k.line_items, k.line_item, k.scopes)
             IS DISTINCT FROM ($2, new.roster_url, new.line_items, new.line_item, new.scopes)",
    )
    .bind(course_id)
    .bind(message.course_title())
    .bind(address(message.roster.as_ref().map(|roster| &roster.context_memberships_url))?)
    .bind(address(grades.lineitem.as_ref())?)
    .bind(address(grades.lineitems.as_ref())?)
    .bind(Vec::from_iter(scopes))
    .bind(*role == Role::Staff);
    query.execute(db).await?;
    Ok(())
}

#[derive(sqlx::FromRow)]
struct Listed {
    id: i64,
    platform: String,
    title: String,
    students: i64,
    without_account: i64,
    gives_roster: bool,
    roster_read_at: Option<DateTime<Utc>>,
    takes_marks: bool,
    marks_sent: i64,
    marks_waiting: i64,
    error: Option<String>,
    due_at: Option<DateTime<Utc>>,
    refused_logins: Vec<String>,
    refusals: Vec<String>,
}

impl From<Listed> for Course {
    fn from(row: Listed) -> Self {
        let refusal =
            |(login, error): (_, String)| RefusedMark { login, error: stored_cause::read(&error) };
        Self {
            id: row.id,
            platform: row.platform,
            title: row.title,
            students: row.students,
            without_account: row.without_account,
            gives_roster: row.gives_roster,
            roster_read_at: row.roster_read_at,
            takes_marks: row.takes_marks,
            marks_sent: row.marks_sent,
            marks_waiting: row.marks_waiting,
            next_try_at: row.due_at.filter(|_| row.error.is_some()),
            error: row.error.as_deref().map(stored_cause::read),
            refused: row.refused_logins.into_iter().zip(row.refusals).map(refusal).collect(),
        }
    }
}

impl Platforms {
    /// A contest's courses, oldest first. For staff.
    pub async fn courses(&self, caller: &Caller, slug: &str) -> Result<Vec<Course>> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let query = sqlx::query_as(
            "SELECT k.id, p.name AS platform, title, roster_url IS NOT NULL AS gives_roster, roster_read_at,
                    $2 = ANY(scopes) AND (line_item IS NOT NULL OR line_items IS NOT NULL AND $3 = ANY(scopes))
                        AS takes_marks, k.error, due_at,
                    count(subject_of) AS students, count(subject_of) - count(login) AS without_account,
                    count(*) FILTER (WHERE owed = sent) AS marks_sent,
                    count(owed) FILTER (WHERE owed IS DISTINCT FROM sent) AS marks_waiting,
                    coalesce(array_agg(login ORDER BY login) FILTER (WHERE refusal IS NOT NULL), '{}') AS refused_logins,
                    coalesce(array_agg(refusal ORDER BY login) FILTER (WHERE refusal IS NOT NULL), '{}') AS refusals
             FROM courses k JOIN platforms p ON p.id = platform_id LEFT JOIN LATERAL (
                 SELECT m.subject AS subject_of, login, owed, sent,
                        CASE WHEN login IS NOT NULL THEN m.error END AS refusal
                 FROM course_members m LEFT JOIN identities i ON (i.issuer, i.subject) = (p.realm, m.subject)
                 LEFT JOIN users u ON u.id = user_id WHERE course_id = k.id AND role = 'student') students ON true
             WHERE contest_id = $1 GROUP BY k.id, p.id ORDER BY k.id",
        );
        let query = query.bind(contest.id).bind(SCORE_SCOPE).bind(LINE_ITEM_SCOPE);
        let rows: Vec<Listed> = query.fetch_all(&mut *db).await?;
        Ok(rows.into_iter().map(Course::from).collect())
    }

    /// The key with which a teacher adds this contest to one more course. For staff.
    pub async fn course_key(&self, caller: &Caller, slug: &str) -> Result<CourseKey> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_ruling(&mut db, caller, slug).await?;
        let query = sqlx::query_scalar(
            "INSERT INTO course_keys AS k VALUES ($1, $2) ON CONFLICT (contest_id) DO UPDATE SET key = k.key RETURNING key",
        );
        let key = format!("{}-{}", chance::password()?, chance::password()?);
        Ok(CourseKey { key: query.bind(contest.id).bind(key).fetch_one(&mut *db).await? })
    }

    /// Has a course's roster read at once, and all its marks sent again. For staff.
    pub async fn sync_course(&self, caller: &Caller, slug: &str, id: i64) -> Result<()> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let query = sqlx::query(
            "WITH asked AS (UPDATE courses SET wants_roster = true, failures = 0
                            WHERE (id, contest_id) = ($1, $2) RETURNING id),
                  unsent AS (UPDATE course_members SET sent = NULL WHERE course_id IN (TABLE asked))
             TABLE asked",
        );
        query
            .bind(id)
            .bind(contest.id)
            .fetch_optional(&mut *db)
            .await?
            .ok_or(Error::NotFound("course"))?;
        announce(&mut db, contest.changed()).await
    }

    /// Takes a contest out of a course. Its people keep their places. For staff.
    pub async fn remove_course(&self, caller: &Caller, slug: &str, id: i64) -> Result<()> {
        let mut tx = self.db.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        let query = sqlx::query_scalar(
            "DELETE FROM courses WHERE (id, contest_id) = ($1, $2) RETURNING title",
        );
        let title: Option<String> =
            query.bind(id).bind(contest.id).fetch_optional(&mut *tx).await?;
        rule(&mut tx, &contest, "course_removal", &title.ok_or(Error::NotFound("course"))?, "")
            .await?;
        announce(&mut tx, contest.changed()).await?;
        Ok(tx.commit().await?)
    }
}
