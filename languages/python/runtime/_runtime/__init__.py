"""The Python half of the runtime. It is imported once, before the snapshot is taken."""

from . import interpreter
from .errors import explain
from .importing import sources
from .loading import compile_bot, start_bot
from .reach import warnings

__all__ = ["compile_bot", "explain", "sources", "start_bot", "warnings"]

interpreter.prepare()
