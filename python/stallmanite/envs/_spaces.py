"""Spaces whose samples are legal actions."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

Mask = NDArray[np.int8]
CurrentMask = Callable[[], Mask | None]


class Masked:
    """Given no mask, it samples from the actions that are legal now."""

    current: CurrentMask = staticmethod(lambda: None)
    last_sample: Any = None

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        mask = self.current() if mask is None and probability is None else mask
        self.last_sample = self._draw(mask, probability)
        return self.last_sample

    def _draw(self, mask: Any, probability: Any) -> Any:
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no game to ask."""
        return {name: value for name, value in vars(self).items() if name != "current"}


class Choice(Masked, spaces.Discrete[np.int64]):
    def _draw(self, mask: Mask | None, probability: Any) -> Any:
        if mask is None:
            return spaces.Discrete.sample(self, probability=probability)
        legal = mask.nonzero()[0]
        return legal[int(self.np_random.random() * len(legal))] if len(legal) else np.int64(0)


class Choices(Masked, spaces.MultiDiscrete):
    """Its mask is flat: all of the first number's choices, then the second's, and so on."""

    def __init__(self, choices: Sequence[int]) -> None:
        super().__init__(list(choices))
        self.edges = np.cumsum([0, *choices])

    def _draw(self, mask: Any, probability: Any) -> Any:
        if not isinstance(mask, np.ndarray):
            return spaces.MultiDiscrete.sample(self, mask, probability)
        legal = mask.astype(np.int8, copy=False).view(np.bool_).nonzero()[0]
        if not len(legal):
            return np.zeros(len(self.nvec), np.int64)
        firsts = legal.searchsorted(self.edges)
        draws = self.np_random.random(len(self.nvec)) * (firsts[1:] - firsts[:-1])
        return legal[firsts[:-1] + draws.astype(np.int64)] - self.edges[:-1]


class Json(spaces.Space[Any]):
    """The views or the actions of a package that has no `encode`: anything that JSON can hold."""

    def contains(self, x: Any) -> bool:
        return True

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        raise NotImplementedError("this game has no list of actions, so there is none to sample")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Json)
