"""The referee's own rules, to look ahead with. Cells are global, but for beams."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from . import Action, Direction, Packet, Player, Pos, Seat

class Event(NamedTuple):
    """Something that happened in a step. A field that does not apply is None."""

    kind: Literal["reversed", "dropped", "bounced", "delivered", "merged", "thrown"]
    """What happened."""

    pos: Pos | None
    """Where, or for a packet that bounced or dropped, the cell it aimed at."""

    seat: Seat | None
    """In whose quarter."""

    packet: int | None
    """The packet's id."""

    value: int | None
    """What a packet that was delivered or dropped was worth."""

    into: int | None
    """The id of the older packet in a merge."""

class State:
    """A copy of the game, yours to change."""

    def clone(self) -> State:
        """Another copy, to try something else in."""

    def step(
        self,
        actions: Action | Sequence[Action] | None = None,
        chance: Callable[[Seat, int], int] | None = None,
    ) -> None:
        """Plays a turn with your action, or all four. chance(seat, n) guesses a new entrance."""

    def step_observed(
        self,
        actions: Action | Sequence[Action] | None = None,
        chance: Callable[[Seat, int], int] | None = None,
    ) -> list[Event]:
        """Plays a turn as `step` does, and lists what happened."""

    def retain_packets(self, keep: Callable[[Packet], object]) -> None:
        """Forgets the packets that do not matter, which makes each step cheaper."""

    def turn(self) -> int:
        """The turn about to be played."""

    def round(self) -> int:
        """Its round, from 1."""

    def next_throw(self) -> int:
        """Turns until the factory next throws."""

    def time_left(self) -> int:
        """Seconds left on the game's clock."""

    def is_over(self) -> bool:
        """Whether the last turn has been played."""

    def player(self, seat: Seat | int) -> Player | None:
        """A seat's beam, entrance and tallies; None if it is empty."""

    def packets(self) -> list[Packet]:
        """Every packet, oldest first."""

    def belt(self, pos: tuple[int, int]) -> Direction | None:
        """Where a belt sends the next packet; None where there is no belt."""

    def inactive_belt(self, pos: tuple[int, int]) -> Direction | None:
        """The direction that a belt is not running in; None if it is one-way or absent."""

def now() -> State:
    """The game as it stands at the start of this turn."""
