//! What a check found, as text in the database from which a page can still translate it.

use serde::{Deserialize, Serialize};
use stallmanite_cause::Cause;

use crate::{Diagnostic, Findings, LeftOut, stored_cause};

/// How much of what a compiler or a start-up printed is kept, in characters.
const LONGEST_OUTPUT: usize = 16_000;
const MOST_WARNINGS: usize = 20;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    diagnostics: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    left_out: Vec<(String, String, bool)>,
    output: String,
}

impl Findings {
    /// The same, with each of its messages in other words.
    #[must_use]
    pub fn reworded(mut self, reword: impl Fn(Cause) -> Cause) -> Self {
        let places = self.diagnostics.iter_mut().chain(&mut self.warnings);
        let reasons = self.left_out.iter_mut().map(|file| &mut file.why);
        for message in places.map(|place| &mut place.message).chain(reasons) {
            *message = reword(std::mem::take(message));
        }
        self
    }

    pub fn note_errors(&mut self, errors: Vec<Diagnostic>, output: &str) {
        self.diagnostics = errors.into_iter().map(placed).collect();
        self.output = output.chars().take(LONGEST_OUTPUT).collect();
    }

    pub fn note_warnings(&mut self, warnings: Vec<Diagnostic>) {
        self.warnings.extend(warnings.into_iter().map(placed));
        self.warnings.truncate(MOST_WARNINGS);
    }

    pub fn write(&self) -> String {
        let Self { diagnostics, warnings, left_out, output } =
            self.clone().reworded(|cause| Cause::verbatim(stored_cause::write(&cause)));
        let left_out = left_out.into_iter().map(|it| (it.path, it.why.to_string(), it.named));
        let stored = Stored { diagnostics, warnings, left_out: left_out.collect(), output };
        serde_json::to_string(&stored).expect("strings and numbers make JSON")
    }

    pub fn read(stored: Option<&str>) -> Self {
        let Stored { diagnostics, warnings, left_out, output } =
            stored.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
        let file = |(path, why, named)| LeftOut { path, why: Cause::verbatim(why), named };
        Self { diagnostics, warnings, left_out: left_out.into_iter().map(file).collect(), output }
            .reworded(|text| stored_cause::read(&text.to_string()))
    }
}

/// The REST interface gives every diagnostic a line and a column.
fn placed(found: Diagnostic) -> Diagnostic {
    let column = found.column;
    found.at_column(column)
}

impl From<&stallmanite_kit::LeftOut> for LeftOut {
    fn from(file: &stallmanite_kit::LeftOut) -> Self {
        Self { path: file.path.clone(), why: file.why.clone(), named: file.is_named }
    }
}

#[cfg(test)]
mod tests {
    use stallmanite_cause::cause;

    use super::*;

    #[test]
    fn findings_come_back_with_their_causes_and_those_of_0_2_0_as_they_were() {
        let why = cause!("disqualified", "is disqualified");
        let findings = Findings {
            warnings: vec![Diagnostic::new("a.py", 2, why.clone())],
            left_out: vec![LeftOut { path: "env/".into(), why, named: true }],
            ..Findings::default()
        };
        assert_eq!(Findings::read(Some(&findings.write())), findings);

        let old =
            r#"{"diagnostics":[{"file":"a.c","line":1,"column":9,"message":"no"}],"output":"x"}"#;
        let read = Findings::read(Some(old));
        assert_eq!(read.diagnostics, [Diagnostic::new("a.c", 1, "no").at_column(9)]);
        assert_eq!(read.output, "x");
    }
}
