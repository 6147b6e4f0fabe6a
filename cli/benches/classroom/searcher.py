"""Plays four in a row by random playouts, of which a move's take about 50 ms of native CPython."""

import random

PLAYOUTS = 2700


def wins(columns: list[list[int]], x: int) -> bool:
    y, seat = len(columns[x]) - 1, columns[x][-1]
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
        count = 1
        for sign in (1, -1):
            a, b = x + sign * dx, y + sign * dy
            while 0 <= a < len(columns) and 0 <= b < len(columns[a]) and columns[a][b] == seat:
                a, b, count = a + sign * dx, b + sign * dy, count + 1
        if count >= 4:
            return True
    return False


def playout(view: dict, x: int) -> int:
    columns, seat = [column[:] for column in view["columns"]], view["you"]
    while True:
        columns[x].append(seat)
        if wins(columns, x):
            return 1 if seat == view["you"] else -1
        left = [at for at, column in enumerate(columns) if len(column) < view["rows"]]
        if not left:
            return 0
        x, seat = random.choice(left), 1 - seat


def play(view: dict) -> int:
    each = PLAYOUTS // len(view["open"])
    return max(view["open"], key=lambda x: sum(playout(view, x) for _ in range(each)))
