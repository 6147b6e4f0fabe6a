"""Looks a few moves ahead, with alpha-beta search.

A set of cells is an integer with a bit for each, column by column, and a spare bit above each.
"""

import random

from stallmanite import fuel_left

WON = 1000
# Enough fuel to finish a search that looks no further.
SPARE = 5_000_000


class Search:
    def __init__(self, width: int, rows: int) -> None:
        self.stride = rows + 1
        self.columns = [((1 << rows) - 1) << (x * self.stride) for x in range(width)]
        self.board = sum(self.columns)
        self.bottom = sum(1 << (x * self.stride) for x in range(width))
        self.order = sorted(range(width), key=lambda x: abs(x - width // 2) + 1.5 * random.random())

    def threats(self, discs: int, taken: int) -> int:
        """The free cells that would give these discs four in a line."""
        cells = (discs << 1) & (discs << 2) & (discs << 3)
        for step in (self.stride - 1, self.stride, self.stride + 1):
            before, after = discs << step, discs >> step
            cells |= before & (before << step) & (after | before << 2 * step)
            cells |= after & (after >> step) & (before | after >> 2 * step)
        return cells & self.board & ~taken

    def best(self, mine: int, theirs: int, depth: int, low: int, high: int) -> tuple[int, int]:
        """The position's worth to the mover, and the cell to play."""
        taken = mine | theirs
        playable = (taken + self.bottom) & self.board
        wins, losses = self.threats(mine, taken), self.threats(theirs, taken)
        if wins & playable:
            return WON + depth, wins & playable
        if depth == 0 or not playable or fuel_left() < SPARE:
            return wins.bit_count() - losses.bit_count(), playable
        choice = moves = losses & playable or playable
        for x in self.order:
            if cell := moves & self.columns[x]:
                worth = -self.best(theirs, mine | cell, depth - 1, -high, -low)[0]
                if worth > low:
                    low, choice = worth, cell
                if low >= high:
                    break
        return low, choice


def play(view: dict) -> int:
    search = Search(len(view["columns"]), view["rows"])
    discs = [0, 0]
    for x, column in enumerate(view["columns"]):
        for y, seat in enumerate(column):
            discs[seat] |= 1 << (x * search.stride + y)
    # A wider board leaves fuel for less depth.
    depth = 4 if len(view["open"]) <= 7 else 2
    _, cell = search.best(discs[view["you"]], discs[1 - view["you"]], depth, -2 * WON, 2 * WON)
    return (cell.bit_length() - 1) // search.stride
