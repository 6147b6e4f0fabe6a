//! The whole board, in **global** coordinates: x to the right and y down from its top left corner.
//!
//! A bot needs these only to look past its own quarter, say at the packets coming from upstream.

use stallmanite_rules::conveyor::{Frame, Part};

use super::host::{self, with_view};
use super::local::frame;
use super::packet::Packets;
use super::{Direction, Packet, Pos, Rgb, Seat, local_size, player, seat};

/// The width of the board, border included: 14 by default, and never over
/// [`MAX_TERRAIN_SIZE`](super::MAX_TERRAIN_SIZE).
#[doc(alias = "TERRAIN_SIZE")]
#[inline]
pub fn terrain_size() -> i32 {
    with_view(|view| view.terrain_size())
}

/// Where your beam is.
#[doc(alias = "Global_PlayerPos")]
#[inline]
pub fn beam() -> Pos {
    to_global(super::beam())
}

/// Where a seat's beam is; `None` if the seat is empty.
#[doc(alias = "Global_PlayerPos")]
#[inline]
pub fn beam_of(seat: Seat) -> Option<Pos> {
    Some(Frame::new(seat, local_size()).to_global(player(seat)?.beam))
}

/// Where the belt at `pos` sends the next packet; `None` where there is no belt.
#[doc(alias = "GlobalRollingFloor")]
#[inline]
pub fn belt(pos: Pos) -> Option<Direction> {
    Some(with_view(|view| view.belt(pos))?.direction())
}

/// The direction that the belt at `pos` is not running in; `None` if it is one-way, or where there
/// is no belt.
#[doc(alias = "GlobalRollingFloor")]
#[inline]
pub fn inactive_belt(pos: Pos) -> Option<Direction> {
    with_view(|view| view.belt(pos))?.inactive_direction()
}

/// The seat, occupied or not, whose zone `pos` is in; `None` anywhere else, lanes included.
#[doc(alias("Owner", "UNCOLOR"))]
#[inline]
pub fn owner(pos: Pos) -> Option<Seat> {
    let belt = with_view(|view| view.belt(pos))?;
    (belt.part() == Part::Zone).then_some(belt.seat())
}

/// Every packet on the board, oldest first.
///
/// `Global_NumPacket()` is `packets().len()`, and `Global_GetPacket(i)` is `packets().nth(i)`.
#[doc(alias("Global_NumPacket", "Global_GetPacket"))]
#[inline]
pub fn packets() -> impl ExactSizeIterator<Item = Packet> + Clone {
    Packets::default().map(|(packet, _)| packet)
}

/// Moves the beam one cell this turn. A move out of the zone is wasted.
#[doc(alias = "ActionGlobalMove")]
#[inline]
pub fn move_beam(direction: Direction) {
    super::move_beam(direction_to_local(direction));
}

/// A global cell in your local frame; `None` outside your zone and its two lanes.
#[doc(alias = "Glob2Loc")]
#[inline]
pub fn to_local(global: Pos) -> Option<Pos> {
    frame().to_local(global)
}

/// A local cell on the board. It is the plain rotation, so cells outside your frame work too.
#[doc(alias = "Loc2Glob")]
#[inline]
pub fn to_global(local: Pos) -> Pos {
    frame().to_global(local)
}

/// A global direction, as your seat sees it.
#[doc(alias = "Glob2Loc")]
#[inline]
pub fn direction_to_local(global: Direction) -> Direction {
    global.to_local(seat())
}

/// A direction of your local frame, as a global one.
#[doc(alias = "Loc2Glob")]
#[inline]
pub fn direction_to_global(local: Direction) -> Direction {
    local.to_global(seat())
}

/// Outlines any cell of the board, as [`conveyor::mark`](super::mark) does a local one.
#[inline]
pub fn mark(pos: Pos, colour: Rgb) {
    host::mark(pos, colour, "");
}

/// Writes on any cell of the board, as [`conveyor::label`](super::label) does on a local one.
#[inline]
pub fn label(pos: Pos, colour: Rgb, text: &str) {
    host::mark(pos, colour, text);
}
