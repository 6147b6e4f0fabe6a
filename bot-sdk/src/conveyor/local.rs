use stallmanite_rules::conveyor::{Belt, Frame};

use super::host::with_view;
use super::packet::Packets;
use super::{Direction, Packet, Pos, player, seat};

/// The width of a zone: 5 by default, and never over [`MAX_LOCAL_SIZE`](super::MAX_LOCAL_SIZE).
#[inline]
pub fn local_size() -> i32 {
    with_view(|view| view.local_size())
}

/// Where your beam is.
#[inline]
pub fn beam() -> Pos {
    player(seat()).map_or(Pos::default(), |player| player.beam)
}

/// The active belt of your origin lane, which turns the next packet to reach it into your zone.
/// Another is then drawn.
#[inline]
pub fn entrance() -> Pos {
    Pos::new(player(seat()).map_or(0, |player| player.entrance), local_size())
}

/// Where the belt at `pos` sends the next packet; `None` outside your zone and its two lanes.
#[inline]
pub fn belt(pos: Pos) -> Option<Direction> {
    Some(own_belt(pos)?.direction().to_local(seat()))
}

/// The direction that the belt at `pos` is not running in; `None` if it is one-way, or outside
/// your zone and its two lanes.
#[inline]
pub fn inactive_belt(pos: Pos) -> Option<Direction> {
    Some(own_belt(pos)?.inactive_direction()?.to_local(seat()))
}

/// The packets in your zone and its two lanes, oldest first.
///
/// `NumPacket()` is `packets().count()`, and `GetPacket(i)` is `packets().nth(i)`.
#[inline]
pub fn packets() -> impl Iterator<Item = Packet> + Clone {
    let (own, frame) = (seat(), frame());
    Packets::default().filter_map(move |(packet, seat)| {
        if seat != own {
            return None;
        }
        let (pos, direction) = (frame.to_local(packet.pos)?, packet.direction.to_local(own));
        Some(Packet { pos, direction, ..packet })
    })
}

#[inline]
pub(super) fn frame() -> Frame {
    Frame::new(seat(), local_size())
}

#[inline]
fn own_belt(pos: Pos) -> Option<Belt> {
    let frame = frame();
    if frame.contains(pos) { with_view(|view| view.belt(frame.to_global(pos))) } else { None }
}
