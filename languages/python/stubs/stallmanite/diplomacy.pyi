"""Diplomacy. Powers, places and orders are texts: "france", "STP/NC", "A PAR - BUR"."""

from collections.abc import Iterable, Mapping
from typing import Final, Literal, NamedTuple

POWERS: Final[tuple[str, ...]]
"""The seven powers, in the order of their seats."""

PROVINCES: Final[tuple[str, ...]]
"""The codes of all 75 provinces."""

CENTRES: Final[tuple[str, ...]]
"""The 34 supply centres."""

FIRST_YEAR: Final[int]
"""The year in which a game starts."""

CENTRES_TO_WIN: Final[int]
"""A power that owns this many centres wins alone."""

class Phase(NamedTuple):
    """A moment at which orders are given. It prints as S1901M."""

    year: int
    """From 1901."""

    stage: Literal["spring", "spring_retreats", "autumn", "autumn_retreats", "winter"]
    """The part of the year."""

    def is_movement(self) -> bool:
        """Whether units hold, move, support and convoy."""

    def is_retreat(self) -> bool:
        """Whether dislodged units retreat or disband."""

    def is_winter(self) -> bool:
        """Whether powers build or remove units."""

class Unit(NamedTuple):
    """An army or a fleet. It prints as A PAR, and its orders are texts for `order`."""

    power: str
    """Whose it is."""

    kind: Literal["army", "fleet"]
    """"army" or "fleet"."""

    location: str
    """Where it stands, with the coast if its province has two."""

    @staticmethod
    def parse(text: str, power: str) -> Unit:
        """Reads a unit such as "A PAR" or "F STP/NC"."""

    def province(self) -> str:
        """Where it stands, with no coast."""

    def steps(self) -> list[str]:
        """Where it can step to, with no convoy. Two coasts are two steps."""

    def reach(self) -> list[str]:
        """The provinces that it can step to, with no convoy."""

    def distance(self, to: str | Iterable[str]) -> int | None:
        """The fewest steps to a province, or the nearest of several; None with no route."""

    def hold(self) -> str:
        """The order to stay."""

    def move_to(self, to: str) -> str:
        """The order to move."""

    def move_via_convoy(self, to: str) -> str:
        """The order to move by convoy."""

    def support_hold(self, other: Unit) -> str:
        """The order to support a unit where it stands."""

    def support_move(self, other: Unit, to: str) -> str:
        """The order to support a unit's move."""

    def convoy(self, army: Unit, to: str) -> str:
        """The order to carry an army."""

    def retreat_to(self, to: str) -> str:
        """The order to retreat."""

    def disband(self) -> str:
        """The order to disband, in place of a retreat or in winter."""

    def build(self) -> str:
        """The order to build this unit."""

class Order(NamedTuple):
    """An order in its parts. It prints as its text."""

    text: str
    """The order in the usual notation."""

    kind: Literal[
        "hold",
        "move",
        "move_via_convoy",
        "support_hold",
        "support_move",
        "convoy",
        "retreat",
        "disband",
        "build",
        "waive",
    ]
    """What it orders."""

    power: str
    """Who gives it."""

    unit: Unit | None
    """The unit that is ordered; None in a waive."""

    other: Unit | None
    """The unit that it supports or carries."""

    destination: str | None
    """Where it, or that other unit, goes."""

class Report(NamedTuple):
    """What became of one order."""

    phase: Phase
    """When it was given."""

    order: Order
    """The order as it was understood."""

    verdict: str
    """One word, such as "succeeded", "bounced", "cut" or "illegal"."""

    reason: str | None
    """Why it failed, for people."""

    given: bool
    """False for what the rules ordered in its power's place."""

    dislodged: bool
    """Whether the unit was driven out."""

