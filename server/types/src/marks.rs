use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// How far marking has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MarkingStatus {
    NotStarted,
    Running,
    Finished,
    /// All that could be played has been, but a match or a hand-in's check failed. Asking for marking again retries the matches.
    Failed,
}

/// The state of a contest's marking.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Marking {
    pub status: MarkingStatus,
    pub matches_done: i64,
    pub matches_failed: i64,
    pub matches_total: i64,
    /// Unless `null`, it is not finished: so many hand-ins are still being checked.
    pub waiting_for_hand_ins: Option<i64>,
    /// The milestones whose tournament is not named yet, or has not finished.
    pub waiting_for_tournaments: Vec<String>,
}

/// Where a student stands in the marks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MarkStatus {
    Marked,
    /// The marks are blank: marking has not begun, or waits for games or for a hand-in.
    Pending,
    NoEntry,
    Disqualified,
}

impl MarkStatus {
    /// The name that JSON and `marks.csv` have for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Marked => "marked",
            Self::Pending => "pending",
            Self::NoEntry => "no_entry",
            Self::Disqualified => "disqualified",
        }
    }
}

/// One student's row in the marks.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Mark {
    pub login: String,
    pub real_name: Option<String>,
    pub email: Option<String>,
    pub student_id: Option<String>,
    pub team: Option<String>,
    /// Of a team's several bots, the one with the best total.
    pub bot: Option<String>,
    pub version: Option<i32>,
    pub status: MarkStatus,
    /// One for each milestone, in their order, before any penalty; `null` while pending.
    pub marks: Vec<Option<f64>>,
    /// Their sum, less the penalty, plus the adjustment. It is never below 0.
    pub total: Option<f64>,
    /// Whether that version's source is known to be what played; `null` without a bot.
    pub source_built: Option<bool>,
    /// For staff: the bots that Copying finds it to resemble.
    pub resembles: Vec<String>,
    /// Their account has been deleted.
    pub deleted: bool,
    /// When that version was handed in.
    pub handed_in_at: Option<DateTime<Utc>>,
    /// The per cent that late work loses. Marks by rank lose nothing.
    pub late_penalty: f64,
    pub adjustment: f64,
    pub adjustment_comment: Option<String>,
    /// What staff wrote for their team, in Markdown.
    pub feedback: Option<String>,
}

/// What staff add to one student's total. It replaces their earlier adjustment.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Adjustment {
    /// It may be negative. 0 takes the adjustment back.
    pub marks: f64,
    /// The student reads it with their marks.
    pub comment: Option<String>,
}

/// What staff say to a team of its work. It replaces their earlier feedback.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Feedback {
    /// Markdown. A blank removes it.
    pub text: String,
}

/// A request to show students their totals, and to send those to the contest's courses.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MarksRelease {
    /// It must be true if Copying has found anything.
    pub copying_seen: Option<bool>,
    /// Why, for the list of rulings.
    pub reason: Option<String>,
}

/// The class at a glance.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct MarksSummary {
    /// The sum of the milestones' marks.
    pub out_of: f64,
    /// The students whose status is `marked`. The next three fields are about them alone.
    pub marked: u32,
    pub mean: Option<f64>,
    pub median: Option<f64>,
    /// How many have a total in each tenth of `out_of`. The last tenth takes all that is above it.
    pub spread: Vec<u32>,
    /// The logins of those whose team has neither saved a draft nor handed anything in.
    pub not_started: Vec<String>,
    /// The logins of those who are on no class list, and so in no gradebook's file.
    pub not_listed: Vec<String>,
}

/// A learning platform whose gradebook imports a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Gradebook {
    Canvas,
    Moodle,
    Brightspace,
    Blackboard,
}

impl Gradebook {
    pub const ALL: [Self; 4] = [Self::Canvas, Self::Moodle, Self::Brightspace, Self::Blackboard];

    /// The name that a query has for it.
    pub fn name(self) -> &'static str {
        ["canvas", "moodle", "brightspace", "blackboard"][self as usize]
    }
}
