use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Who can see a contest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::Type))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "sqlx", sqlx(type_name = "text", rename_all = "snake_case"))]
pub enum Visibility {
    Public,
    /// To anyone else it does not exist.
    Members,
}

/// A request for a team.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewTeam {
    /// Up to 60 characters.
    pub name: String,
}

/// A new name for a team.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TeamRenaming {
    /// Up to 60 characters.
    pub name: String,
    /// For staff: the team's present name. Default: your own team.
    pub team: Option<String>,
    /// For staff: why, for the list of rulings.
    pub reason: Option<String>,
}

/// Contestants who share their bots, sources, logs and quotas.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct Team {
    pub name: String,
    /// What a mate gives to join it.
    pub code: String,
    pub members: Vec<String>,
}

/// Whose a bot is, beyond its owner.
#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct Authors {
    /// `null` if its owner is in none.
    pub team: Option<String>,
    /// The logins of the team, or of the owner alone. Those that the caller may not know are left out.
    pub members: Vec<String>,
    /// Whether it is the caller's, or their team's.
    pub mine: bool,
}

/// Someone in a contest, as its staff see them.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct Member {
    pub login: String,
    /// Like `email` and `student_id`, it is `null` for someone whom an assistant enrolled, until
    /// they join or hand in themselves. Admins always see all three.
    pub real_name: Option<String>,
    pub email: Option<String>,
    pub student_id: Option<String>,
    pub staff: bool,
    pub team: Option<String>,
    /// The extension that was given in their name.
    pub extension: Option<DateTime<Utc>>,
    /// The deadline that they have, through their team too.
    pub deadline: Option<DateTime<Utc>>,
    /// Their team's bots.
    pub bots: Vec<String>,
    /// One of those bots is disqualified.
    pub disqualified: bool,
    /// Their account has been deleted. They stay in the marks until staff take them out.
    pub deleted: bool,
}

/// Staff's changes to a member. What is left out stays.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MemberChanges {
    /// The team of this name, made if need be; `null` for none.
    #[serde(default, deserialize_with = "crate::nullable")]
    pub team: Option<Option<String>>,
    /// For staff: why, for the list of rulings.
    pub reason: Option<String>,
}

/// A later deadline for one team.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    pub deadline: DateTime<Utc>,
    /// For staff: why, for the list of rulings.
    pub reason: Option<String>,
}

/// Something that staff decided.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct Ruling {
    pub id: i64,
    /// `extension`, `activation`, `upload`, `disqualification`, `requalification`, `withdrawal`,
    /// `reinstatement`, `reveal`, `settings`, `publication`, `withholding`,
    /// `staff`, `enrolment`, `removal`,
    /// `team`, `team_renaming`, `renaming`, `milestone`, `milestone_change`, `milestone_removal`,
    /// `marking`, `adjustment`, `feedback`, `marks_release`, `marks_withdrawal`, `sign_on`, `merge`,
    /// `course`, `course_removal`, `pause`, `resumption`, `cancellation`, `go_on`,
    /// `mend`, `void`, `archive` or `unarchive`.
    pub kind: String,
    /// The login of who decided.
    pub by: String,
    pub at: DateTime<Utc>,
    /// The login, bot, tournament or milestone that it is about, if any.
    pub subject: String,
    /// The new value, such as a time, a version or the settings that changed.
    pub detail: String,
    pub reason: Option<String>,
}

/// A request for an announcement.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewAnnouncement {
    /// Markdown.
    pub text: String,
}

/// Staff's word to everyone in a contest.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[cfg_attr(feature = "sqlx", derive(sqlx::FromRow))]
pub struct Announcement {
    pub id: i64,
    /// Markdown.
    pub text: String,
    pub created_at: DateTime<Utc>,
}

/// A request for a contest with another's settings.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ContestCopy {
    pub slug: String,
    /// Default: the original's.
    pub name: Option<String>,
}

/// How entries resemble each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    SameModule,
    SameSource,
    /// Alike but for names, layout, comments and constants.
    SimilarSource,
}

/// Entries of different teams that someone should look at. It proves nothing by itself.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Resemblance {
    pub kind: Likeness,
    /// All that are the same, or two that are similar. Late work is `late:NAME`, a house bot is
    /// `house:NAME`, and a milestone's
    /// opponent that was withdrawn or replaced is `opponent:NAME`. A bot of a contest
    /// that this one was copied from is `SLUG:NAME`, or `earlier:ID` to those who are not its staff.
    pub bots: Vec<String>,
    /// In the order of `bots`.
    pub owners: Vec<String>,
    /// From 0 to 1: how much of the shorter one's own code is in the other.
    pub share: f64,
    /// Those of `bots` that are disqualified.
    pub disqualified: Vec<String>,
}

/// One of two sources that are read side by side.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct ComparedSource {
    pub bot: String,
    pub owner: String,
    pub version: i32,
    pub uploaded_at: DateTime<Utc>,
    /// If false, the files only came beside a ready module, and may not be what plays.
    pub source_built: bool,
    pub files: Vec<ComparedFile>,
}

/// A file of code, with its lines that matter.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct ComparedFile {
    pub path: String,
    pub text: String,
    /// The lines, from 1, whose code is in the other source too and was not given to everyone.
    pub shared_lines: Vec<u32>,
}