class Position:
    """A board, yours to change: clone it and try orders."""

    @staticmethod
    def opening() -> Position:
        """Spring 1901."""

    @staticmethod
    def empty(phase: Phase | str) -> Position:
        """A board with no units, on which every centre is neutral."""

    def clone(self) -> Position:
        """Another copy, to try something else on."""

    def phase(self) -> Phase:
        """The phase about to be played."""

    def units(self) -> list[Unit]:
        """Every unit but the dislodged."""

    def units_of(self, power: str) -> list[Unit]:
        """A power's units but the dislodged."""

    def units_in(self, provinces: str | Iterable[str]) -> list[Unit]:
        """The units in these provinces."""

    def unit_at(self, province: str) -> Unit | None:
        """The unit in a province, or None."""

    def occupied(self) -> list[str]:
        """The provinces that hold a unit."""

    def occupied_by(self, power: str) -> list[str]:
        """The provinces that hold a unit of this power."""

    def fleets(self) -> list[str]:
        """The provinces that hold a fleet."""

    def centres(self, power: str) -> list[str]:
        """The supply centres that a power owns."""

    def owner(self, province: str) -> str | None:
        """Who owns a centre; None if it is neutral or no centre."""

    def solo(self) -> str | None:
        """The power that owns 18 centres, or None."""

    def has_turn(self, power: str) -> bool:
        """Whether this phase has anything for a power to order."""

    def dislodged(self) -> list[Unit]:
        """The units that must retreat or disband."""

    def retreats(self, unit: Unit) -> list[str]:
        """Where a dislodged unit may retreat to."""

    def convoy_reach(self, army: Unit) -> list[str]:
        """Where the fleets now at sea, of any power, could carry an army."""

    def build_sites(self, power: str) -> list[str]:
        """The home centres that a power owns and no unit stands in."""

    def builds_due(self, power: str) -> int:
        """How many units a power may build in this phase."""

    def removals_due(self, power: str) -> int:
        """How many units a power must remove in this phase."""

    def legal_orders(self, unit: Unit) -> list[str]:
        """Every order that a unit may be given in this phase."""

    def legal_orders_of(self, power: str) -> dict[str, list[str]]:
        """Each province in which a power has something to order, with its legal orders."""

    def legal_builds(self, power: str) -> list[str]:
        """Every build open to a power in this phase."""

    def parse(self, text: str, power: str) -> Order:
        """Reads an order into its parts. It may still be illegal."""

    def check(self, text: str, power: str) -> str | None:
        """Why an order is unreadable or illegal; None if it is legal."""

    def advance(self, orders: Mapping[str, Iterable[str]]) -> None:
        """Plays this phase with each power's list of orders, and moves on to the next."""

    def adjudicate(self, orders: Mapping[str, Iterable[str]]) -> list[Report]:
        """Plays this phase as `advance` does, and says what became of each order."""

    def place(self, unit: Unit) -> None:
        """Adds a unit."""

    def place_dislodged(self, unit: Unit, retreats: str | Iterable[str]) -> None:
        """Adds a dislodged unit, with the provinces open to it."""

    def remove(self, province: str) -> Unit | None:
        """Takes away the unit in a province, and returns it."""

    def set_owner(self, centre: str, owner: str | None) -> None:
        """Gives a centre to a power, or with None makes it neutral."""

def power() -> str:
    """The power that this bot plays, such as "france"."""

def phase() -> Phase:
    """The phase being played."""

def turn() -> int:
    """How many phases have been played, with or without this power."""

def last_year() -> int:
    """The game ends after this year's autumn, unless a power wins sooner."""

def position() -> Position:
    """A copy of the board. Each call builds it again, so keep it for the turn."""

def order(text: str) -> str:
    """Gives an order such as "A PAR - BUR". A later one for the same unit replaces it."""

def observation() -> list[float]:
    """The position as numbers, exactly as the training environments show it."""

def legal_actions() -> list[list[int]]:
    """For each of `PROVINCES`, the numbers that `act` takes there now."""

def act(action: Iterable[int]) -> None:
    """Gives the orders of a training environment's action: one number for each of `PROVINCES`."""

def legal_orders() -> dict[str, list[str]]:
    """Each province in which you have something to order, with its legal orders."""

def last_movement() -> list[Report]:
    """A report for every unit of the last movement phase; none in spring 1901."""

def recent_orders() -> list[Report]:
    """The last movement phase's reports, then the retreats, builds and removals since."""

def province(location: str) -> str:
    """A place's code with no coast: "STP" for "STP/NC"."""

def province_name(province: str) -> str:
    """Its English name: "Paris" for "PAR"."""

def terrain(province: str) -> Literal["land", "coast", "sea"]:
    """What may stand in a province."""

def coasts(province: str) -> list[str]:
    """The two coasts of Bulgaria, Spain or St Petersburg; none elsewhere."""

def is_centre(province: str) -> bool:
    """Whether a province is a supply centre."""

def home_of(province: str) -> str | None:
    """The power that starts with this centre and may build in it, or None."""

def homes(power: str) -> list[str]:
    """A power's home centres."""

def neighbours(province: str) -> list[str]:
    """The provinces that border a province."""

def reach(kind: Literal["army", "fleet"], start: str) -> list[str]:
    """The provinces that such a unit could step to from there."""

def distance(kind: Literal["army", "fleet"], start: str, to: str | Iterable[str]) -> int | None:
    """The fewest steps that such a unit needs on an empty board; None with no route."""
