//! The loop that tells a replay's game as data.

use serde_json::{Map, Value, json};

use super::{Cursor, Play, PlaybackError, State, Track};

/// Gives `write` a line for each turn and for each final position, until it answers false.
pub fn export<S: State>(
    mut state: S,
    seats: &[String],
    tracks: &[Track],
    write: &mut dyn FnMut(Value) -> bool,
) -> Result<(), PlaybackError> {
    let (mut cursor, mut tiebreak) = (Cursor::new(seats, tracks), false);
    loop {
        let plays = cursor.next(&state)?;
        let kind = if plays.is_some() { "turn" } else { "end" };
        let mut line = json!({"type": kind, "turn": state.turn(), "tiebreak": tiebreak, "position": state.position(seats)});
        if let Some(plays) = &plays {
            let by_seat = |part: &dyn Fn(&Play<S::Action>) -> Option<Value>| {
                let parts = seats
                    .iter()
                    .zip(plays)
                    .filter_map(|(seat, play)| Some((seat.clone(), part(play.as_ref()?)?)));
                Value::Object(parts.collect::<Map<_, _>>())
            };
            line["actions"] = by_seat(&|play| play.as_ref().ok().map(S::action_as_json));
            line["lost"] = by_seat(&|play| play.as_ref().err().map(|reason| reason.name().into()));
            state.step(plays)?;
        }
        if !write(line) {
            return Ok(());
        }
        if plays.is_none() {
            let Some(next) = state.tiebreak() else { return Ok(()) };
            (state, cursor, tiebreak) = (next, cursor.tiebreak(), true);
        }
    }
}
