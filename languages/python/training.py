"""What scripts/profile-python runs, beside CPython's own tests: the kinds of work that bots do."""

import heapq
import itertools
import math
import random
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, replace
from functools import lru_cache

Cell = tuple[int, int]
SIZE = 5
LINES = [
    [(x + dx * i, y + dy * i) for i in range(4)]
    for x, y in itertools.product(range(SIZE), repeat=2)
    for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]
    if 0 <= x + 3 * dx < SIZE and 0 <= y + 3 * dy < SIZE
]


class Board:
    def __init__(self, rows: list[list[str]], mover: str) -> None:
        self.rows, self.mover = rows, mover

    def moves(self) -> list[Cell]:
        return [
            (x, y) for y, row in enumerate(self.rows) for x, mark in enumerate(row) if mark == "."
        ]

    def after(self, move: Cell) -> "Board":
        rows = [row[:] for row in self.rows]
        rows[move[1]][move[0]] = self.mover
        return Board(rows, "o" if self.mover == "x" else "x")

    def value(self) -> int:
        total = 0
        for line in LINES:
            marks = [self.rows[y][x] for x, y in line]
            if all(mark != self.mover for mark in marks):
                total -= (4 - marks.count(".")) ** 2
            else:
                total += sum(mark == self.mover for mark in marks)
        return total


def search(board: Board, depth: int, alpha: float, beta: float, seen: dict[str, float]) -> float:
    key = "".join(map("".join, board.rows))
    if depth == 0 or key in seen:
        return seen.setdefault(key, board.value())
    for move in sorted(board.moves(), key=lambda it: abs(it[0] - 2) + abs(it[1] - 2)):
        alpha = max(alpha, -search(board.after(move), depth - 1, -beta, -alpha, seen))
        if alpha >= beta:
            break
    return alpha


def playouts(start: Board, count: int) -> None:
    visits: Counter[Cell] = Counter()
    wins: dict[Cell, float] = defaultdict(float)
    for played in range(1, count):
        first = max(
            start.moves(),
            key=lambda it: (wins[it] + math.sqrt(math.log(played))) / (visits[it] + 1e-9),
        )
        board = start.after(first)
        while moves := board.moves():
            board = board.after(random.choice(moves))
        visits[first] += 1
        wins[first] += board.value() > 0


@dataclass(frozen=True, order=True)
class Walker:
    cost: int
    x: int
    y: int


def paths(walls: set[Cell]) -> None:
    queue, reached = deque([(0, 0)]), {(0, 0): 0}
    while queue:
        x, y = queue.popleft()
        for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if min(cell) >= 0 and max(cell) < 30 and cell not in walls and cell not in reached:
                reached[cell] = reached[x, y] + 1
                queue.append(cell)
    heap, done = [Walker(0, 0, 0)], set()
    while heap:
        it = heapq.heappop(heap)
        if (it.x, it.y) in reached and (it.x, it.y) not in done:
            done.add((it.x, it.y))
            heapq.heappush(heap, replace(it, cost=it.cost + 1, x=it.x + 1))
            heapq.heappush(heap, Walker(it.cost + 2, it.x, it.y + 1))


@lru_cache(maxsize=4096)
def bits(mask: int, depth: int) -> int:
    if depth == 0:
        return (mask & (mask >> 7) ^ mask << 1).bit_count() % 5
    return min(bits(mask | 1 << (depth * 7 + shift), depth - 1) for shift in range(6))


random.seed(1)
for _ in range(12):
    empty = Board([["."] * SIZE for _ in range(SIZE)], "x")
    search(empty, 4, -math.inf, math.inf, {})
    playouts(empty, 1500)
    for _ in range(40):
        paths({(random.randrange(1, 30), random.randrange(1, 30)) for _ in range(150)})
    bits(random.getrandbits(40), 7)
