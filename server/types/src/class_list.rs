use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::Error;

/// The largest class list, in bytes.
pub const MAX_CLASS_LIST_BYTES: usize = 1 << 20;

/// What a column of a class list holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ColumnRole {
    Ignore,
    Login,
    Name,
    FirstName,
    LastName,
    Email,
    StudentId,
    Team,
}

impl ColumnRole {
    /// The name that JSON and [`ImportOptions`] have for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ignore => "ignore",
            Self::Login => "login",
            Self::Name => "name",
            Self::FirstName => "first_name",
            Self::LastName => "last_name",
            Self::Email => "email",
            Self::StudentId => "student_id",
            Self::Team => "team",
        }
    }
}

/// How to read a class list. A role takes a column's title or its number from 1, or a blank for
/// none. Roles that are left out go by the titles.
#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct ImportOptions {
    /// Only shows what would be made.
    pub dry_run: Option<bool>,
    /// Enrols everyone in this contest, those who have an account already too.
    pub contest: Option<String>,
    /// Logins, with commas between: accounts that someone made for themselves, and that you know to
    /// be the students of their rows. Without that, such a row is refused.
    pub confirm: Option<String>,
    /// Whether to move those who are in the contest already to the list's teams. Default: false.
    pub move_teams: Option<bool>,
    /// Whether the table's first row holds titles. Default: if it looks so.
    pub header: Option<bool>,
    /// The column of logins, by its title or its number from 1, like the roles below.
    pub login: Option<String>,
    pub name: Option<String>,
    pub first_name: Option<String>,
    pub last_name: Option<String>,
    pub email: Option<String>,
    #[serde(alias = "student_number")]
    pub student_id: Option<String>,
    pub team: Option<String>,
    /// Where a cell holds several groups, as in Moodle's lists: those that are teams, with commas
    /// between them. `Pair` stands for `Pair 1`, `Pair 2` and so on.
    pub team_groups: Option<String>,
    /// A column to leave out.
    pub ignore: Option<String>,
}

impl ImportOptions {
    /// Every role, with the column that was asked for.
    pub fn roles(&self) -> Vec<(ColumnRole, Option<&str>)> {
        use ColumnRole::*;
        let roles = [
            (Ignore, &self.ignore),
            (Login, &self.login),
            (Name, &self.name),
            (FirstName, &self.first_name),
            (LastName, &self.last_name),
            (Email, &self.email),
            (StudentId, &self.student_id),
            (Team, &self.team),
        ];
        roles.map(|(role, column)| (role, column.as_deref())).into()
    }
}

/// A column of a class list.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Column {
    /// Empty if the list has no header.
    pub title: String,
    pub role: ColumnRole,
    /// Its first cells.
    pub examples: Vec<String>,
    /// If it is the teams' and a cell holds several groups: the choices for `team_groups`.
    pub groups: Vec<String>,
}

/// The account of one row of a class list.
#[derive(Clone, Default, Serialize, ToSchema)]
pub struct ImportedUser {
    pub login: String,
    pub real_name: Option<String>,
    /// `null` in a dry run, for an account that existed, and where passwords are off.
    pub password: Option<String>,
    pub email: Option<String>,
    pub student_id: Option<String>,
    /// In a contest, the team that they are in after the import.
    pub team: Option<String>,
    /// The account was there already, and is only enrolled.
    pub existing: bool,
    /// Someone made the account for themselves, so the row needs `confirm`.
    pub self_made: bool,
}

/// A class list as it was read, and its accounts.
pub struct ClassImport {
    pub header: bool,
    pub columns: Vec<Column>,
    /// If the rows are refused, the columns still show what to change.
    pub accounts: Result<Vec<ImportedUser>, Error>,
}
