"""The program `stallmanite`."""

import contextlib
import io
import json
import signal
import sys
import traceback
from typing import Any, NoReturn

from . import _native
from ._playing import native, play


def main() -> NoReturn:
    # Ctrl-C ends it at once, as it does the program that needs no Python.
    interrupt = signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = ["stallmanite", *sys.argv[1:]]
    request = _native.native_play(arguments)
    if request is None:
        sys.exit(_native.main(arguments))
    signal.signal(signal.SIGINT, interrupt)
    _play_natively(json.loads(request))
    sys.exit(0)


def _play_natively(request: dict[str, Any]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    bots, replay = request["bots"], request["replay"]
    first = next((at for at, bot in enumerate(bots) if bot != "-"), 0)
    print(f"note: {bots[first]} runs natively, so it is not metered", file=sys.stderr)
    try:
        bots[first] = native(bots[first])
        # With --json, standard output has the result alone.
        with contextlib.redirect_stdout(sys.stderr if request["json"] else sys.stdout):
            game = play(request["game"], bots, seed=request["seed"], settings=request["settings"])
        print(json.dumps(game) if request["json"] else game.report())
        if replay:
            game.save(replay)
    except (ValueError, OSError, _native.Error) as error:
        # The bot's own exception keeps its traceback, for a debugger to look at.
        files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
        if any(file.endswith("_bots.py") for file in files):
            raise
        sys.exit(f"error: {error}")
