"""Finding a game, and starting the program again from inside Python."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from . import _native

Name = str | os.PathLike[str]
Settings = Mapping[str, object] | None

_native.set_compiler(sys.executable, ["-I", "-S", str(Path(__file__).with_name("_compiler.py"))])


def plain(value: object) -> object:
    """For `json.dumps`: one of numpy's values does for the number or the list that it holds."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(
        f"a {type(value).__name__} is not JSON, which has only None, booleans, numbers, "
        "strings, lists and dicts"
    )


def to_json(value: object) -> str:
    return json.dumps(value, default=plain, allow_nan=False)


def find(game: Name, settings: Settings) -> _native.Rules:
    return _native.Rules(os.fspath(game), to_json(dict(settings or {})))
