//! The adapter that makes a package's rules a [`State`].

use std::collections::BTreeMap;
use std::ops::Range;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use stallmanite_cause::{Cause, cause};

use super::film::Film;
use super::run::{Blamed, Run};
use super::{Package, action, json};
use crate::error::quoted;
use crate::game::{BySeat, Frames, Overruled, Placing, Play, Plays, Seats, State, Track, raw};
use crate::{Crash, PlayError, TurnLog};

/// The most bytes in all of a game's frames.
const MOST_DRAWING_BYTES: usize = 64 << 20;

pub struct PackageState<'a> {
    package: &'a Package,
    /// One; or in a game for one, one for each bot, all on the same seed.
    runs: Vec<Run<'a>>,
    /// How many seats each run has.
    each: usize,
    /// How many the game has, taken or not.
    seats: usize,
    turn: u32,
    overruled: Vec<Overruled>,
    /// The pictures that the frames so far have shown.
    images: BTreeMap<String, String>,
    film: Film,
}

impl<'a> PackageState<'a> {
    pub fn new(package: &'a Package, runs: Vec<Run<'a>>, each: usize, seats: usize) -> Self {
        let (turn, overruled, images, film) = Default::default();
        PackageState { package, runs, each, seats, turn, overruled, images, film }
    }

    /// The fuel that the rules have used.
    pub fn fuel(&self) -> u64 {
        self.runs.iter().map(|run| run.instance.fuel()).sum()
    }

    /// What a seat that acts now is shown.
    pub fn view(&self, seat: usize) -> Option<&str> {
        Some(self.runs.get(seat / self.each)?.instance.views.get(&(seat % self.each))?.get())
    }

    /// A fault of one of the rules' functions.
    pub fn fault(&mut self, function: &str, message: Cause) -> PlayError {
        self.runs[0].instance.fault(function, message)
    }

    /// How many tiles wide and high the picture is.
    fn tiles(&self) -> [u32; 2] {
        let count = self.runs.len() as u32;
        [count.min(2), count.div_ceil(2)]
    }

    fn draw(&mut self, out: &mut Frames) -> Result<(), PlayError> {
        let (mut frame, mut scores) = (Vec::new(), Vec::new());
        let ([width, height], is_tiled) = (self.package.manifest().picture, self.runs.len() > 1);
        for (tile, run) in self.runs.iter_mut().enumerate() {
            let (mut shapes, own_scores) = run.draw()?;
            let corner = [tile as u32 % 2 * width, tile as u32 / 2 * height].map(|n| n as f32);
            for shape in shapes.iter_mut().filter(|_| is_tiled) {
                shape.move_to_tile(tile, corner);
            }
            frame.extend(shapes);
            scores.extend(own_scores);
        }
        for file in frame.iter().filter_map(|shape| shape.file()) {
            if let Some((kind, bytes)) =
                self.package.image(file).filter(|_| !self.images.contains_key(file))
            {
                let address = format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes));
                self.images.insert(file.to_owned(), address);
            }
        }
        out.list("scores").push(scores.into());
        if frame.iter().any(|shape| shape.has_tip()) {
            out.describe(json!({"tips": true}));
        }
        self.film.add(&frame, out);
        if self.film.whole_bytes > MOST_DRAWING_BYTES {
            let most = MOST_DRAWING_BYTES >> 20;
            return Err(self.fault(
                "draw",
                cause!("frames-large", "a game's frames take over {most} MiB together", most),
            ));
        }
        Ok(())
    }
}

