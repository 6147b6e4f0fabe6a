"""The whole board, in global coordinates, from its top left corner."""

from . import Direction, Packet, Pos, Seat

def terrain_size() -> int:
    """The width of the board, border included: 14 by default."""

def beam() -> Pos:
    """Where your beam is on the board."""

def beam_of(seat: Seat | int) -> Pos | None:
    """Where a seat's beam is; None if the seat is empty."""

def belt(pos: tuple[int, int]) -> Direction | None:
    """Where a belt sends the next packet; None where there is no belt."""

def inactive_belt(pos: tuple[int, int]) -> Direction | None:
    """The direction that a belt is not running in; None if it is one-way or absent."""

def owner(pos: tuple[int, int]) -> Seat | None:
    """The seat whose zone a cell is in; None anywhere else, lanes included."""

def packets() -> list[Packet]:
    """Every packet on the board, oldest first."""

def move_beam(direction: Direction | int) -> None:
    """Moves the beam one cell this turn, in a direction of the board."""

def to_local(pos: tuple[int, int]) -> Pos | None:
    """A cell of the board in your frame; None outside your zone and its two lanes."""

def to_global(pos: tuple[int, int]) -> Pos:
    """A cell of your frame, on the board."""

def direction_to_local(direction: Direction | int) -> Direction:
    """A direction of the board, as your seat sees it."""

def direction_to_global(direction: Direction | int) -> Direction:
    """A direction of your frame, on the board."""

def mark(pos: tuple[int, int], colour: tuple[int, int, int]) -> None:
    """Outlines any cell of the board for this turn, for you alone."""

def label(pos: tuple[int, int], colour: tuple[int, int, int], text: str) -> None:
    """Writes on any cell of the board for this turn, for you alone."""
