"""The Python half of the runtime. It is imported once, before the snapshot is taken."""

from . import interpreter
from .errors import explain
from .loading import compile_bot, sources, start_bot

__all__ = ["compile_bot", "explain", "sources", "start_bot"]

interpreter.prepare()
