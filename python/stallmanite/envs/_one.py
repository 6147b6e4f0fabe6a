"""Gymnasium's environment: one learner among bots in the sandbox."""

from collections.abc import Sequence
from typing import Any

import gymnasium
from stallmanite._game import Game
from stallmanite._rules import Name, Settings

from ._table import RENDER_MODES, SEEDS, OnIllegal, Table, over


class Single(gymnasium.Env[Any, Any]):
    """Seats that the game needs, and that have no opponent, go to `house:random`."""

    def __init__(
        self,
        game: Name,
        opponents: Sequence[Name] = (),
        *,
        seat: str | int = 0,
        settings: Settings = None,
        on_illegal: OnIllegal = "raise",
        render_mode: str | None = None,
    ) -> None:
        self._table = table = Table(game, settings, on_illegal, render_mode)
        self._seat = table.seat_against(opponents, seat)
        self._is_over = False
        self.metadata, self.render_mode = (
            {"render_modes": RENDER_MODES, "render_fps": 4},
            render_mode,
        )
        self.actions = table.actions
        """What each number stands for, in a package that lists its actions."""
        self.observation_space = table.observation_space()
        self.action_space = table.action_space(self._seat)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        self._table.start(int(self.np_random.integers(SEEDS)) if seed is None else seed)
        super().reset(seed=seed)
        self._is_over = False
        return self._table.observe(self._seat), {"view": self._table.view(self._seat)}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        table, seat = self._table, self._seat
        if self._is_over:
            raise over()
        reward = table.step({seat: table.answer(seat, action) for seat in table.to_move})[seat]
        self._is_over = not table.to_move
        return table.observe(seat), reward, self._is_over, False, {"view": table.view(seat)}

    def action_masks(self) -> Any:
        """The legal actions, under the name that sb3-contrib's `MaskablePPO` looks for."""
        return self._table.observe(self._seat)["action_mask"].astype(bool)

    def game(self) -> Game:
        """The game so far, with its viewer, and its replay once it is over."""
        return self._table.game()

    def render(self) -> Any:
        return self._table.render()
