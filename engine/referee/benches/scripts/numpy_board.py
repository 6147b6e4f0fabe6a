"""A search on a numpy board, as Kaggle's course teaches it. Its argument is a number of turns."""

import importlib
import sys
from typing import Any

np: Any = importlib.import_module("numpy")
ROWS, COLUMNS, LINE = 6, 7, 4
VALUES = {(3, 0): 1, (4, 0): 10_000, (0, 3): -100, (0, 4): -10_000}
CELLS = [0] * 28 + [0, 0, 2, 1, 0, 0, 0] + [0, 1, 1, 2, 2, 0, 0]


def dropped(board: Any, column: int, mark: int) -> Any:
    after = board.copy()
    after[np.flatnonzero(board[:, column] == 0)[-1], column] = mark
    return after


def value(board: Any) -> int:
    windows = [board[y, x : x + LINE] for y in range(ROWS) for x in range(COLUMNS - 3)]
    windows += [board[y : y + LINE, x] for y in range(ROWS - 3) for x in range(COLUMNS)]
    for y in range(ROWS - 3):
        for x in range(COLUMNS - 3):
            windows.append(board[range(y, y + LINE), range(x, x + LINE)])
            windows.append(np.fliplr(board[y : y + LINE, x : x + LINE]).diagonal())
    counts = ((np.count_nonzero(window == 1), list(window).count(2)) for window in windows)
    return sum(VALUES.get(count, 0) for count in counts)


def search(board: Any, depth: int, mark: int) -> int:
    if depth == 0:
        return value(board)
    values = [search(dropped(board, x, mark), depth - 1, 3 - mark) for x in range(COLUMNS)]
    return int(np.max(values) if mark == 1 else np.min(values))


def play() -> None:
    board = np.asarray(CELLS).reshape(ROWS, COLUMNS)
    print([search(dropped(board, x, 1), 1, 2) for x in range(COLUMNS)])


if __name__ == "__main__":
    for _ in range(int(sys.argv[1])):
        play()
