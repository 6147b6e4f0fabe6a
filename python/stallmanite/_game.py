"""A game that has been played."""

import html
import json
import os
import tempfile
import webbrowser
from pathlib import Path
from typing import Any

from . import _native
from ._rules import Name


class Game(dict[str, Any]):
    """What `stallmanite play --json` prints. In a notebook, it shows its viewer."""

    def __init__(self, outcome: _native.Outcome) -> None:
        super().__init__(json.loads(outcome.result()))
        self._outcome = outcome

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, such as one from another process, is a plain dict."""
        return dict, (dict(self),)

    @property
    def journals(self) -> list[dict[str, Any] | None]:
        """By seat: a sandboxed bot's logs, its fuel in each turn, and its errors."""
        journals: list[dict[str, Any] | None] = json.loads(self._outcome.journals())
        return journals

    def report(self) -> str:
        """What `stallmanite play` prints: how each bot did, and why."""
        return self._outcome.report()

    def save(self, file: Name) -> None:
        """Writes the replay, for `view`, `verify` and `debug`. A name that ends in `.html` gets
        a page with the viewer in it instead."""
        if _native.is_a_bot(file):
            raise ValueError(f"that would overwrite the bot {os.fspath(file)}")
        if Path(file).suffix == ".html":
            Path(file).write_text(self._outcome.page(), encoding="utf-8")
        elif self._outcome.is_unfinished:
            raise _native.Error("a game that is not over has no replay yet")
        else:
            Path(file).write_bytes(self._outcome.replay())

    def watch(self) -> None:
        """Opens it in the browser."""
        file = Path(tempfile.mkdtemp(prefix="stallmanite-")) / "game.html"
        self.save(file)
        webbrowser.open(file.as_uri())

    def _repr_html_(self) -> str:
        page, style = html.escape(self._outcome.page()), "width: 100%; height: 560px; border: 0"
        frame = f'title="The game" sandbox="allow-scripts" style="{style}"'
        return f'<iframe {frame} srcdoc="{page}"></iframe>'
