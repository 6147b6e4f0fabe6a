//! A package's frames as changes, since most of a picture stays as it was.
//!
//! Each frame is a line of JSON: a list of shapes, in which `[from, count]` stands for so many shapes
//! of the frame before. The first frame of each part has all its shapes.

use std::collections::HashMap;
use std::io::Write;

use serde::Serialize;

use crate::game::Frames;

/// A part ends with the frame that takes it past so many bytes.
const PART_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Film {
    /// The last frame's shapes, as JSON.
    shown: Vec<String>,
    frames: usize,
    /// What the frames would take if each had all its shapes.
    pub whole_bytes: usize,
}

impl Film {
    pub fn add(&mut self, shapes: &[impl Serialize], out: &mut Frames) {
        let json = |shape| serde_json::to_string(shape).expect("shapes are plain data");
        let shapes = Vec::from_iter(shapes.iter().map(json));
        self.whole_bytes += shapes.iter().map(|shape| shape.len() + 1).sum::<usize>();
        let is_full = out.body.len() - out.parts.last().unwrap_or(&0) > PART_BYTES;
        if is_full {
            out.parts.push(out.body.len());
            self.shown.clear();
        }
        if is_full || self.frames == 0 {
            out.list("parts").push(self.frames.into());
        }
        write_changes(&self.shown, &shapes, &mut out.body);
        (self.shown, self.frames) = (shapes, self.frames + 1);
    }
}

fn write_changes(before: &[String], mut now: &[String], out: &mut Vec<u8>) {
    let places: HashMap<&String, usize> =
        before.iter().enumerate().rev().map(|(at, shape)| (shape, at)).collect();
    out.push(b'[');
    while let Some(first) = now.first() {
        let mut count = 1;
        match places.get(first) {
            Some(&from) => {
                count = before[from..].iter().zip(now).take_while(|(old, new)| old == new).count();
                write!(out, "[{from},{count}]").expect("a vector takes any bytes");
            }
            None => out.extend(first.as_bytes()),
        }
        now = &now[count..];
        out.extend((!now.is_empty()).then_some(b','));
    }
    out.extend(b"]\n");
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::Value;

    use super::*;

    fn watch(part: &[u8]) -> Vec<Vec<Value>> {
        let mut frames: Vec<Vec<Value>> = Vec::new();
        for line in serde_json::Deserializer::from_slice(part).into_iter::<Vec<Value>>() {
            let shapes = |item: Value| match serde_json::from_value::<[usize; 2]>(item.clone()) {
                Ok([from, count]) => frames.last().unwrap()[from..][..count].to_vec(),
                Err(_) => vec![item],
            };
            frames.push(line.unwrap().into_iter().flat_map(shapes).collect());
        }
        frames
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 40, ..Config::default() })]

        #[test]
        fn each_part_gives_its_frames_by_itself(
            pictures in prop::collection::vec(prop::collection::vec(0..9usize, 0..8), 1..30),
        ) {
            let shape = |&kind: &usize| Value::from("x".repeat(kind * kind * 2000));
            let pictures = Vec::from_iter(pictures.iter().map(|it| Vec::from_iter(it.iter().map(shape))));
            let (mut film, mut out) = (Film::default(), Frames::new(1));
            pictures.iter().for_each(|picture| film.add(picture, &mut out));
            let edges = [&[0], &out.parts[..], &[out.body.len()]].concat();
            let mut seen = Vec::new();
            for (part, first) in edges.windows(2).zip(out.header["parts"].as_array().unwrap()) {
                prop_assert_eq!(first, seen.len());
                seen.extend(watch(&out.body[part[0]..part[1]]));
            }
            prop_assert!(seen == pictures);
        }
    }

    #[test]
    fn a_still_background_is_sent_once() {
        let (mut film, mut out) = (Film::default(), Frames::new(1));
        for mover in ["a", "b"] {
            film.add(&["sky", "sea", mover, "sun"], &mut out);
        }
        assert_eq!(out.body, b"[\"sky\",\"sea\",\"a\",\"sun\"]\n[[0,2],\"b\",[3,1]]\n");
    }
}
