"""PettingZoo's environments, in which every seat is a learner's."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Space
from pettingzoo import AECEnv, ParallelEnv  # type: ignore[import-untyped]
from stallmanite import _native
from stallmanite._game import Game
from stallmanite._rules import Name, Settings

from ._table import RENDER_MODES, SEEDS, OnIllegal, Table, over


class Seats:
    """The agents are the game's seats, by name."""

    def __init__(
        self,
        game: Name,
        *,
        seats: int | None = None,
        settings: Settings = None,
        on_illegal: OnIllegal = "raise",
        render_mode: str | None = None,
    ) -> None:
        self._table = table = Table(game, settings, on_illegal, render_mode)
        self.metadata = {
            "name": table.rules.name,
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.possible_agents = table.seat_learners(seats)
        self.agents: list[str] = []
        self.actions = table.actions
        """What each number stands for, in a package that lists its actions."""
        self._seat = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.observation_spaces = {agent: table.observation_space() for agent in self._seat}
        self.action_spaces = {agent: table.action_space(seat) for agent, seat in self._seat.items()}
        self._seeds = np.random.default_rng()

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def _start(self, seed: int | None) -> None:
        self._table.start(int(self._seeds.integers(SEEDS)) if seed is None else seed)
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        self.agents = self.possible_agents[:]

    def _infos(self) -> dict[str, dict[str, Any]]:
        return {agent: {"view": self._table.view(self._seat[agent])} for agent in self.agents}

    def _expect_game(self) -> None:
        if self._table.match and not self.agents:
            raise over()

    def game(self) -> Game:
        """The game so far, with its viewer, and its replay once it is over."""
        return self._table.game()

    def render(self) -> str | None:
        return self._table.render()

    def close(self) -> None:
        """It holds nothing that needs closing."""


class Aec(Seats, AECEnv[str, Any, Any]):  # type: ignore[misc]
    """Seats take turns. Where they act together, each is asked before any of them moves."""

    def reset(self, seed: int | None = None, options: object = None) -> None:
        self._start(seed)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._begin_turn()

    def _begin_turn(self) -> None:
        self._answers: dict[int, bytes] = {}
        self.terminations = dict.fromkeys(self.agents, not self._table.to_move)
        self.infos = self._infos()
        self.agent_selection = self.possible_agents[next(iter(self._table.to_move), 0)]

    def observe(self, agent: str) -> Any:
        return self._table.observe(self._seat[agent])

    def step(self, action: Any) -> None:
        self._expect_game()
        table, agent = self._table, self.agent_selection
        if not table.to_move:
            if action is not None:
                raise _native.Error("the game is over, so the only action is None")
            self._was_dead_step(None)
            return
        self._answers[self._seat[agent]] = table.answer(self._seat[agent], action)
        self._cumulative_rewards[agent] = 0.0
        if len(self._answers) < len(table.to_move):
            self._clear_rewards()
            self.agent_selection = self.possible_agents[table.to_move[len(self._answers)]]
            return
        try:
            self.rewards = dict(zip(self.agents, table.step(self._answers).values(), strict=True))
        finally:
            self._begin_turn()
        self._accumulate_rewards()


class Parallel(Seats, ParallelEnv[str, Any, Any]):  # type: ignore[misc]
    """All seats act at once. The action of a seat that has no turn is ignored."""

    def reset(
        self, seed: int | None = None, options: object = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        self._start(seed)
        return self._observations(), self._infos()

    def _observations(self) -> dict[str, Any]:
        return {agent: self._table.observe(seat) for agent, seat in self._seat.items()}

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        self._expect_game()
        table, agents = self._table, self.possible_agents
        for stray in actions.keys() - agents:
            raise _native.IllegalAction(f"{stray!r} is not one of the seats {', '.join(agents)}")
        for missing in {agents[seat] for seat in table.to_move} - actions.keys():
            raise _native.IllegalAction(f"{missing} has a turn, and was given no action")
        gains = table.step(
            {seat: table.answer(seat, actions[agents[seat]]) for seat in table.to_move}
        )
        rewards, infos = dict(zip(agents, gains.values(), strict=True)), self._infos()
        if not table.to_move:
            self.agents = []
        ended = dict.fromkeys(agents, not table.to_move)
        return self._observations(), rewards, ended, dict.fromkeys(agents, False), infos
