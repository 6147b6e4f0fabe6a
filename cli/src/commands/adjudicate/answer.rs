//! A case's line of output. It is written by hand because nearly all of it is known to need no
//! escaping, and a serialiser would take longer than the adjudicator does.

use std::fmt::Write;

use serde_json::Value;
use stallmanite_rules::diplomacy::{Position, Power, Report, TextError, Unit, UnitKind, Verdict};

const POWERS: [&str; 7] = ["AUSTRIA", "ENGLAND", "FRANCE", "GERMANY", "ITALY", "RUSSIA", "TURKEY"];

/// A text that is no order.
pub struct Unreadable<'a> {
    pub power: Power,
    /// How many orders were read before it.
    pub before: usize,
    pub text: &'a str,
    pub error: TextError,
}

/// Each item is written with a comma after it, which closing its list takes back.
#[derive(Default)]
pub struct Answer(String);

impl Answer {
    pub fn start(&mut self, id: &Value) {
        self.0.clear();
        self.push("{\"id\":");
        self.untrusted(id);
        self.push(",\"steps\":[");
    }

    pub fn step(&mut self, after: &Position, reports: &[Report], unreadable: &[Unreadable]) {
        let _ = write!(self.0, "{{\"phase\":\"{}\",", after.phase());
        self.by_power("\"units\":{", |out, power| out.units(after.units_of(power)));
        self.by_power("\"dislodged\":{", |out, power| {
            out.units(after.dislodged().filter(|unit| unit.power == power));
        });
        self.by_power("\"centers\":{", |out, power| {
            after.centres(power).iter().for_each(|centre| out.word("\"", centre.code()));
        });
        self.by_power("\"results\":{", |out, power| {
            let mut unreadable = unreadable.iter().filter(|text| text.power == power).peekable();
            for (at, report) in
                reports.iter().enumerate().filter(|(_, report)| report.order.power() == power)
            {
                while let Some(text) = unreadable.next_if(|text| text.before <= at) {
                    out.unreadable(text);
                }
                out.report(report);
            }
            unreadable.for_each(|text| out.unreadable(text));
        });
        self.close("},");
    }

    pub fn finish(&mut self) -> &str {
        self.close("]}");
        &self.0
    }

    /// Powers with nothing to list are left out.
    fn by_power(&mut self, opening: &str, mut list: impl FnMut(&mut Answer, Power)) {
        self.push(opening);
        for power in Power::ALL {
            let start = self.0.len();
            self.push("\"");
            self.push(POWERS[power as usize]);
            self.push("\":[");
            list(self, power);
            if self.0.ends_with('[') { self.0.truncate(start) } else { self.close("],") }
        }
        self.close("},");
    }

    /// Armies first, which sorts them as text.
    fn units(&mut self, units: impl Iterator<Item = Unit> + Clone) {
        for (kind, opening) in [(UnitKind::Army, "\"A "), (UnitKind::Fleet, "\"F ")] {
            for unit in units.clone().filter(|unit| unit.kind == kind) {
                self.word(opening, unit.location.code());
            }
        }
    }

    fn report(&mut self, report: &Report) {
        self.push("{\"order\":\"");
        let _ = write!(self.0, "{}", report.order);
        self.word("\",\"result\":\"", report.verdict.name());
        if report.verdict != Verdict::Succeeded {
            self.word("\"reason\":\"", report.verdict.reason());
        }
        if report.dislodged {
            self.push("\"dislodged\":true,");
        }
        if !report.given {
            self.push("\"given\":false,");
        }
        self.close("},");
    }

    fn unreadable(&mut self, unreadable: &Unreadable) {
        self.push("{\"order\":");
        self.untrusted(&unreadable.text.into());
        self.push(",\"result\":\"unreadable\",\"reason\":");
        self.untrusted(&unreadable.error.to_string().into());
        self.push("},");
    }

    /// Escapes all but printable ASCII, so that nothing can steer a terminal.
    fn untrusted(&mut self, value: &Value) {
        for unit in value.to_string().encode_utf16() {
            match u8::try_from(unit) {
                Ok(ascii @ b' '..=b'~') => self.0.push(ascii.into()),
                _ => _ = write!(self.0, "\\u{unit:04x}"),
            }
        }
    }

    #[inline]
    fn word(&mut self, opening: &str, word: &str) {
        self.push(opening);
        self.push(word);
        self.push("\",");
    }

    #[inline]
    fn close(&mut self, closing: &str) {
        if self.0.ends_with(',') {
            self.0.pop();
        }
        self.push(closing);
    }

    #[inline]
    fn push(&mut self, text: &str) {
        self.0.push_str(text);
    }
}
