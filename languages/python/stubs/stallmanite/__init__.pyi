"""The calls of every game. `play()` runs once a turn, and `print` writes to the turn's log."""

from collections.abc import Iterable
from typing import TypeVar

from . import conveyor as conveyor
from . import diplomacy as diplomacy

_Number = TypeVar("_Number", int, float)

def log(*values: object, sep: str = " ", end: str = "\n") -> None:
    """The same as `print`."""

def random(max: int) -> int:
    """A number from 0 to max - 1. The same seed gives the same numbers."""

def fuel_left() -> int:
    """What is left of this turn's own fuel."""

def bank_left() -> int:
    """The fuel left in the game's bank, of which one turn may draw three turns' worth."""

def param(name: str, default: _Number) -> _Number:
    """The number given with `--param NAME=VALUE`, or else `default`, as in every contest."""

def save_int(name: str, value: int) -> None:
    """Keeps a 32-bit integer for the rest of the game, even through lost turns."""

def recover_int(name: str) -> int | None:
    """The integer last saved under this name, or None."""

def save_tab(name: str, values: Iterable[int]) -> None:
    """Keeps a copy of a list of 32-bit integers, as `save_int` keeps one."""

def recover_tab(name: str) -> list[int] | None:
    """A copy of the list last saved under this name, or None."""
