"""The program's longer commands, as functions."""

import codecs
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any

from . import _native
from ._rules import Name, Settings, to_json

ERROR = "error: "


def compare(
    a: Name,
    b: Name | None = None,
    *,
    game: Name = "conveyor",
    against: Sequence[Name] = (),
    games: int | None = None,
    max_games: int | None = None,
    seed: int | None = None,
    settings: Settings = None,
    params: Mapping[str, float | Sequence[float]] | None = None,
) -> dict[str, Any]:
    """Finds out which of two bots is stronger, and returns what `compare --json` prints."""
    options = {"game": game, "games": games, "max-games": max_games, "seed": seed}
    words = [f"--{name}={value}" for name, value in options.items() if value is not None]
    words += [f"--against={os.fspath(bot)}" for bot in against]
    for name, value in (settings or {}).items():
        words.append(f"--set={name}={value if isinstance(value, str) else to_json(value)}")
    for name, values in (params or {}).items():
        words.append(f"--param={name}={to_json(values).strip('[]').replace(' ', '')}")
    return _run("compare", words, [a] if b is None else [a, b])


def verify(replay: Name, bots: Sequence[Name] = (), *, game: Name | None = None) -> dict[str, Any]:
    """Proves a replay, against its bots if they are given. It raises `Error` if the proof fails."""
    return _run("verify", [f"--game={game}"] if game else [], [replay, *bots])


def _run(command: str, options: list[str], files: Sequence[Name]) -> dict[str, Any]:
    """In a process of its own, which uses every core and can be stopped at any moment."""
    if not all(isinstance(file, str | os.PathLike) for file in files):
        raise TypeError(f"{command} plays in the sandbox, so give it files and not functions")
    # With -m, a file of the user's such as random.py would hide Python's own.
    start = (
        "import sys; sys.path[0] = sys.argv.pop(1); from stallmanite._program import main; main()"
    )
    home = os.path.dirname(os.path.dirname(__file__))
    words = [
        sys.executable,
        "-c",
        start,
        home,
        command,
        "--json",
        *options,
        "--",
        *(os.fspath(file) for file in files),
    ]
    is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    variables = {**os.environ, **({"STALLMANITE_SHOW_PROGRESS": "1"} if is_watched else {})}
    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE, env=variables
        ) as child,
    ):
        try:
            assert child.stderr
            said = _relay(child.stderr.fileno())
            status = child.wait()
        finally:
            child.kill()
        if status:
            raise (ValueError if status == 2 else _native.Error)(said or f"{command} was stopped")
        output.seek(0)
        result: dict[str, Any] = json.load(output)
    return result


def _relay(pipe: int) -> str:
    """Shows progress and remarks as they come, and returns the error that ends them, if any."""
    chunks = iter(lambda: os.read(pipe, 1 << 16), b"")
    texts = codecs.iterdecode(chunks, "utf-8", "replace")
    for text in texts:
        shown, error, rest = text.partition(ERROR)
        print(shown, end="", file=sys.stderr, flush=True)
        if error:
            return (rest + "".join(texts)).strip()
    return ""
