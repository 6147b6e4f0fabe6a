"""Gymnasium's vector environment: many games, stepped in Rust on threads."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from stallmanite import _native
from stallmanite._rules import Name, Settings

from ._table import SEEDS, OnIllegal, Table, legal_only

MOST_SANDBOXED = 2000
MOST_GAMES = 100_000


class Vector(VectorEnv[Any, Any, Any]):
    """Each game is as in `single`. One that has ended starts again at the next step."""

    def __init__(
        self,
        game: Name,
        num_envs: int,
        opponents: Sequence[Name] = (),
        *,
        seat: str | int = 0,
        settings: Settings = None,
        on_illegal: OnIllegal = "raise",
        threads: int | None = None,
    ) -> None:
        self._table = table = Table(game, settings, on_illegal, None)
        if not table.encoding:
            raise ValueError(
                f"{table.rules.name} has no encode, so its views cannot be made one array"
            )
        own = table.seat_against(opponents, seat)
        seated = sum(player is not None for player in table.players)
        each = seated - 1 + table.is_package * (seated if table.rules.is_for_one else 1)
        most = MOST_SANDBOXED // each if each else MOST_GAMES
        if not 1 <= num_envs <= most:
            raise ValueError(
                f"with these opponents, num_envs must be from 1 to {most}, not {num_envs}"
            )
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        threads = min(threads or os.cpu_count() or 1, num_envs)
        self._batch = _native.Batch(table.rules, table.players, own, num_envs, threads)
        self._choices, self._masks = table.encoding.choices, np.ones((num_envs, 1), np.int8)
        self.num_envs, self.metadata = num_envs, {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.actions = table.actions
        """What each number stands for, in a package that lists its actions."""
        self.single_observation_space = table.observation_space()
        self.single_action_space = table.action_space(own)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._is_reset = False

    @property
    def seeds(self) -> list[int]:
        """The seed of each game that is being played."""
        return self._batch.seeds()

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """One `seed` gives the games that seed and the ones after it."""
        if seed is None:
            seed = self.np_random.integers(SEEDS, size=self.num_envs).tolist()
        seeds = seed if isinstance(seed, Sequence) else range(seed, seed + self.num_envs)
        self._is_reset = False
        arrays = self._batch.reset(list(seeds))
        super().reset(seed=int(seeds[0]))
        self._is_reset = True
        return self._observations(*arrays), {}

    def _observations(self, numbers: bytearray, masks: bytearray) -> dict[str, Any]:
        self._masks = np.frombuffer(masks, np.int8).reshape(self.num_envs, -1)
        shape = (self.num_envs, *self._table.shape)
        return {"observation": np.ndarray(shape, np.float32, numbers), "action_mask": self._masks}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        if not self._is_reset:
            raise _native.Error("call reset() first")
        table, numbers = self._table, np.asarray(actions)
        shape = (self.num_envs, *table.action_shape)
        if numbers.dtype.kind not in "iu" or numbers.shape != shape:
            raise _native.IllegalAction(
                f"the actions must be whole numbers of the shape {shape}, "
                f"not {numbers.dtype} of {numbers.shape}"
            )
        if table.action_shape and not table.is_strict:
            numbers = legal_only(numbers, self._masks, self._choices)
        arrays, rewards, ended = self._batch.step(
            numbers.astype(np.int64, copy=False).tobytes(), table.is_strict
        )
        gains, over = (
            np.frombuffer(rewards, np.float64).copy(),
            np.frombuffer(ended, np.bool_).copy(),
        )
        return self._observations(*arrays), gains, over, np.zeros(self.num_envs, np.bool_), {}
