"""Three usual ways to think about connect-four. Each does the same work whenever it is called."""

import math
import random
import sys
import time
from collections.abc import Callable

Columns = list[list[int]]

LINES = [
    [(x + n * dx, y + n * dy) for n in range(4)]
    for x in range(7)
    for y in range(6)
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
    if x + 3 * dx < 7 and 0 <= y + 3 * dy < 6
]


def worth(columns: Columns, seat: int) -> int:
    total = 0
    for line in LINES:
        cells = [columns[x][y] if y < len(columns[x]) else None for x, y in line]
        total += cells.count(seat) ** 2 - cells.count(1 - seat) ** 2
    return total


def negamax(columns: Columns, seat: int, depth: int) -> int:
    if depth == 0:
        return worth(columns, seat)
    after = ([c + [seat] * (i == x) for i, c in enumerate(columns)] for x in range(7))
    return max(-negamax(board, 1 - seat, depth - 1) for board in after)


def has_four(discs: int) -> bool:
    for step in (1, 6, 7, 8):
        pairs = discs & discs >> step
        if pairs & pairs >> 2 * step:
            return True
    return False


def solve(mine: int, taken: int, depth: int, known: dict[tuple[int, int], int]) -> int:
    if has_four(taken ^ mine):
        return -1
    if depth == 0:
        return 0
    if (mine, taken) not in known:
        after = [taken | taken + (1 << 7 * x) for x in range(7) if not taken >> 7 * x + 5 & 1]
        known[mine, taken] = max(-solve(taken ^ mine, it, depth - 1, known) for it in after)
    return known[mine, taken]


class Board:
    def __init__(self) -> None:
        self.cells = [[-1] * 6 for _ in range(7)]
        self.heights = [0] * 7
        self.seat = 0

    def drop(self, x: int) -> bool:
        """Whether it wins."""
        y, seat = self.heights[x], self.seat
        self.cells[x][y], self.heights[x], self.seat = seat, y + 1, 1 - seat
        for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
            length = 1
            for way in (1, -1):
                u, v = x + way * dx, y + way * dy
                while 0 <= u < 7 and 0 <= v < 6 and self.cells[u][v] == seat:
                    length, u, v = length + 1, u + way * dx, v + way * dy
            if length >= 4:
                return True
        return False


def playouts(count: int) -> int:
    chance, wins, tries = random.Random(1), [1] * 7, [1] * 7
    for n in range(count):
        board = Board()
        x = first = max(
            range(7), key=lambda x: wins[x] / tries[x] + math.sqrt(math.log(n + 1) / tries[x])
        )
        while not board.drop(x) and (moves := [x for x in range(7) if board.heights[x] < 6]):
            x = chance.choice(moves)
        wins[first] += board.seat
        tries[first] += 1
    return sum(wins)


WORK: dict[str, Callable[[], int]] = {
    "lists": lambda: negamax([[], [], [0], [1, 0], [1], [], []], 0, 2),
    "bitboards": lambda: solve(0, 0, 4, {}),
    "playouts": lambda: playouts(50),
}


def think(clock: Callable[[], float]) -> None:
    """Prints how often each kind of work fits into 200 ms."""
    for name, work in WORK.items():
        start, count = clock(), 0
        while (spent := clock() - start) < 0.2:
            work()
            count += 1
        print(name, count * 0.2 / spent)


def play(view: dict[str, list[int]]) -> int:
    think(time.perf_counter)
    sys.exit()


if __name__ == "__main__":
    think(time.process_time)
