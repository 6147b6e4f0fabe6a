use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{Overruled, Play};
use crate::Reason;

/// What a game hands the script that draws it. Frame n is the position before turn n, and that
/// turn; the last is the final position. The form is private to a release.
#[derive(Debug)]
pub struct Frames {
    /// The game's own fields of the header.
    pub header: Map<String, Value>,
    /// What does not suit JSON, or is too large to hold as values.
    pub body: Vec<u8>,
    /// For each of the game's seats, the frames in which it lost its turn.
    pub lost: Vec<BTreeMap<Reason, Vec<usize>>>,
    /// Where in the body each part after the first begins. A part can be shown without the others.
    pub parts: Vec<usize>,
    /// Whether the game is still being played, so that its actions run out.
    pub(crate) is_unfinished: bool,
    turns: usize,
}

impl Frames {
    pub(crate) fn new(seats: usize) -> Frames {
        Frames {
            header: Map::new(),
            body: Vec::new(),
            lost: vec![BTreeMap::new(); seats],
            parts: Vec::new(),
            is_unfinished: false,
            turns: 0,
        }
    }

    /// The turns drawn so far.
    pub fn turns(&self) -> usize {
        self.turns
    }

    /// A list in the header, which starts empty.
    pub(crate) fn list(&mut self, name: &str) -> &mut Vec<Value> {
        let list = self.header.entry(name).or_insert(Value::Array(Vec::new()));
        list.as_array_mut().expect("a game keeps its lists apart from its other fields")
    }

    /// Adds the fields of an object to the header.
    pub(crate) fn describe(&mut self, fields: Value) {
        if let Value::Object(fields) = fields {
            self.header.extend(fields);
        }
    }

    pub(super) fn end_turn<Action>(
        &mut self,
        plays: &[Option<Play<Action>>],
        overruled: &[Overruled],
    ) {
        for (lost, play) in self.lost.iter_mut().zip(plays) {
            if let Some(Err(reason)) = play {
                lost.entry(*reason).or_default().push(self.turns);
            }
        }
        for &Overruled { seat, turn, reason, .. } in overruled {
            let frames = self.lost[seat].entry(reason).or_default();
            frames.insert(frames.partition_point(|&frame| frame < turn as usize), turn as usize);
        }
        self.turns += 1;
    }
}
