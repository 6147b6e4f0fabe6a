//! A seat's view as numbers, for a net. docs/training.md gives the layout.

use super::view::View;
use super::{Frame, PACKET_VALUE, Pos};

/// For each cell: its belt's direction as four, then its packets, their value, and the beam.
const PER_CELL: usize = 7;
/// No number is larger.
pub const LARGEST: f32 = 100.;

/// How many numbers there are, for a zone of this width.
pub const fn size(local_size: i32) -> usize {
    (local_size as usize + 1).pow(2) * PER_CELL + 2
}

/// Fills `out`, which has the [`size`] and holds zeros.
pub fn observe(view: View, out: &mut [f32]) {
    let (seat, width) = (view.seat(), view.local_size() + 1);
    let frame = Frame::new(seat, view.local_size());
    let cell = |pos: Pos| (pos.y * width + pos.x) as usize * PER_CELL;
    for y in 0..width {
        for pos in (0..width).map(|x| Pos::new(x, y)).filter(|&pos| frame.contains(pos)) {
            if let Some(belt) = view.belt(frame.to_global(pos)) {
                out[cell(pos) + belt.direction().to_local(seat) as usize] = 1.;
            }
        }
    }
    for (packet, _) in view.packets().filter(|&(_, owner)| owner == seat) {
        if let Some(at) = frame.to_local(packet.pos()).map(cell) {
            out[at + 4] = (out[at + 4] + 1.).min(LARGEST);
            out[at + 5] = (out[at + 5] + packet.value as f32 / PACKET_VALUE as f32).min(LARGEST);
        }
    }
    if let Some(player) = view.player(seat) {
        out[cell(player.beam) + 6] = 1.;
    }
    if let [.., throw, time] = out {
        *throw = 1. / (view.schedule().next_throw as f32 + 1.);
        *time = view.time_left() as f32 / view.duration() as f32;
    }
}
