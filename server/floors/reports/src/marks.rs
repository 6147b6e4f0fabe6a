//! Marking, and each student's marks.

use stallmanite_types::MatchKind;
use std::collections::{BTreeSet, HashMap};

use chrono::Utc;
use sqlx::PgConnection;
use stallmanite_cause::cause;
use stallmanite_competitions::milestones::{BEFORE_MILESTONES, TOTAL};
use stallmanite_competitions::milestones::{MilestoneRow, Results, entries};
use stallmanite_entries::bots::{Entrant, entrants_changed};
use stallmanite_entries::sources;
use stallmanite_ground::changes::announce;
use stallmanite_ground::table::csv_table;
use stallmanite_matches::playing::revive;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_people::rulings::rule;
use stallmanite_types::{Error, Mark, MarkStatus, Marking, MarkingStatus, Result};

use crate::Reports;

/// The most bots that one row names as resembling its own.
const MOST_RESEMBLED: usize = 20;

#[derive(sqlx::FromRow)]
struct Student {
    login: String,
    real_name: Option<String>,
    email: Option<String>,
    student_id: Option<String>,
    team: Option<String>,
    entry_id: Option<i64>,
    deleted: bool,
    /// Their team has a hand-in without a verdict that may yet count.
    awaited: bool,
}

/// Every member who is not staff, whether or not their account still exists.
async fn students(db: &mut PgConnection, contest: &Access) -> Result<Vec<Student>> {
    let query = sqlx::query_as(
        "SELECT login, CASE WHEN $2 OR disclosed THEN real_name END AS real_name,
                CASE WHEN $2 OR disclosed THEN email END AS email,
                CASE WHEN $2 OR disclosed THEN student_id END AS student_id,
                deleted_at IS NOT NULL AS deleted, e.name AS team, a.entry_id,
                EXISTS (SELECT FROM hand_ins h
                        WHERE h.entry_id = e.id AND status IN ('checking', 'failed')
                          AND (status = 'checking' OR NOT EXISTS (SELECT FROM versions
                               WHERE bot_id = h.bot_id AND uploaded_at > h.received_at))) AS awaited
         FROM members m JOIN users u ON u.id = user_id
         LEFT JOIN authors a USING (contest_id, user_id) LEFT JOIN entries e ON e.id = a.entry_id
         WHERE m.contest_id = $1 AND NOT staff AND NOT admin ORDER BY login",
    );
    Ok(query.bind(contest.id).bind(contest.caller().is_admin()).fetch_all(db).await?)
}

fn total(marks: &[Option<f64>]) -> Option<f64> {
    let sum = marks.iter().try_fold(0.0, |sum, mark| Some(sum + (*mark)?))?;
    // 0.1 and 0.2 make 0.3.
    Some((sum * 1e6).round() / 1e6)
}

/// `own` has each of the team's bots with its marks.
fn mark(student: Student, own: &[(&Entrant, Vec<Option<f64>>)], milestones: usize) -> Mark {
    let fair = own.iter().filter(|(entry, _)| !entry.disqualified);
    let pending = student.awaited || fair.clone().any(|(_, marks)| marks.contains(&None));
    let worth = |marks| total(marks).unwrap_or_default();
    let best = fair.rev().max_by(|a, b| worth(&a.1).total_cmp(&worth(&b.1)));
    let (status, marks) = match best {
        _ if pending => (MarkStatus::Pending, vec![None; milestones]),
        Some((_, marks)) => (MarkStatus::Marked, marks.to_vec()),
        None if own.is_empty() => (MarkStatus::NoEntry, vec![Some(0.0); milestones]),
        None => (MarkStatus::Disqualified, vec![Some(0.0); milestones]),
    };
    let entry = best.or(own.first()).map(|(entry, _)| entry);
    Mark {
        login: student.login,
        real_name: student.real_name,
        email: student.email,
        student_id: student.student_id,
        team: student.team,
        bot: entry.map(|entry| entry.bot.clone()),
        version: entry.map(|entry| entry.version),
        status,
        source_built: entry.map(|entry| entry.source_built || sources::is_script(&entry.language)),
        resembles: Vec::new(),
        deleted: student.deleted,
        total: total(&marks).filter(|_| !pending),
        marks,
    }
}

impl Reports {
    /// Has the versions that count play the secret seeds, now and whenever another comes to count.
    /// Asked again, it retries the matches that failed. For staff.
    pub async fn start_marking(&self, caller: &Caller, slug: &str) -> Result<Marking> {
        let mut tx = self.db.begin().await?;
        let contest = Access::for_ruling(&mut tx, caller, slug).await?;
        if MilestoneRow::all(&mut tx, &contest).await?.is_empty() {
            let none = cause!("no-milestones", "there is nothing to mark: add a milestone first");
            return Err(Error::Conflict(none));
        }
        let first =
            "UPDATE contests SET marking_since = now() WHERE id = $1 AND marking_since IS NULL";
        if sqlx::query(first).bind(contest.id).execute(&mut *tx).await?.rows_affected() == 1 {
            rule(&mut tx, &contest, "marking", "", "").await?;
        }
        revive(&mut tx, MatchKind::Marking, contest.id, None).await?;
        announce(&mut tx, contest.changed()).await?;
        entrants_changed(&mut tx, contest.id, slug).await?;
        tx.commit().await?;
        self.marking(caller, slug).await
    }

