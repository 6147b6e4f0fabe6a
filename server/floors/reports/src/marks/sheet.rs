//! The class's marks, worked out from its games and the staff's rulings.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use stallmanite_competitions::milestones::{MilestoneRow, Results, entries};
use stallmanite_entries::bots::Entrant;
use stallmanite_entries::sources;
use stallmanite_marking::{Attempt, Total, late_penalty, out_of, total};
use stallmanite_people::access::Access;
use stallmanite_types::{Mark, Milestone, Result};

/// A member who is not staff, whether or not their account still exists.
#[derive(sqlx::FromRow)]
pub(super) struct Student {
    pub user_id: i64,
    login: String,
    real_name: Option<String>,
    email: Option<String>,
    student_id: Option<String>,
    team: Option<String>,
    entry_id: Option<i64>,
    deleted: bool,
    /// Their team has a hand-in without a verdict that may yet count.
    awaited: bool,
    adjustment: f64,
    adjustment_comment: Option<String>,
    feedback: Option<String>,
    pub deadline: Option<DateTime<Utc>>,
    pub started: bool,
    /// They came from a class list, and the caller may read what it said of them.
    pub listed: bool,
    pub platform_login: Option<String>,
    pub canvas_id: Option<String>,
    pub section: Option<String>,
}

async fn students(
    db: &mut PgConnection,
    contest: &Access,
    login: Option<&str>,
) -> Result<Vec<Student>> {
    let query = sqlx::query_as(
        "SELECT user_id, login, CASE WHEN shown THEN real_name END AS real_name,
                CASE WHEN shown THEN email END AS email,
                CASE WHEN shown THEN student_id END AS student_id,
                shown AND is_listed(u) AS listed, platform_login, canvas_id, section,
                deleted_at IS NOT NULL AS deleted, e.name AS team, a.entry_id,
                adjustment, adjustment_comment, feedback, coalesce(deadline_of(e.id), $4) AS deadline,
                EXISTS (SELECT FROM drafts WHERE entry_id = e.id)
                    OR EXISTS (SELECT FROM hand_ins WHERE entry_id = e.id)
                    OR EXISTS (SELECT FROM bots WHERE entry_id = e.id) AS started,
                EXISTS (SELECT FROM hand_ins h
                        WHERE h.entry_id = e.id AND status IN ('checking', 'failed')
                          AND (status = 'checking' OR NOT EXISTS (SELECT FROM versions
                               WHERE bot_id = h.bot_id AND uploaded_at > h.received_at))) AS awaited
         FROM members m JOIN users u ON u.id = user_id
         LEFT JOIN authors a USING (contest_id, user_id) LEFT JOIN entries e ON e.id = a.entry_id,
         LATERAL (SELECT $2 OR disclosed OR user_id = $5 AS shown) privacy
         WHERE m.contest_id = $1 AND NOT staff AND NOT admin AND coalesce(login = $3, true)
         ORDER BY login",
    );
    let (caller, query) = (contest.caller(), query.bind(contest.id));
    let query = query.bind(caller.is_admin()).bind(login).bind(contest.deadline);
    Ok(query.bind(caller.user()?.id).fetch_all(db).await?)
}

/// `own` has each of the team's versions that are marked, and `attempts` their marks.
fn mark(
    student: &Student,
    own: &[&Entrant],
    attempts: &[Attempt],
    milestones: &[Milestone],
) -> Mark {
    let Total { status, marks, total, attempt } =
        total(attempts, milestones, student.adjustment, student.awaited);
    let entrant = attempt.map(|at| own[at]);
    Mark {
        login: student.login.clone(),
        real_name: student.real_name.clone(),
        email: student.email.clone(),
        student_id: student.student_id.clone(),
        team: student.team.clone(),
        bot: entrant.map(|it| it.bot.clone()),
        version: entrant.map(|it| it.version),
        status,
        marks,
        total,
        source_built: entrant.map(|it| it.source_built || sources::is_script(&it.language)),
        resembles: Vec::new(),
        deleted: student.deleted,
        handed_in_at: entrant.map(|it| it.handed_in_at),
        late_penalty: attempt.map_or(0.0, |at| attempts[at].penalty),
        adjustment: student.adjustment,
        adjustment_comment: student.adjustment_comment.clone(),
        feedback: student.feedback.clone(),
    }
}

pub(super) struct Sheet {
    pub milestones: Vec<Milestone>,
    /// By login.
    pub rows: Vec<(Student, Mark)>,
}

impl Sheet {
    /// For the whole class, or for one `login`. Marks wait for a hidden tournament, unless the reader
    /// `sees_hidden` rounds.
    pub async fn read(
        db: &mut PgConnection,
        contest: &Access,
        login: Option<&str>,
        sees_hidden: bool,
    ) -> Result<Self> {
        let students = students(db, contest, login).await?;
        let milestones = MilestoneRow::all(db, contest).await?;
        let mut entrants = entries(db, contest).await?;
        let is_asked = |id| login.is_none() || students.iter().any(|it| it.entry_id == Some(id));
        entrants.retain(|it| it.competes && is_asked(it.entry_id));
        let results = Results::marked(db, contest, &milestones, &entrants, sees_hidden).await?;
        let mut attempts = HashMap::<_, (Vec<_>, Vec<_>)>::new();
        for entrant in &entrants {
            let at = |row| results.at(row, entrant).map_or(Some(0.0), |it| it.marks);
            let (marks, penalty) = (
                milestones.iter().map(at).collect(),
                late_penalty(contest.late_penalty, entrant.days_late),
            );
            let own = attempts.entry(Some(entrant.entry_id)).or_default();
            own.0.push(entrant);
            own.1.push(Attempt { marks, penalty, disqualified: entrant.disqualified });
        }
        let milestones = Vec::from_iter(milestones.into_iter().map(|row| row.shown));
        let none = Default::default();
        let row = |student: Student| {
            let (own, attempts) = attempts.get(&student.entry_id).unwrap_or(&none);
            let mark = mark(&student, own, attempts, &milestones);
            (student, mark)
        };
        Ok(Self { rows: students.into_iter().map(row).collect(), milestones })
    }

    pub fn out_of(&self) -> f64 {
        out_of(&self.milestones)
    }
}
