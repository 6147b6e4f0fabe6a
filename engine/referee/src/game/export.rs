//! The loop that tells a replay's game as data.

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Cursor, Overruled, PlaybackError, State, Track};
use crate::Reason;

/// Plain data as the text that a line holds. A `Value` would round a long integer.
pub fn raw(data: impl Serialize) -> Box<RawValue> {
    serde_json::value::to_raw_value(&data).expect("it is plain data")
}

/// An object with a field for each of some seats, in their order.
pub struct BySeat<'a, T>(pub Vec<(&'a String, T)>);

impl<T: Serialize> Serialize for BySeat<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(seat, value)| (seat, value)))
    }
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(rename = "type")]
    kind: &'static str,
    turn: u32,
    tiebreak: bool,
    position: Box<RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actions: Option<BySeat<'a, Box<RawValue>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lost: Option<BySeat<'a, Reason>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    undone: Vec<Undone<'a>>,
}

/// An earlier turn that this one found to be lost.
#[derive(Serialize)]
struct Undone<'a> {
    turn: u32,
    seat: &'a str,
}

/// Gives `write` a line for each turn and for each final position, until it answers false.
pub fn export<S: State>(
    mut state: S,
    seats: &[String],
    tracks: &[Track],
    write: &mut dyn FnMut(&str) -> bool,
) -> Result<(), PlaybackError> {
    let (mut cursor, mut tiebreak) = (Cursor::new(seats, tracks), false);
    loop {
        let (plays, turn, position) = (cursor.next(&state)?, state.turn(), state.position(seats));
        let (actions, lost, undone) = Default::default();
        let mut line = Line { kind: "end", turn, tiebreak, position, actions, lost, undone };
        if let Some(plays) = &plays {
            state.step(plays)?;
            let (mut actions, mut lost) = (Vec::new(), Vec::new());
            for (seat, play) in seats.iter().zip(plays) {
                match play {
                    Some(Ok(action)) => actions.push((seat, S::action_as_json(action))),
                    Some(Err(reason)) => lost.push((seat, *reason)),
                    None => {}
                }
            }
            for &Overruled { seat, turn: then, reason, .. } in state.overruled() {
                match then == turn {
                    true => lost.push((&seats[seat], reason)),
                    false => line.undone.push(Undone { turn: then, seat: &seats[seat] }),
                }
            }
            (line.kind, line.actions, line.lost) =
                ("turn", Some(BySeat(actions)), Some(BySeat(lost)));
        }
        if !write(raw(line).get()) {
            return Ok(());
        }
        if plays.is_none() {
            let Some(next) = state.tiebreak() else { return Ok(()) };
            (state, cursor, tiebreak) = (next, cursor.tiebreak(), true);
        }
    }
}
