"""Wraps a package's rules, so that `game check` can probe their forward model.

It poses as a game for one: each action is a probe of docs/json-abi.md, and the view is the answer.
"""

import random
import sys
from typing import Any

from game import Game as Rules  # type: ignore[import-not-found]


def chance() -> tuple[Any, Any]:
    """The generators that live in this module's memory. The referee looks after its own."""
    numpy = sys.modules.get("numpy.random")
    state = numpy and numpy.get_state()
    return random.getstate(), state and (state[0], state[1].tolist(), *state[2:])


def rewind(to: tuple[Any, Any]) -> None:
    random.setstate(to[0])
    if to[1]:
        sys.modules["numpy.random"].set_state(to[1])


def look(game: Any) -> dict[str, Any]:
    seats = game.to_move()
    seats = [] if seats is None else list(seats)
    views = [game.view(seat) for seat in seats]
    return {"to_move": seats, "views": views, "scores": list(game.scores())}


def step(game: Any, actions: dict[str, Any]) -> Any:
    game.step({int(seat): action for seat, action in actions.items()})
    return game


class Game:
    def __init__(self, seats: int, settings: dict[str, Any] | None) -> None:
        self.game: Any = None if settings is None else Rules(seats, settings)
        self.model: Any = None
        self.given = None
        # The first look at a generator seeds it, which must not pass for a draw.
        chance()
        self.answer: Any = [name for name in ("copy", "from_view") if hasattr(Rules, name)]

    def step(self, actions: dict[int, Any]) -> None:
        do, argument = actions[0]["do"], actions[0].get("with")
        if do == "step":
            self.answer = look(step(self.game, argument))
            return
        before = chance()
        if do == "copy":
            self.model = self.game.copy()
        elif do == "from_view":
            self.given, self.model = argument, Rules.from_view(argument)
        elif do == "try":
            step(self.model, argument)
        elif do == "adopt":
            self.game = self.model
        if do != "look" and not hasattr(self.model, "to_move"):
            raise TypeError(f"it must return a Game, not {type(self.model).__name__}")
        shown = look(self.game if do == "look" else self.model)
        self.answer = {**shown, "given": self.given, "drew": chance() != before}
        if self.answer["drew"]:
            rewind(before)

    def to_move(self) -> list[int]:
        return [0]

    def view(self, seat: int) -> Any:
        return self.answer

    def scores(self) -> list[int]:
        return [0]

    def draw(self) -> list[Any]:
        return []
