"""Bots that run in this Python."""

import contextlib
import importlib.util
import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from . import _native
from ._rules import to_json


@dataclass(frozen=True)
class NativeFile:
    """A bot's file that is to run in this Python."""

    name: str
    main: Path


def _write(folder: Path, files: dict[str, bytes]) -> Path:
    for path, content in files.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    return folder


class Surroundings:
    """What a bot's file finds around it: its folder, its game's library and its own modules."""

    def __init__(self, main: Path, rules: _native.Rules) -> None:
        self.main, self.scratch = main, tempfile.TemporaryDirectory(prefix="stallmanite-")
        files = dict(rules.library())
        game = _write(Path(self.scratch.name, "game"), files)
        data = {
            path: content
            for path, content in files.items()
            if not path.startswith("lib/") and not path.endswith((".py", ".js", ".mjs"))
        }
        # The game's data lies beside the bot's, and must not be written into the author's folder.
        self.folder = main.parent
        if data:
            self.folder = _write(
                Path(self.scratch.name, "bot"), data | dict(_native.files_of(main))
            )
        self.paths = [str(main.parent), str(game / "lib"), str(game)]
        self.modules: dict[str, ModuleType] = {}

    def _is_own(self, name: str) -> bool:
        """By its place, since a virtual environment may lie inside the bot's folder."""
        module, top = sys.modules.get(name), name.partition(".")[0]
        file = Path(
            getattr(module, "__file__", None)
            or next(iter(vars(module or sys).get("__path__", [])), "")
        )
        homes = [Path(path, top) for path in self.paths]
        return any(
            file.with_name(file.stem or "_") == home or home in file.parents for home in homes
        )

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        """Two bots may each have a `helper.py`, so a bot's modules are there only in its turns."""
        folder, before = os.getcwd(), dict(sys.modules)
        sys.modules.update(self.modules)
        count, sys.path[:0] = len(sys.modules), self.paths
        os.chdir(self.folder)
        try:
            yield
        finally:
            os.chdir(folder)
            for path in self.paths:
                sys.path.remove(path)
            if len(sys.modules) != count:
                own = filter(self._is_own, sys.modules.keys() - before.keys())
                self.modules.update({name: sys.modules[name] for name in own})
            for name in self.modules:
                sys.modules.pop(name, None)
            sys.modules.update({name: before[name] for name in self.modules.keys() & before.keys()})

    def load(self) -> Callable[..., object]:
        """Runs the bot's start-up. Its surroundings must have been entered."""
        name = self.main.stem + "_" * (self.main.stem in sys.stdlib_module_names)
        specification = importlib.util.spec_from_file_location(name, self.main)
        assert specification and specification.loader
        module = sys.modules[name] = importlib.util.module_from_spec(specification)
        self.modules[name] = module
        specification.loader.exec_module(module)
        play: object = getattr(module, "play", None)
        if not callable(play):
            raise _native.Error(f"{self.main} has no function called play")
        return play


class Player:
    """One seat's native bot, through a game or its tie-break."""

    def __init__(
        self, bot: NativeFile | Callable[..., object], game: _native.Match, seat: int
    ) -> None:
        self.bot, self.game, self.seat = bot, game, seat
        self.guest, self.takes_view = game.guest(seat), game.rules.abi == "json"
        self.restart()

    def restart(self) -> None:
        """A file starts again with fresh memory. A function keeps what it has."""
        self.play, self.surroundings = None, None
        if isinstance(self.bot, NativeFile):
            self.surroundings = Surroundings(self.bot.main, self.game.rules)
        else:
            self.play = self.bot

    def answer(self, call: Callable[..., object] = lambda play, *view: play(*view)) -> bytes:
        """Plays a turn, in which `call` calls the bot."""
        view = self.game.view(self.seat)

        def turn() -> Any:
            if self.surroundings and not self.play:
                self.play = self.surroundings.load()
            return call(self.play, *([json.loads(view)] if self.takes_view else []))

        with self.surroundings.entered() if self.surroundings else contextlib.nullcontext():
            returned, answer = self.guest.play(view, turn)
        return to_json(returned).encode() if self.takes_view else answer
