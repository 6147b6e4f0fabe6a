"""A search-heavy bot. Run as a program, it plays as many turns as its argument says."""

import heapq
import sys
from collections import deque
from dataclasses import dataclass

SIZE = 12
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


@dataclass(frozen=True)
class Cell:
    x: int
    y: int


def breadth_first(start: tuple[int, int]) -> int:
    distances, queue = {start: 0}, deque([start])
    while queue:
        x, y = queue.popleft()
        for dx, dy in STEPS:
            to = (x + dx, y + dy)
            if 0 <= to[0] < SIZE and 0 <= to[1] < SIZE and to not in distances:
                distances[to] = distances[x, y] + 1
                queue.append(to)
    return sum(distances.values())


def cheapest_first(start: Cell) -> int:
    costs, heap = {start: 0}, [(0, start.x, start.y)]
    while heap:
        cost, x, y = heapq.heappop(heap)
        for dx, dy in STEPS:
            to = Cell(x + dx, y + dy)
            if 0 <= to.x < SIZE and 0 <= to.y < SIZE and to not in costs:
                costs[to] = cost + 1 + to.x * to.y % 3
                heapq.heappush(heap, (costs[to], to.x, to.y))
    return sum(costs.values())


def play() -> None:
    print(sum(breadth_first((x, 3)) for x in range(4)) + cheapest_first(Cell(5, 5)))


if __name__ == "__main__":
    for _ in range(int(sys.argv[1])):
        play()
