//! Where each conveyor bot's packets fell off the board.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use stallmanite_referee::Replay;
use stallmanite_referee::conveyor::{Playback, rule_settings};
use stallmanite_rules::conveyor::{BySeat, Direction, Event, Frame, Pos, Seat};

use super::report;
use crate::terminal::thousands;

const WORST: usize = 3;

/// A line for each seat that dropped packets; nothing for another game.
pub fn describe(replay: &Replay, seats: &[report::Seat]) -> anyhow::Result<String> {
    if rule_settings(replay.settings()).is_none() {
        return Ok(String::new());
    }
    let by_belt = dropped_points(replay)?;
    let line = |seat: &report::Seat| {
        let mut belts: Vec<_> = by_belt[Seat::ALL[seat.index]].iter().collect();
        belts.sort_by_key(|&(_, points)| Reverse(points));
        let total: u64 = belts.iter().map(|&(_, points)| points).sum();
        let worst = belts.iter().take(WORST);
        let worst =
            worst.map(|&(at, &points)| format!("{} at ({}, {})", thousands(points), at.x, at.y));
        let worst = worst.collect::<Vec<_>>().join(", ");
        (total > 0).then(|| format!("  {}: {}, with {worst}", seat.title(), thousands(total)))
    };
    let mut lines: Vec<_> = seats.iter().filter_map(line).collect();
    if !lines.is_empty() {
        lines.insert(0, "Points dropped, and the worst belts in local coordinates:".to_owned());
    }
    Ok(lines.join("\n"))
}

/// The value that left the board from each local belt.
fn dropped_points(replay: &Replay) -> anyhow::Result<BySeat<BTreeMap<Pos, u64>>> {
    let mut playback = Playback::new(replay)?;
    let size = playback.state().settings().local_size();
    let mut points = BySeat::<BTreeMap<Pos, u64>>::default();
    while let Some(turn) = playback.step()? {
        for event in turn.events {
            let Event::Dropped { seat, to, value, .. } = event else { continue };
            let frame = Frame::new(seat, size);
            if let Some(belt) =
                Direction::ALL.iter().find_map(|&back| frame.to_local(to.step(back)))
            {
                *points[seat].entry(belt).or_default() += u64::from(value);
            }
        }
    }
    Ok(points)
}
