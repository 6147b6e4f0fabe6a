"""Sets up the interpreter as every bot finds it."""

import _sitebuiltins
import builtins
import importlib
import io
import sys

import _native

from . import arrays, importing
from .library import PRELOADED

# Running this once leaves the library's own code specialised, and its caches full.
REHEARSAL = """
import dataclasses, enum, typing
@dataclasses.dataclass(frozen=True, order=True, slots=True)
class Cell:
    x: int
    seen: list[int] = dataclasses.field(default_factory=list)
class Kind(enum.Enum):
    ONE = enum.auto()
class Pair(typing.NamedTuple):
    x: int
"""


class Log(io.TextIOBase):
    """Standard output, unbuffered so that a lost turn keeps what it printed."""

    encoding = "utf-8"
    write = _native.write  # type: ignore[assignment]

    def writable(self) -> bool:
        return True

    def reconfigure(self, **_: object) -> None:
        """Windows' users call this, to print accents."""


def prepare() -> None:
    for name in ("stdout", "stderr", "__stdout__", "__stderr__"):
        setattr(sys, name, Log())
    sys.stdin = io.StringIO()
    for name in ("exit", "quit"):
        setattr(builtins, name, _sitebuiltins.Quitter(name, "return"))
    importing.prepare()
    # That package brings today's `typing` to older Pythons.
    sys.modules["typing_extensions"] = importlib.import_module("typing")
    for name in PRELOADED:
        importlib.import_module(name)
    arrays.prepare()
    for _ in range(3):
        exec(REHEARSAL, {"__name__": __name__})
