//! Reads a class list as spreadsheets and learning platforms save it.

mod groups;
mod layout;
mod sheet;

use std::collections::HashMap;

use stallmanite_cause::{Cause, cause};
use stallmanite_ground::text;
use stallmanite_people::accounts::{LONGEST_REAL_NAME, LONGEST_STUDENT_ID};
use stallmanite_types::{Column, ColumnRole, Error, ImportOptions, Result};

use layout::{Layout, names_someone, reduce};
use sheet::Row;

/// Each costs a password hash, and the caller waits for them all.
const MOST_PUPILS: usize = 1000;
/// Of a cell that is only given back to its platform.
const LONGEST_KEPT: usize = 1000;

/// What gradebooks put among their students, as [`reduce`] leaves it.
const NOT_STUDENTS: &str = "pointspossible pointspossibles points date classaverage \
    moyennedelaclasse studenttest teststudent etudianttest";

#[derive(Debug, PartialEq)]
pub(crate) struct Pupil {
    pub row: usize,
    /// Left out, one is made from the address.
    pub login: Option<String>,
    pub real_name: Option<String>,
    pub email: Option<String>,
    pub student_id: Option<String>,
    pub team: Option<String>,
    /// The login's cell as it was written, which may be an address.
    pub platform_login: Option<String>,
    pub canvas_id: Option<String>,
    pub section: Option<String>,
}

pub(crate) struct ClassList {
    rows: Vec<Row>,
    layout: Layout,
    team_groups: groups::Chosen,
}

fn refuse(problem: Cause) -> Error {
    Error::invalid("file", problem)
}

pub(crate) fn bad_row(row: usize, problem: Cause) -> Error {
    refuse(cause!("row", "row {row}: {problem}; no account was made", row, problem))
}

impl ClassList {
    /// Of a text's readings, takes the one in which the most rows name someone beside other cells.
    pub fn read(file: &[u8], options: &ImportOptions) -> Result<Self> {
        let score = |rows: &Vec<Row>| {
            let wide = || rows.iter().filter(|row| row.cells.len() > 1);
            let whole = Layout::of(rows, &ImportOptions::default()).map_or(0, |layout| {
                let keys = [ColumnRole::Login, ColumnRole::Email];
                wide()
                    .filter(|row| keys.iter().any(|&k| names_someone(layout.cell(row, k))))
                    .count()
            });
            (whole, wide().count())
        };
        let rows = sheet::readings(file)?.into_iter().max_by_key(score).unwrap_or_default();
        let team_groups = groups::Chosen::new(options.team_groups.as_deref());
        Ok(Self { layout: Layout::of(&rows, options)?, rows, team_groups })
    }

    pub fn has_header(&self) -> bool {
        self.layout.header.is_some()
    }

    pub fn ignore(&mut self, role: ColumnRole) {
        self.layout.columns.remove(&role);
    }

    pub fn columns(&self) -> Vec<Column> {
        let header = self.layout.header.map(|header| &self.rows[header]);
        let width = self.students().chain(header).map(|row| row.cells.len()).max();
        let column = |at: usize| Column {
            title: header.map_or("", |row| row.cell(at)).into(),
            role: (self.layout.columns.iter().find(|&(_, &column)| column == at))
                .map_or(ColumnRole::Ignore, |(&role, _)| role),
            examples: self.students().take(3).map(|row| row.cell(at).into()).collect(),
            groups: match self.groups_column() == Some(at) {
                true => groups::kinds(self.students().map(|row| row.cell(at))),
                false => Vec::new(),
            },
        };
        (0..width.unwrap_or(0)).map(column).collect()
    }

    fn groups_column(&self) -> Option<usize> {
        self.layout.columns.get(&ColumnRole::Team).copied().filter(|_| self.layout.lists_groups)
    }

    fn students(&self) -> impl Iterator<Item = &Row> {
        let header = self.layout.header.map(|header| &self.rows[header].cells);
        self.rows[self.layout.first_row..].iter().filter(move |row| {
            let cell = |role| self.layout.cell(row, role);
            let nobody =
                !names_someone(cell(ColumnRole::Login)) && cell(ColumnRole::Email).is_empty();
            // Canvas may split its test student's name over two columns.
            let split = [row.cell(0), row.cell(1)].concat();
            let names = [row.cell(0), &split, cell(ColumnRole::Name)].map(reduce);
            let of_gradebook =
                NOT_STUDENTS.split(' ').any(|label| names.iter().any(|it| it == label))
                    || self.layout.columns.keys().all(|&role| cell(role).is_empty());
            // Lists pasted together repeat their header.
            Some(&row.cells) != header && !(header.is_some() && nobody && of_gradebook)
        })
    }

