//! Giving a course's people their places in its contest, and nowhere else.

use sqlx::PgConnection;
use stallmanite_ground::changes::announce;
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{Error, Result};

use crate::Platforms;
use crate::message::Role;

/// Who makes the rulings that follow from a platform's word.
pub(crate) fn platform_caller(name: &str) -> Caller {
    Caller::operator().because(Some(format!("LTI: {name}")))
}

/// Notes the role with which someone has come. Where there is a roster, only that can make a student
/// of a teacher: Moodle lets a teacher look at a course as a student.
pub(crate) async fn note_visit(
    db: &mut PgConnection,
    course_id: i64,
    subject: &str,
    role: Role,
) -> Result<()> {
    let query = sqlx::query(
        "WITH news AS (UPDATE courses SET wants_roster = true WHERE id = $1 AND NOT EXISTS (
                           SELECT FROM course_members WHERE (course_id, subject, role, given) = ($1, $2, $3, $3)))
         INSERT INTO course_members AS m (course_id, subject, role) VALUES ($1, $2, $3)
         ON CONFLICT (course_id, subject) DO UPDATE SET given = NULL, role = CASE
             WHEN m.role = 'staff' AND (SELECT roster_read_at FROM courses WHERE id = $1) IS NOT NULL THEN m.role
             ELSE $3 END",
    );
    query.bind(course_id).bind(subject).bind(role).execute(db).await?;
    Ok(())
}

/// Someone whose role has not been given to their account.
#[derive(sqlx::FromRow)]
struct Change {
    subject: String,
    role: Option<Role>,
    appointed: bool,
    user_id: i64,
    login: String,
    is_staff: bool,
    platform: String,
}

impl Platforms {
    /// For one `subject`, or for all. A student who leaves the course keeps their place and their
    /// work. A teacher who leaves it loses the rights that it gave them.
    pub(crate) async fn give_roles(
        &self,
        course_id: i64,
        contest: &ContestRow,
        subject: Option<&str>,
    ) -> Result<()> {
        if contest.archived_at.is_some() {
            return Ok(());
        }
        let query = sqlx::query_as(
            "SELECT m.subject, role, appointed, i.user_id, login, p.name AS platform,
                    admin OR EXISTS (SELECT FROM members WHERE (contest_id, user_id) = (k.contest_id, u.id) AND staff)
                        AS is_staff
             FROM course_members m JOIN courses k ON k.id = course_id JOIN platforms p ON p.id = platform_id
             JOIN identities i ON (i.issuer, i.subject) = (realm, m.subject) JOIN users u ON u.id = i.user_id
             WHERE course_id = $1 AND coalesce(m.subject = $2, true) AND role IS DISTINCT FROM given",
        );
        let query = query.bind(course_id).bind(subject);
        let changes: Vec<Change> = query.fetch_all(&mut *self.db.connection().await?).await?;
        for change in &changes {
            let (by, is_teacher) =
                (platform_caller(&change.platform), change.role == Some(Role::Staff));
            if is_teacher && !change.is_staff {
                self.entries.appoint(&by, &contest.slug, &change.login).await?;
            } else if !is_teacher && change.appointed {
                match self.entries.dismiss(&by, &contest.slug, &change.login).await {
                    Err(Error::NotFound(_)) => {}
                    dismissed => dismissed?,
                }
            }
            let mut db = self.db.connection().await?;
            if change.role == Some(Role::Student) {
                contest.add_member(&mut db, change.user_id, true, true).await?;
            }
            // They may teach another of the contest's courses, which then appoints them again.
            let query = sqlx::query(
                "WITH elsewhere AS (UPDATE course_members m SET given = NULL FROM courses k
                                    WHERE $5 AND k.id = course_id AND contest_id = $6 AND k.id <> $1 AND subject = $2)
                 UPDATE course_members SET given = $3, appointed = $4 WHERE (course_id, subject) = ($1, $2)",
            );
            let query = query.bind(course_id).bind(&change.subject).bind(change.role);
            let query = query.bind(is_teacher && (change.appointed || !change.is_staff));
            query.bind(!is_teacher && change.appointed).bind(contest.id).execute(&mut *db).await?;
        }
        if !changes.is_empty() {
            announce(&mut *self.db.connection().await?, contest.changed()).await?;
        }
        Ok(())
    }
}
