"""Write, debug and train bots for a Stallmanite contest.

`play` plays a game, `debug` stops a bot at a turn of a replay, and `compare` and `verify` are the
commands of those names. `stallmanite.envs` has the training environments. The rest is the SDK,
which answers a bot here as it does in the sandbox.
"""

from . import _native, conveyor, diplomacy
from ._commands import compare as compare
from ._commands import verify as verify
from ._common import (
    bank_left,
    fuel_left,
    log,
    param,
    random,
    recover_int,
    recover_tab,
    save_int,
    save_tab,
)
from ._game import Game as Game
from ._native import Error as Error
from ._native import IllegalAction as IllegalAction
from ._playing import debug as debug
from ._playing import native as native
from ._playing import play as play

__version__: str = _native.VERSION

# `import *` gives what it gives in the sandbox, and so cannot hide a bot's own `play`.
__all__ = [
    "bank_left",
    "conveyor",
    "diplomacy",
    "fuel_left",
    "log",
    "param",
    "random",
    "recover_int",
    "recover_tab",
    "save_int",
    "save_tab",
]
