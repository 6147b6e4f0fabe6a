//! The totals as files that learning platforms import.

use stallmanite_cause::cause;
use stallmanite_ground::table::{csv_table, quoted_csv_table};
use stallmanite_people::caller::Caller;
use stallmanite_people::contests::ContestRow;
use stallmanite_types::{Error, Gradebook, Mark, Result};

use super::sheet::Student;
use crate::Reports;

type Row = (Student, Mark);
/// A title, and a cell for each student.
type Column = (String, Vec<Option<String>>);

/// The contest's name, without what an importer would misread: Brightspace refuses most punctuation,
/// and Canvas takes `(12)` for an assignment's id and skips what is named like its own totals.
fn title(contest: &ContestRow) -> String {
    let words = contest.name.split(|c: char| !c.is_alphanumeric() && !"-_.'’".contains(c));
    let title = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    let lower = title.to_lowercase();
    let is_total = ["current", "final", "override"].iter().any(|first| {
        ["score", "points", "grade", "status"]
            .iter()
            .any(|it| lower.contains(&format!("{first} {it}")))
    });
    if is_total || !title.starts_with(char::is_alphanumeric) { contest.slug.clone() } else { title }
}

/// The name by which the platform knows a student. Lists that were imported by an earlier release
/// left only the login.
fn username((student, mark): &Row) -> Option<String> {
    let login = || mark.login.split('~').next().map(str::to_owned);
    student.platform_login.clone().or_else(login)
}

/// Of the columns that tell who a row is, those that leave no row blank. An importer that meets one
/// may refuse the whole file.
fn whole(columns: impl IntoIterator<Item = Column>) -> Vec<Column> {
    columns.into_iter().filter(|(_, cells)| !cells.contains(&None)).collect()
}

fn columns(gradebook: Gradebook, title: &str, rows: &[Row]) -> Vec<Column> {
    let column = |title: &str, cell: &dyn Fn(&Row) -> Option<String>| -> Column {
        (title.into(), rows.iter().map(cell).collect())
    };
    let total = |title: &str| column(title, &|(_, mark)| mark.total.map(|it| it.to_string()));
    let (email, number) = (|(_, it): &Row| it.email.clone(), |(_, it): &Row| it.student_id.clone());
    let known = |(student, _): &Row| student.platform_login.clone();
    match gradebook {
        Gradebook::Canvas => vec![
            column("Student", &|(_, mark)| mark.real_name.clone().or(Some(mark.login.clone()))),
            column("ID", &|(student, _)| student.canvas_id.clone()),
            column("SIS User ID", &number),
            column("SIS Login ID", &|row| known(row).or(email(row)).or(username(row))),
            column("Section", &|(student, _)| student.section.clone()),
            total(title),
        ],
        Gradebook::Moodle => {
            let mut keys = whole([
                column("Email address", &email),
                column("ID number", &number),
                column("Username", &known),
            ]);
            if keys.is_empty() {
                keys.push(column("Username", &username));
            }
            keys.into_iter().chain([total(title)]).collect()
        }
        Gradebook::Brightspace => {
            let marked = |cell: Option<String>| cell.map(|it| format!("#{it}"));
            let mut keys = whole([
                column("OrgDefinedId", &|row| marked(number(row))),
                column("Username", &|row| marked(known(row))),
            ]);
            if keys.is_empty() {
                keys.push(column("Username", &|row| marked(username(row))));
            }
            let end = column("End-of-Line Indicator", &|_| Some("#".into()));
            keys.into_iter().chain([total(&format!("{title} Points Grade")), end]).collect()
        }
        Gradebook::Blackboard => vec![column("Username", &username), total(title)],
    }
}

impl Reports {
    /// The total of each student who is on a class list, as a platform imports it. For staff.
    pub async fn gradebook_csv(
        &self,
        caller: &Caller,
        slug: &str,
        gradebook: Gradebook,
    ) -> Result<Vec<u8>> {
        let (contest, mut sheet) = self.sheet(caller, slug).await?;
        sheet.rows.retain(|(student, _)| student.listed);
        if sheet.rows.is_empty() {
            return Err(Error::Conflict(cause!(
                "none-listed",
                "no student is on a class list, so the platform would know none of them: import its list first"
            )));
        }
        let columns = columns(gradebook, &title(&contest), &sheet.rows);
        let row = |at: usize| {
            columns.iter().map(|(_, cells)| cells[at].clone().unwrap_or_default()).collect()
        };
        let mut rows: Vec<Vec<String>> = (0..sheet.rows.len()).map(row).collect();
        if gradebook == Gradebook::Canvas {
            let points = ["    Points Possible", "", "", "", "", &sheet.out_of().to_string()];
            rows.insert(0, points.map(str::to_owned).into());
        }
        let header = columns.iter().map(|(title, _)| title.as_str());
        match gradebook {
            Gradebook::Blackboard => quoted_csv_table(header, &rows),
            _ => csv_table(header, &rows),
        }
    }
}