    /// How far marking has come. For staff.
    pub async fn marking(&self, caller: &Caller, slug: &str) -> Result<Marking> {
        let mut db = self.db.connection().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        // Before the entries, which then lack none that were accepted in between.
        let unchecked = self.entries.unchecked(&mut db, &contest, Utc::now()).await?;
        let entries = entries(&mut db, &contest).await?;
        let milestones = MilestoneRow::all(&mut db, &contest).await?;
        let fair = || entries.iter().filter(|entry| entry.competes && !entry.disqualified);
        let seeds = |row: &MilestoneRow| {
            i64::from(row.shown.seeds)
                * fair().filter(|entry| row.is_for(entry, true)).count() as i64
        };
        let matches_total = milestones.iter().map(seeds).sum();
        let (matches_done, matches_failed, wholly_void): (i64, i64, bool) = sqlx::query_as(
            "SELECT coalesce(sum(done), 0)::bigint, coalesce(sum(failed), 0)::bigint, bool_or(void) IS TRUE
             FROM (SELECT count(m.result) AS done, count(*) FILTER (WHERE q.failed) AS failed,
                          bool_and(game_ids = '{}') AS void
                   FROM milestones s JOIN milestone_matches p ON milestone_id = s.id
                   JOIN matches m ON m.id = p.match_id LEFT JOIN queue q ON q.match_id = m.id
                   WHERE s.contest_id = $1 AND p.ruleset_id = $2 AND secret AND original_id = ANY($3)
                   GROUP BY milestone_id, original_id) attempts",
        )
        .bind(contest.id)
        .bind(contest.ruleset.id)
        .bind(fair().map(|entry| entry.original_id).collect::<Vec<_>>())
        .fetch_one(&mut *db)
        .await?;
        let checking =
            unchecked.as_ref().is_some_and(|left| left.failed == 0 || left.failed < left.count);
        let status = if contest.marking_since.is_none() {
            MarkingStatus::NotStarted
        } else if checking || matches_done + matches_failed < matches_total {
            MarkingStatus::Running
        } else if matches_failed > 0 || wholly_void || unchecked.is_some() {
            MarkingStatus::Failed
        } else {
            MarkingStatus::Finished
        };
        let waiting_for_hand_ins = unchecked.map(|left| left.count);
        Ok(Marking { status, matches_done, matches_failed, matches_total, waiting_for_hand_ins })
    }

    /// A row for each student, by login, with what Copying has found. For staff.
    pub async fn marks(&self, caller: &Caller, slug: &str) -> Result<Vec<Mark>> {
        let (mut marks, _) = self.earned(caller, slug).await?;
        let found = self.resemblances(caller, slug).await?;
        let mut by_bot = HashMap::<&String, Vec<&String>>::new();
        for alike in &found {
            for bot in &alike.bots {
                let others = alike.bots.iter().filter(|&other| other != bot);
                by_bot.entry(bot).or_default().extend(others.take(MOST_RESEMBLED));
            }
        }
        for mark in &mut marks {
            let others = mark.bot.as_ref().and_then(|bot| by_bot.get(bot)).into_iter().flatten();
            let distinct = BTreeSet::from_iter(others.copied());
            mark.resembles = distinct.into_iter().take(MOST_RESEMBLED).cloned().collect();
        }
        Ok(marks)
    }

    /// Also gives the milestones' names.
    async fn earned(&self, caller: &Caller, slug: &str) -> Result<(Vec<Mark>, Vec<String>)> {
        let mut db = self.db.snapshot().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let milestones = MilestoneRow::all(&mut db, &contest).await?;
        let entries = entries(&mut db, &contest).await?;
        let results = Results::read(&mut db, &contest, &entries, true).await?;
        let mut earned = HashMap::<_, Vec<_>>::new();
        for entry in entries.iter().filter(|entry| entry.competes) {
            let marks = milestones
                .iter()
                .map(|row| results.at(row, entry).map_or(Some(0.0), |it| it.marks));
            earned.entry(Some(entry.entry_id)).or_default().push((entry, marks.collect()));
        }
        let row = |student: Student| {
            let own = earned.get(&student.entry_id).map_or(&[][..], Vec::as_slice);
            mark(student, own, milestones.len())
        };
        let rows = students(&mut db, &contest).await?.into_iter().map(row).collect();
        Ok((rows, milestones.into_iter().map(|row| row.shown.name).collect()))
    }

    /// [`Self::marks`] as a gradebook imports it.
    pub async fn marks_csv(&self, caller: &Caller, slug: &str) -> Result<Vec<u8>> {
        let (marks, milestones) = self.earned(caller, slug).await?;
        let row = |mark: Mark| {
            let Mark { login, real_name, email, student_id, team, bot, version, status, .. } = mark;
            let (version, status) = (version.map(|it| it.to_string()), Some(status.name().into()));
            let numbers = mark.marks.into_iter().chain([mark.total]);
            let texts = [Some(login), real_name, email, student_id, team, bot, version, status];
            let cells = texts.into_iter().chain(numbers.map(|it| it.map(|it| it.to_string())));
            cells.map(Option::unwrap_or_default).collect()
        };
        let header = BEFORE_MILESTONES.into_iter().chain(milestones.iter().map(String::as_str));
        csv_table(header.chain([TOTAL]), &marks.into_iter().map(row).collect::<Vec<_>>())
    }
}
