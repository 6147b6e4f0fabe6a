"""The conveyor game, in local coordinates: every seat sees its quarter as red does."""

from enum import IntEnum
from typing import Final, NamedTuple

from . import board as board
from . import model as model

BORDER_SIZE: Final[int]
"""The width of the border that is out of play."""

MIDDLE_SIZE: Final[int]
"""The width of the lanes between two zones."""

MAX_LOCAL_SIZE: Final[int]
"""The widest zone that an organiser may set."""

MAX_TERRAIN_SIZE: Final[int]
"""The width of the largest board."""

PACKET_VALUE: Final[int]
"""What a new packet is worth, and what each delivery adds to it."""

TURNS_PER_SECOND: Final[int]
"""Turns in one second of the game's clock."""

class Direction(IntEnum):
    """Where a belt, a packet or a beam goes. TOP is towards smaller y."""

    RIGHT = 0
    TOP = 1
    LEFT = 2
    BOTTOM = 3

    def opposite(self) -> Direction:
        """The other way."""

    def delta(self) -> Pos:
        """One step this way from (0, 0)."""

    def to_global(self, seat: Seat | int) -> Direction:
        """A direction of that seat's frame, on the board."""

    def to_local(self, seat: Seat | int) -> Direction:
        """A direction of the board, as that seat sees it."""

class Seat(IntEnum):
    """A quarter of the board, clockwise from the top left."""

    RED = 0
    BLUE = 1
    GREEN = 2
    YELLOW = 3

    def next(self) -> Seat:
        """The seat that this one delivers to."""

    def previous(self) -> Seat:
        """The seat that delivers to this one."""

class Action(IntEnum):
    """What a seat does with its turn. Moves are in its local frame."""

    PASS = 0
    REVERSE = 1
    MOVE_RIGHT = 2
    MOVE_TOP = 3
    MOVE_LEFT = 4
    MOVE_BOTTOM = 5

    @staticmethod
    def move(direction: Direction | int) -> Action:
        """The action that moves the beam this way."""

class Pos(NamedTuple):
    """A cell: x to the right, and y down."""

    x: int
    """The column."""

    y: int
    """The row."""

    def step(self, direction: Direction | int) -> Pos:
        """The next cell in a direction."""

    def distance(self, other: tuple[int, int]) -> int:
        """How many moves away another cell is."""

class Rgb(NamedTuple):
    """A colour to draw in."""

    red: int
    """From 0 to 255."""

    green: int
    """From 0 to 255."""

    blue: int
    """From 0 to 255."""

class Packet(NamedTuple):
    """A packet on a belt."""

    pos: Pos
    """The cell that it is on."""

    direction: Direction
    """Where it goes this turn. The belt under it has usually flipped since."""

    value: int
    """What delivering it scores."""

    id: int
    """A number that stays with it. A merge keeps the older packet's."""

class Player(NamedTuple):
    """An occupied seat, in its own local frame."""

    beam: Pos
    """Where its beam is."""

    entrance: int
    """The x of the active belt of its origin lane."""

    score: int
    """Its points so far."""

    delivered: int
    """The packets that it has delivered."""

    dropped: int
    """The packets that fell off its quarter."""

    owed: int
    """The packets that wait in the factory for its origin lane."""

def move_beam(direction: Direction | int) -> None:
    """Moves the beam one cell this turn. A turn's last action is the one that counts."""

def reverse() -> None:
    """Flips the belt under the beam this turn."""

def pass_() -> None:
    """Does nothing this turn, which cancels an earlier action."""

def act(action: Action | int) -> None:
    """Sets this turn's action, in place of any earlier one."""

def turn() -> int:
    """The turn being played, from 0."""

def round() -> int:
    """The round being played, from 1."""

def rounds() -> int:
    """The number of rounds in this game."""

def duration() -> int:
    """The length of this game, in seconds of its own clock."""

def time_left() -> int:
    """Seconds left on the game's clock."""

def next_throw() -> int:
    """Turns until the factory next throws; 0 when it does at the end of this one."""

def local_size() -> int:
    """The width of a zone: 5 by default."""

def beam() -> Pos:
    """Where your beam is."""

def observation() -> list[float]:
    """Your zone as numbers, exactly as the training environments show it."""

def entrance() -> Pos:
    """The belt of your origin lane that turns the next packet into your zone."""

def belt(pos: tuple[int, int]) -> Direction | None:
    """Where a belt sends the next packet; None outside your zone and its two lanes."""

def inactive_belt(pos: tuple[int, int]) -> Direction | None:
    """The direction that a belt is not running in; None if it is one-way or absent."""

def packets() -> list[Packet]:
    """The packets in your zone and its two lanes, oldest first."""

def seat() -> Seat:
    """Your seat."""

def score() -> int:
    """Your points so far."""

def score_of(seat: Seat | int) -> int:
    """A seat's points so far; 0 if it is empty."""

def player(seat: Seat | int) -> Player | None:
    """A seat's beam, entrance and tallies; None if it is empty."""

def mark(pos: tuple[int, int], colour: tuple[int, int, int]) -> None:
    """Outlines a cell in the viewer for this turn, for you alone."""

def label(pos: tuple[int, int], colour: tuple[int, int, int], text: str) -> None:
    """Writes a short text on a cell in the viewer for this turn, for you alone."""
