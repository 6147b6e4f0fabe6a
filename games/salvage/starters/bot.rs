//! Every boat heads for the nearest wreck, and home when it is full.
//!
//! Start improving here: it gets stuck behind islands, wastes the wind, and sails into raiders.

use serde::Deserialize;

stallmanite_sdk::json_bot!(play);

const WIDTH: i32 = 18;
const HEIGHT: i32 = 12;
const HOLD: u32 = 12;
const MOVES: [(&str, i32, i32); 4] = [("N", 0, -1), ("E", 1, 0), ("S", 0, 1), ("W", -1, 0)];

/// The fields of the view that this bot reads.
#[derive(Deserialize)]
struct View {
    you: usize,
    map: Vec<String>,
    harbours: Vec<Thing>,
    boats: Vec<Vec<Thing>>,
    wrecks: Vec<Thing>,
}

/// A harbour, a boat or a wreck.
#[derive(Deserialize)]
struct Thing {
    x: i32,
    y: i32,
    #[serde(default)]
    gold: u32,
}

/// The moves from a cell to a goal if there were no land. The sea's edges join.
fn distance(x: i32, y: i32, goal: &Thing) -> i32 {
    let (across, down) = ((x - goal.x).abs(), (y - goal.y).abs());
    across.min(WIDTH - across) + down.min(HEIGHT - down)
}

fn order_for(view: &View, boat: &Thing) -> &'static str {
    let wreck = view.wrecks.iter().min_by_key(|wreck| distance(boat.x, boat.y, wreck));
    let goal = wreck.filter(|_| boat.gold < HOLD).unwrap_or(&view.harbours[view.you]);
    if distance(boat.x, boat.y, goal) == 0 {
        return "dive";
    }
    let left = MOVES.into_iter().filter_map(|(order, dx, dy)| {
        let (x, y) = ((boat.x + dx).rem_euclid(WIDTH), (boat.y + dy).rem_euclid(HEIGHT));
        let is_water = view.map[y as usize].as_bytes()[x as usize] == b'.';
        is_water.then(|| (order, distance(x, y, goal)))
    });
    left.min_by_key(|&(_, moves)| moves).map_or("dive", |(order, _)| order)
}

fn play(view: View) -> Vec<&'static str> {
    view.boats[view.you].iter().map(|boat| order_for(&view, boat)).collect()
}
