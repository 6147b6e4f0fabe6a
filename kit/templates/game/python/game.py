"""The rules. Try them with `stallmanite game check .`"""

from typing import Any

import stallmanite


class Game:
    def __init__(self, seats: int, settings: dict[str, Any]) -> None:
        self.stones: int = settings["stones"] + stallmanite.random(6)
        self.seat = 0

    def to_move(self) -> list[int]:
        """The seats that act now, together; none when the game is over."""
        return [self.seat] if self.stones > 0 else []

    def view(self, seat: int) -> dict[str, int]:
        """All that this seat may know."""
        return {"you": seat, "stones": self.stones}

    def step(self, actions: dict[int, Any]) -> dict[int, Any] | None:
        """Actions come from strangers, so they may be anything. A lost turn's is None."""
        seat, taken = self.seat, actions[self.seat]
        if type(taken) is not int or not 1 <= taken <= min(3, self.stones):
            # Losing a turn must never help, so the other seat takes the whole pile.
            self.stones, self.seat = 0, 1 - seat
            return {seat: {"refused": f"{taken!r} stones cannot be taken, so you lose"}}
        self.stones -= taken
        if self.stones > 0:
            self.seat = 1 - seat
        return None

    def scores(self) -> list[int]:
        return [int(self.stones == 0 and seat == self.seat) for seat in (0, 1)]

    def draw(self) -> list[dict[str, Any]]:
        """Only the viewer calls it, and it must not change the game."""
        label, colour = f"{self.stones} left", f"seat:{self.seat}"
        shapes = [{"shape": "text", "x": 400, "y": 60, "text": label, "size": 40, "fill": colour}]
        for n in range(self.stones):
            x, y = 50 + 50 * (n % 15), 160 + 70 * (n // 15)
            shapes.append({"shape": "circle", "x": x, "y": y, "radius": 20, "fill": "#9aa7b8"})
        return shapes

    # These two are optional. With them, a bot can search: `from game import Game`.

    @staticmethod
    def from_view(view: dict[str, int]) -> "Game":
        """A game that agrees with the view. Draw by chance whatever the view hides."""
        game = Game.__new__(Game)
        game.stones, game.seat = view["stones"], view["you"]
        return game

    def copy(self) -> "Game":
        """Lists and dicts that `step` changes must be copied too."""
        game = Game.__new__(Game)
        vars(game).update(vars(self))
        return game
