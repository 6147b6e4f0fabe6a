"""What all the environments share: a game, its encoding, and the episode that is being played."""

import functools
import json
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from stallmanite import _native, _rules
from stallmanite._game import Game
from stallmanite._rules import Name, Settings

from ._spaces import Choice, Choices, Json, Mask, Masked

OnIllegal = Literal["raise", "lose"]
Players = list[_native.Bot | str | None]
RENDER_MODES = ["human", "html", "ansi"]
LEARNER = "learner"
SEEDS = 1 << 53
# On a small view, `json.loads` spends most of its time looking for an encoding and for spaces.
_decode = json.JSONDecoder().raw_decode


class Table:
    def __init__(
        self, game: Name, settings: Settings, on_illegal: OnIllegal, render_mode: str | None
    ) -> None:
        if on_illegal not in ("raise", "lose"):
            raise ValueError(f'on_illegal must be "raise" or "lose", not {on_illegal!r}')
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode must be one of {RENDER_MODES}, not {render_mode!r}")
        self.rules = _rules.find(game, settings)
        self.encoding = _native.Encoding.of(self.rules)
        self.is_strict, self.render_mode = on_illegal == "raise", render_mode
        self.is_package = self.rules.abi == "json"
        self.shape = self.encoding.shape if self.encoding else []
        self.action_shape = (
            (len(self.encoding.choices),) if self.rules.abi == "diplomacy" and self.encoding else ()
        )
        self._answers = [text.encode() for text in self.encoding and self.encoding.actions or []]
        self.players: Players = []
        self.to_move: list[int] = []
        self._match: _native.Match | None = None
        self._scores: dict[int, int] = {}
        self._seen: dict[int, Any] = {}
        self._position: Any = None
        self._spaces: list[Masked] = []
        self._stale_samples: dict[int, Any] = {}

    def seat_learners(self, count: int | None) -> list[str]:
        """Gives so many seats to learners, or all, and returns their names."""
        count = (1 if self.rules.is_for_one else len(self.rules.seats)) if count is None else count
        self.players = [None if bot is None else LEARNER for bot in self.rules.deal(count)]
        return [seat for seat, player in zip(self.rules.seats, self.players, strict=True) if player]

    def seat_against(self, opponents: Sequence[Name], seat: str | int) -> int:
        """Seats a learner, and the opponents in turn, and returns the learner's seat."""
        if isinstance(opponents, str | os.PathLike):
            raise TypeError(f"opponents must be a list, such as [{opponents!r}]")
        names = self.seat_learners(1 + len(opponents))
        if seat not in (*names, *range(len(names))):
            raise ValueError(f"seat must be one of {', '.join(names)}, not {seat!r}")
        own = names.index(seat) if isinstance(seat, str) else seat
        others = [at for at in range(len(names)) if at != own]
        bots = [
            self.rules.load(os.fspath(bot)) for bot in opponents or ["house:random"][: len(others)]
        ]
        for order, at in enumerate(others):
            self.players[at] = bots[order % len(bots)]
        return own

    def observation_space(self) -> spaces.Space[Any]:
        if not self.encoding:
            return Json()
        low, high = self.encoding.bounds
        numbers = spaces.Box(low, high, self.shape, np.float32)
        mask = spaces.Box(0, 1, [sum(self.encoding.choices)], np.int8)
        return spaces.Dict({"observation": numbers, "action_mask": mask})

    def action_space(self, seat: int) -> spaces.Space[Any]:
        if not self.encoding:
            return Json()
        space = (
            Choices(self.encoding.choices)
            if self.action_shape
            else Choice(self.encoding.choices[0])
        )
        space.current = functools.partial(self.mask, seat)
        self._spaces.append(space)
        return space

    @property
    def actions(self) -> list[Any] | None:
        return [json.loads(answer) for answer in self._answers] or None

    @property
    def match(self) -> _native.Match:
        if self._match is None:
            raise _native.Error("call reset() first")
        return self._match

    def start(self, seed: int) -> None:
        self._match = self.rules.start(self.players, seed, False)
        self._stale_samples = {id(it.last_sample): it.last_sample for it in self._spaces}
        self._scores = {
            seat: 0 for seat, player in enumerate(self.players) if isinstance(player, str)
        }
        self._advance()

    def _advance(self) -> None:
        self._seen, self._position = {}, None
        self.to_move = self.match.advance(False)

    def observe(self, seat: int) -> Any:
        if not self.encoding:
            return self.view(seat)
        if seat not in self._seen:
            numbers, mask = self.encoding.observe(self.match, seat, seat in self.to_move)
            self._seen[seat] = {
                "observation": np.ndarray(self.shape, np.float32, numbers),
                "action_mask": np.ndarray(len(mask), np.int8, mask),
            }
        return self._seen[seat]

    def mask(self, seat: int) -> Mask | None:
        return self.observe(seat)["action_mask"] if seat in self.to_move else None

    def view(self, seat: int) -> Any:
        """A package shows a view only to a seat that acts. A built-in game hides nothing."""
        if self.is_package:
            return _decode(self.match.view(seat).decode())[0] if seat in self.to_move else None
        self._position = self._position or json.loads(self.match.position())
        return self._position

    def answer(self, seat: int, action: Any) -> bytes:
        """It raises `IllegalAction` before anything has moved."""
        if not self.encoding:
            return _rules.to_json(action).encode()
        is_listed = type(action) in (int, np.int64) and 0 <= action < len(self._answers)
        if is_listed and self.observe(seat)["action_mask"][action]:
            return self._answers[int(action)]
        numbers = np.asarray(action)
        if numbers.dtype.kind not in "iu" or numbers.shape != self.action_shape:
            wanted = (
                f"{self.action_shape[0]} whole numbers" if self.action_shape else "a whole number"
            )
            raise _native.IllegalAction(f"an action is {wanted}, not {action!r}")
        # Gymnasium's checker samples, resets and then steps, and means any action by that.
        is_stale = id(action) in self._stale_samples
        if self.action_shape and (is_stale or not self.is_strict):
            numbers = legal_only(numbers, self.observe(seat)["action_mask"], self.encoding.choices)
        elif is_stale and not (mask := self.observe(seat)["action_mask"])[action]:
            numbers = np.asarray(action := mask.argmax())
        answer = self.encoding.answer(
            self.match, seat, numbers.astype(np.int64, copy=False).tobytes()
        )
        if self.is_package and self.is_strict and not self.observe(seat)["action_mask"][action]:
            raise _native.IllegalAction(
                f"{self.rules.seats[seat]} may not play {action} now, which is {answer.decode()}"
            )
        return answer

    def step(self, answers: Mapping[int, bytes]) -> dict[int, float]:
        """Plays a turn, and any that only opponents have. A reward is the gain in score."""
        match = self.match
        if self.to_move:
            match.step(answers)
            is_judged = self.is_package and self.is_strict
            objection = is_judged and next(filter(None, map(match.objection, answers)), None)
            self._advance()
            if objection:
                raise _native.IllegalAction(objection)
        gains, scores = {}, self._scores
        for seat, before in scores.items():
            scores[seat] = match.score(seat)
            gains[seat] = float(scores[seat] - before)
        return gains

    def game(self) -> Game:
        return Game(self.match.outcome())

    def render(self) -> str | None:
        if self.render_mode == "ansi":
            return json.dumps(json.loads(self.match.position()), indent=1)
        if self.render_mode == "html":
            return self.match.outcome().page()
        if "ipykernel" in sys.modules:
            sys.modules["IPython.display"].display(self.game())
        else:
            self.game().watch()
        return None


def legal_only(numbers: Any, mask: Any, choices: Sequence[int]) -> Any:
    """Diplomacy's illegal orders become holds, as they do in the rules."""
    places = np.cumsum([0, *choices[:-1]]) + numbers
    exists = (numbers >= 0) & (numbers < choices)
    return np.where(~exists | np.take_along_axis(mask, places * exists, -1), numbers, 0)


def over() -> _native.Error:
    return _native.Error("the game is over: call reset() to start another")
