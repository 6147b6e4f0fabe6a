"""Does whatever is likeliest to be right, supposing that the bids say nothing of the dice."""

from math import comb
from typing import Any


def chance(view: dict[str, Any], count: int, face: int) -> float:
    """That a bid is true."""
    wild = view["wild_ones"]
    own = sum(die == face or (wild and die == 1) for die in view["dice"])
    hidden, p = sum(view["counts"]) - len(view["dice"]), (2 if wild else 1) / 6
    enough = range(max(0, count - own), hidden + 1)
    return sum(comb(hidden, n) * p**n * (1 - p) ** (hidden - n) for n in enough)


def play(view: dict[str, Any]) -> object:
    last = (view["bids"][-1]["count"], view["bids"][-1]["face"]) if view["bids"] else (0, 6)
    bids = [(last[0] + (face <= last[1]), face) for face in range(1 + view["wild_ones"], 7)]
    count, face = max(bids, key=lambda bid: chance(view, *bid))
    is_possible = count <= sum(view["counts"])
    if view["bids"] and (not is_possible or 1 - chance(view, *last) > chance(view, count, face)):
        return "call"
    return {"count": count, "face": face}
