use serde::Serialize;
use stallmanite_cause::Cause;
use utoipa::ToSchema;

/// What a server depends on, and whether each part is in order.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Health {
    /// The worst of the checks' verdicts.
    pub verdict: CheckVerdict,
    /// One subject may have several.
    pub checks: Vec<Check>,
}

/// One finding about a server.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Check {
    /// `database`, `disk`, `backups`, `certificate`, `proxy`, `compilers`, `confinement` or `workers`.
    pub subject: &'static str,
    pub verdict: CheckVerdict,
    #[schema(value_type = String)]
    pub finding: Cause,
    /// What to do, if anything.
    #[schema(value_type = Option<String>)]
    pub remedy: Option<Cause>,
    /// What a program said of it, or a command to run. It is always in English.
    pub detail: Option<String>,
}

/// How bad a finding is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CheckVerdict {
    Ok,
    /// The server cannot tell.
    Unknown,
    /// The server works, but something is missing or at risk.
    Warning,
    /// Something has stopped working.
    Failure,
}

impl CheckVerdict {
    pub fn name(self) -> &'static str {
        ["ok", "unknown", "warning", "failure"][self as usize]
    }
}

impl From<Vec<Check>> for Health {
    fn from(checks: Vec<Check>) -> Self {
        let verdict = checks.iter().map(|check| check.verdict).max();
        Self { verdict: verdict.unwrap_or(CheckVerdict::Ok), checks }
    }
}
