use std::collections::BTreeMap;
use std::iter::successors;

use serde::Serialize;
use serde_json::{Value, json};
use stallmanite_referee::{Journal, Mark};

#[derive(Default, Serialize)]
struct Entry<'a> {
    frame: usize,
    log: &'a str,
    marks: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
}

/// What the viewer's `journals` address answers. Pass the name and journal of only those seats
/// that the visitor may see.
pub fn journals<'a>(seats: impl IntoIterator<Item = (&'a str, &'a Journal)>) -> Value {
    seats.into_iter().map(|(seat, journal)| by_frame(seat, journal)).collect()
}

/// Sudden death counts its turns from 0 again, whereas frames run on.
fn by_frame(seat: &str, journal: &Journal) -> Value {
    let mut fuel: Vec<u64> = Vec::new();
    let mut entries: BTreeMap<usize, Entry> = BTreeMap::new();
    for leg in successors(Some(journal), |leg| leg.tiebreak.as_deref()) {
        let first = fuel.len();
        fuel.extend(&leg.fuel);
        for log in &leg.logs {
            let frame = first + log.turn as usize;
            let marks = log.marks.iter().map(mark).collect();
            entries.insert(frame, Entry { frame, log: &log.text, marks, failure: None });
        }
        for loss in &leg.losses {
            let frame = first + loss.turn as usize;
            let calls: String = loss.backtrace.iter().map(|call| format!("\n  ← {call}")).collect();
            let entry = entries.entry(frame).or_insert_with(|| Entry { frame, ..Entry::default() });
            entry.failure = Some(format!("{}{calls}", loss.message));
        }
    }
    let entries: Vec<_> = entries.into_values().collect();
    json!({"seat": seat, "budget": journal.budget, "fuel": fuel, "entries": entries})
}

fn mark(Mark { x, y, colour, text }: &Mark) -> Value {
    json!({"x": x, "y": y, "colour": format!("#{colour:06x}"), "text": text})
}
