use std::collections::BTreeMap;
use std::iter::successors;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use stallmanite_referee::{Journal, Mark};

#[derive(Default, Serialize)]
struct Entry<'a> {
    frame: usize,
    log: &'a str,
    #[serde(serialize_with = "marks")]
    marks: &'a [Mark],
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
    /// The frame whose failure this turn was lost to as well.
    #[serde(skip_serializing_if = "Option::is_none")]
    like: Option<usize>,
}

#[derive(Serialize)]
struct Seat<'a> {
    seat: &'a str,
    budget: u64,
    fuel: Vec<u64>,
    entries: Vec<Entry<'a>>,
}

/// The same as [`journals`] gives, written straight from the journals, which may be large.
pub struct Journals(Vec<(String, Journal)>);

impl Journals {
    /// Each comes with its seat's name.
    pub fn new(seats: Vec<(String, Journal)>) -> Self {
        Self(seats)
    }
}

impl Serialize for Journals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|(seat, journal)| by_frame(seat, journal)))
    }
}

/// What the viewer's `journals` address answers. Pass the name and journal of only those seats
/// that the visitor may see.
pub fn journals<'a>(seats: impl IntoIterator<Item = (&'a str, &'a Journal)>) -> Value {
    seats.into_iter().map(|(seat, journal)| json!(by_frame(seat, journal))).collect()
}

/// Sudden death counts its turns from 0 again, whereas frames run on.
fn by_frame<'a>(seat: &'a str, journal: &'a Journal) -> Seat<'a> {
    let mut fuel: Vec<u64> = Vec::new();
    let mut entries: BTreeMap<usize, Entry> = BTreeMap::new();
    for leg in successors(Some(journal), |leg| leg.tiebreak.as_deref()) {
        let first = fuel.len();
        fuel.extend(&leg.fuel);
        for log in &leg.logs {
            let frame = first + log.turn as usize;
            let entry = entry(&mut entries, frame);
            (entry.log, entry.marks) = (&log.text, &log.marks);
        }
        for loss in &leg.losses {
            let frame = first + loss.turn as usize;
            let calls: String = loss.backtrace.iter().map(|call| format!("\n  ← {call}")).collect();
            entry(&mut entries, frame).failure = Some(format!("{}{calls}", loss.message));
            for &turn in &loss.again {
                entry(&mut entries, first + turn as usize).like = Some(frame);
            }
        }
    }
    Seat { seat, budget: journal.budget, fuel, entries: entries.into_values().collect() }
}

fn entry<'a, 'b>(entries: &'b mut BTreeMap<usize, Entry<'a>>, frame: usize) -> &'b mut Entry<'a> {
    entries.entry(frame).or_insert_with(|| Entry { frame, ..Entry::default() })
}

fn marks<S: Serializer>(marks: &[Mark], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(marks.iter().map(|Mark { x, y, colour, text }| {
        json!({"x": x, "y": y, "colour": format!("#{colour:06x}"), "text": text})
    }))
}