impl State for PackageState<'_> {
    /// JSON.
    type Action = String;

    const IS_SANDBOXED: bool = true;

    fn turn(&self) -> u32 {
        self.turn
    }

    fn most_turns(&self) -> u32 {
        self.package.manifest().most_turns
    }

    fn seated(&self) -> Seats {
        Seats::of(|seat| seat < self.runs.len() * self.each)
    }

    fn to_move(&self) -> Option<Seats> {
        Some(Seats::of(|seat| self.view(seat).is_some())).filter(|&seats| seats != Seats::default())
    }

    fn first_view(&self) -> Vec<u8> {
        Vec::new()
    }

    fn show(&self, seat: usize, view: &mut Vec<u8>) -> Range<usize> {
        self.view(seat).unwrap_or_default().as_bytes().clone_into(view);
        // Its bots ask for the view, and watch nothing.
        0..0
    }

    fn misreading(&self, seat: usize, script: &str) -> Option<String> {
        let integers =
            Some(json::Integers::of_file(script)).filter(|&it| it == json::Integers::JavaScript)?;
        let integer = quoted(integers.first_changed(self.view(seat)?)?, 40);
        Some(format!(
            "the view holds {integer}, which JavaScript reads as another number: ask the organiser \
             to give it as a string"
        ))
    }

    fn action(_: usize, answer: &[u8]) -> String {
        // A runtime imports every game's calls, so the answer may not have come through `act`.
        action::clean(answer).unwrap_or_else(|_| "null".into())
    }

    fn step(&mut self, plays: &Plays<String>) -> Result<(), PlayError> {
        self.overruled.clear();
        for (index, (run, plays)) in self.runs.iter_mut().zip(plays.chunks(self.each)).enumerate() {
            run.step(plays)?;
            let at_the_table =
                |it: &Overruled| Overruled { seat: index * self.each + it.seat, ..it.clone() };
            self.overruled.extend(run.overruled.iter().map(at_the_table));
        }
        self.turn += 1;
        Ok(())
    }

    fn overruled(&self) -> &[Overruled] {
        &self.overruled
    }

    fn take_crashes(&mut self, seats: &[String]) -> Vec<Crash> {
        let mut crashes = Vec::new();
        for (run, seats) in self.runs.iter_mut().zip(seats.chunks(self.each)) {
            crashes.extend(run.blamed.drain(..).map(|Blamed { turn, seat, action, fault }| {
                Crash { turn, seat: seats[seat].clone(), action, fault }
            }));
        }
        crashes
    }

    /// Bots that play a game for one each have their own, and this is the first's.
    fn take_log(&mut self) -> Vec<TurnLog> {
        self.runs[0].instance.take_log()
    }

    fn remarks(&self, seat: usize) -> Vec<String> {
        self.runs[seat / self.each].remarks(seat % self.each)
    }

    fn placings(&self) -> Vec<Option<Placing>> {
        // Rules give no scores while they are being played.
        let of_run = |run: &Run, seat| run.instance.scores.get(seat).copied().unwrap_or(0);
        let seats = 0..self.runs.len() * self.each;
        let scores =
            Vec::from_iter(seats.map(|at| of_run(&self.runs[at / self.each], at % self.each)));
        let placing = |seat| {
            let score = *scores.get(seat)?;
            let rank = 1 + scores.iter().filter(|&&other| other > score).count() as u32;
            Some(Placing { rank, score, tallies: Vec::new() })
        };
        (0..self.seats).map(placing).collect()
    }

    fn step_and_draw(&mut self, plays: &Plays<String>, out: &mut Frames) -> Result<(), PlayError> {
        self.draw(out)?;
        self.step(plays)?;
        let shown = |(seat, play): (usize, &Option<Play<String>>)| {
            let action = play.as_ref()?.as_ref().ok();
            let remark = Some(self.remarks(seat).join("; ")).filter(|text| !text.is_empty());
            Some(json!({"seat": seat, "action": action, "remark": remark}))
        };
        out.list("turns").push(plays.iter().enumerate().filter_map(shown).collect());
        Ok(())
    }

    fn draw_end(&mut self, out: &mut Frames) -> Result<(), PlayError> {
        self.draw(out)?;
        // A game may end before its first turn.
        out.list("turns");
        let (manifest, [columns, rows]) = (self.package.manifest(), self.tiles());
        let images =
            self.images.iter().map(|(file, address)| (file.clone(), Value::from(&**address)));
        out.describe(json!({
            "title": manifest.title("en"),
            "picture": [manifest.picture[0] * columns, manifest.picture[1] * rows],
            "images": images.collect::<Map<_, _>>(),
            "frames": self.turn + 1,
        }));
        Ok(())
    }

    fn write(play: &Play<String>, track: &mut Track) {
        action::write(play, track);
    }

    fn read(_: usize, track: &mut &[u8]) -> Option<Play<String>> {
        action::read(track)
    }

    fn position(&self, seats: &[String]) -> Box<RawValue> {
        let view = |(seat, name)| Some((name, as_json(self.view(seat)?)));
        let views = BySeat(seats.iter().enumerate().filter_map(view).collect());
        raw(BTreeMap::from([("views", views)]))
    }

    fn action_as_json(action: &String) -> Box<RawValue> {
        as_json(action)
    }

    fn describe(action: &String) -> String {
        quoted(action, 100)
    }
}

fn as_json(text: &str) -> Box<RawValue> {
    RawValue::from_string(json::compact(text)).expect("views and actions have been read as JSON")
}
