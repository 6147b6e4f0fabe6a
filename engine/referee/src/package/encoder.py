"""Runs a package's `actions`, `encode` and `legal` for the training environments.

It poses as a game for one: each action is a view to encode, and its own view is the answer.
"""

import array
from typing import Any

import numpy as np


def find() -> Any:
    """The rules' module, their class or `lib/encoding.py`: whichever has `encode`."""
    homes: list[Any] = []
    try:
        import game  # type: ignore[import-not-found]

        homes += [game, game.Game]
    except ModuleNotFoundError:
        pass
    try:
        import encoding  # type: ignore[import-not-found]

        homes.append(encoding)
    except ModuleNotFoundError:
        pass
    return next((home for home in homes if hasattr(home, "encode")), None)


def floats(numbers: Any) -> tuple[bytes, Any]:
    """Their bytes as float32, and their shape. A flat list, the commonest, is spared numpy."""
    if type(numbers) is list and numbers and isinstance(numbers[0], int | float):
        return array.array("f", numbers).tobytes(), [len(numbers)]
    whole = np.asarray(numbers, np.float32)
    return whole.tobytes(), whole.shape


class Game:
    def __init__(self, seats: int, settings: dict[str, Any]) -> None:
        self.home = find()
        self.legal = getattr(self.home, "legal", None)
        self.answer: Any = None
        if self.home:
            actions = self.home.actions
            self.answer = list(actions(settings) if callable(actions) else actions)

    def step(self, actions: dict[int, Any]) -> None:
        numbers, shape = floats(self.home.encode(actions[0]))
        legal = self.legal and list(self.legal(actions[0]))
        self.answer = [numbers.hex(), shape, legal]

    def to_move(self) -> list[int]:
        return [0]

    def view(self, seat: int) -> Any:
        return self.answer

    def scores(self) -> list[int]:
        return [0]

    def draw(self) -> list[Any]:
        return []
