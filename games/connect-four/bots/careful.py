"""Wins if it can, blocks if it must, and never plays under the other's winning cell."""

import random


def completes(columns: list[list[int]], x: int, y: int, seat: int) -> bool:
    """Whether a disc of this seat at (x, y) would make four in a line."""
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
        length = 1
        for way in (1, -1):
            u, v = x + way * dx, y + way * dy
            while 0 <= u < len(columns) and 0 <= v < len(columns[u]) and columns[u][v] == seat:
                length, u, v = length + 1, u + way * dx, v + way * dy
        if length >= 4:
            return True
    return False


def play(view: dict) -> int:
    columns, you = view["columns"], view["you"]

    def merit(x: int) -> tuple[bool, bool, bool, float]:
        y = len(columns[x])
        return (
            completes(columns, x, y, you),
            completes(columns, x, y, 1 - you),
            y + 1 == view["rows"] or not completes(columns, x, y + 1, 1 - you),
            3 * random.random() - abs(x - len(columns) // 2),
        )

    return max(view["open"], key=merit)