    pub fn pupils(&self) -> Result<Vec<Pupil>> {
        let columns = &self.layout.columns;
        if !columns.contains_key(&ColumnRole::Login) && !columns.contains_key(&ColumnRole::Email) {
            return Err(refuse(cause!(
                "list-no-login",
                "has no column of logins or e-mail addresses: add one titled `login` or `email`, \
                 or say which column holds them"
            )));
        }
        if let ([first, rest @ ..], 0) = (&self.rows[..], self.layout.first_row)
            && columns.get(&ColumnRole::Login) == Some(&(first.cells.len() - 1))
            && !rest.is_empty()
            && rest.iter().all(|row| row.cells.len() > first.cells.len())
        {
            let problem = cause!(
                "row-unclear",
                "this could be a title or a login: remove it, or give it a real name"
            );
            return Err(bad_row(first.number, problem));
        }
        if let Some(at) = self.groups_column()
            && let Some(stray) = self.team_groups.stray(self.students().map(|row| row.cell(at)))
        {
            let problem =
                cause!("no-such-group", "the list has no group {name}", name = text::quoted(stray));
            return Err(Error::invalid("team_groups", problem));
        }
        let (mut first_seen, mut pupils) = (HashMap::new(), Vec::new());
        for row in self.students().take(MOST_PUPILS + 1) {
            let pupil = self.pupil(row).map_err(|problem| bad_row(row.number, problem))?;
            for key in pupil.login.iter().chain(&pupil.email) {
                if let Some(first) = first_seen.insert(key.clone(), row.number) {
                    return Err(bad_row(row.number, repeated(key, first)));
                }
            }
            pupils.push(pupil);
        }
        match pupils.len() {
            0 => Err(refuse(cause!(
                "list-empty",
                "lists no one: give each a row, with a login and a real name"
            ))),
            1..=MOST_PUPILS => Ok(pupils),
            _ => Err(refuse(cause!(
                "list-long",
                "has more than {most} rows: import it in parts",
                most = MOST_PUPILS
            ))),
        }
    }

    fn pupil(&self, row: &Row) -> Result<Pupil, Cause> {
        let cell = |role| self.layout.cell(row, role);
        let (typed, address) = match (cell(ColumnRole::Login), cell(ColumnRole::Email)) {
            // Some platforms' logins are addresses.
            (login, "") if login.contains('@') => ("", login),
            (login, address) if login.contains('@') => ("", address),
            ("", "") if self.layout.columns.contains_key(&ColumnRole::Login) => {
                return Err(cause!("row-no-login", "the login is missing"));
            }
            ("", "") => return Err(cause!("row-no-email", "the e-mail address is missing")),
            both => both,
        };
        let given = |cell: &&str| !cell.is_empty();
        let login =
            Some(typed).filter(given).map(text::listed_login).transpose().map_err(|problem| {
                cause!(
                    "row-login",
                    "the login {login} {problem}",
                    login = text::quoted(typed),
                    problem
                )
            })?;
        if row.cells.len() > self.layout.width {
            return Err(cause!(
                "row-width",
                "it has {cells} cells, not {width}: quote a name that holds the separator, \
                 or title the columns (`login`, `name`) in a header row",
                cells = row.cells.len(),
                width = self.layout.width
            ));
        }
        let email =
            Some(address).filter(given).map(text::email).transpose().map_err(|problem| {
                cause!("row-email", "{address} {problem}", address = text::quoted(address), problem)
            })?;
        let name = match cell(ColumnRole::Name) {
            "" => format!("{} {}", cell(ColumnRole::FirstName), cell(ColumnRole::LastName)),
            whole => whole.into(),
        };
        let real_name = text::one_line(&name, LONGEST_REAL_NAME)
            .map_err(|problem| cause!("row-name", "the real name {problem}", problem))?;
        let student_id = text::one_line(cell(ColumnRole::StudentId), LONGEST_STUDENT_ID)
            .map_err(|problem| cause!("row-student-id", "the student number {problem}", problem))?;
        let team = match self.groups_column() {
            Some(at) => {
                let title = self.layout.header.map_or("", |header| self.rows[header].cell(at));
                self.team_groups.team(row.cell(at), title)?
            }
            None => cell(ColumnRole::Team),
        };
        let team = text::one_line(team, text::LONGEST_TEAM_NAME)
            .map_err(|problem| cause!("row-team", "the team {problem}", problem))?;
        let kept = |at: Option<usize>| {
            let cell = at.map_or("", |at| row.cell(at)).trim_start_matches('#');
            text::one_line(cell, LONGEST_KEPT).map_err(|problem| {
                cause!("row-cell", "the cell {cell} {problem}", cell = text::quoted(cell), problem)
            })
        };
        Ok(Pupil {
            row: row.number,
            login,
            real_name,
            email,
            student_id,
            team,
            platform_login: kept(self.layout.columns.get(&ColumnRole::Login).copied())?,
            canvas_id: kept(self.layout.canvas_id)?,
            section: kept(self.layout.section)?,
        })
    }
}

pub(crate) fn repeated(key: &str, first: usize) -> Cause {
    if key.contains('@') {
        cause!("row-email-twice", "the address \"{key}\" is also in row {first}", key, first)
    } else {
        cause!("row-twice", "the login \"{login}\" is also in row {first}", login = key, first)
    }
}

#[cfg(test)]
mod tests;
