//! Each student's marks, as staff read and export them.

mod amending;
mod gradebooks;
mod marking;
mod release;
mod sheet;

use std::collections::{BTreeSet, HashMap};

use stallmanite_competitions::milestones::{AFTER_MILESTONES, BEFORE_MILESTONES};
use stallmanite_ground::table::csv_table;
use stallmanite_marking::hundredths;
use stallmanite_people::access::Access;
use stallmanite_people::caller::Caller;
use stallmanite_types::{Mark, MarkStatus, MarksSummary, Result};

use crate::Reports;
pub use release::ReleasedMarks;
use sheet::{Sheet, Student};

/// The most bots that one row names as resembling its own.
const MOST_RESEMBLED: usize = 20;
const BANDS: usize = 10;

impl Reports {
    async fn sheet(&self, caller: &Caller, slug: &str) -> Result<(Access, Sheet)> {
        let mut db = self.db.snapshot().await?;
        let contest = Access::for_staff(&mut db, caller, slug).await?;
        let sheet = Sheet::read(&mut db, &contest, None, true).await?;
        Ok((contest, sheet))
    }

    /// A row for each student, by login, with what Copying has found. For staff.
    pub async fn marks(&self, caller: &Caller, slug: &str) -> Result<Vec<Mark>> {
        let (_, sheet) = self.sheet(caller, slug).await?;
        let found = self.resemblances(caller, slug).await?;
        let mut by_bot = HashMap::<&str, Vec<&String>>::new();
        for alike in &found {
            for bot in &alike.bots {
                let others = alike.bots.iter().filter(|&other| other != bot);
                let name = bot.strip_prefix(crate::copying::LATE).unwrap_or(bot);
                by_bot.entry(name).or_default().extend(others.take(MOST_RESEMBLED));
            }
        }
        let flagged = |(_, mut mark): (_, Mark)| {
            let others = mark.bot.as_deref().and_then(|bot| by_bot.get(bot)).into_iter().flatten();
            let distinct = BTreeSet::from_iter(others.copied());
            mark.resembles = distinct.into_iter().take(MOST_RESEMBLED).cloned().collect();
            mark
        };
        Ok(sheet.rows.into_iter().map(flagged).collect())
    }

    /// How the marks are spread, and who has not started. For staff.
    pub async fn marks_summary(&self, caller: &Caller, slug: &str) -> Result<MarksSummary> {
        let (_, sheet) = self.sheet(caller, slug).await?;
        let marked = sheet.rows.iter().filter(|(_, mark)| mark.status == MarkStatus::Marked);
        let mut totals = Vec::from_iter(marked.filter_map(|(_, mark)| mark.total));
        totals.sort_by(f64::total_cmp);
        let (out_of, count, mut spread) = (sheet.out_of(), totals.len(), vec![0; BANDS]);
        for total in &totals {
            spread[(hundredths(total * BANDS as f64 / out_of) as usize).min(BANDS - 1)] += 1;
        }
        let without = |has: fn(&Student) -> bool| {
            sheet.rows.iter().filter(|(it, _)| !has(it)).map(|(_, it)| it.login.clone()).collect()
        };
        Ok(MarksSummary {
            out_of,
            marked: count as u32,
            mean: (count > 0).then(|| hundredths(totals.iter().sum::<f64>() / count as f64)),
            median: (count > 0)
                .then(|| totals[(count - 1) / 2].midpoint(totals[count / 2]))
                .map(hundredths),
            spread,
            not_started: without(|student| student.started),
            not_listed: without(|student| student.listed),
        })
    }

    /// [`Self::marks`] as a table.
    pub async fn marks_csv(&self, caller: &Caller, slug: &str) -> Result<Vec<u8>> {
        let (_, Sheet { milestones, rows }) = self.sheet(caller, slug).await?;
        let row = |(_, mark): (_, Mark)| {
            let Mark { login, real_name, email, student_id, team, bot, version, status, .. } = mark;
            let (version, status) = (version.map(|it| it.to_string()), Some(status.name().into()));
            let texts = [Some(login), real_name, email, student_id, team, bot, version, status];
            let numbers = mark.marks.into_iter().chain([mark.total]);
            let cells = texts.into_iter().chain(numbers.map(|it| it.map(|it| it.to_string())));
            let cells = cells.chain([mark.handed_in_at.map(|at| at.format("%FT%TZ").to_string())]);
            let amends = [mark.late_penalty, mark.adjustment].map(|it| it.to_string());
            cells.map(Option::unwrap_or_default).chain(amends).collect()
        };
        let names = milestones.iter().map(|milestone| &*milestone.name);
        let header = BEFORE_MILESTONES.into_iter().chain(names).chain(AFTER_MILESTONES);
        csv_table(header, &rows.into_iter().map(row).collect::<Vec<_>>())
    }
}
