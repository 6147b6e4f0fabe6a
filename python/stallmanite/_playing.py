"""Playing one game, with bots in the sandbox or in this Python."""

import contextlib
import os
import pdb
import warnings
from collections.abc import Callable, Sequence

from . import _native, _rules
from ._bots import NativeFile, Player
from ._game import Game
from ._rules import Name, Settings

Bot = Name | NativeFile | Callable[..., object] | None


def native(bot: Name) -> NativeFile:
    """A Python bot's file or folder, for `play` to run in this Python and not in the sandbox."""
    name, main = _native.python_source(os.fspath(bot))
    return NativeFile(name, main.resolve())


def play(
    game: Name, bots: Sequence[Bot], *, seed: int | None = None, settings: Settings = None
) -> Game:
    """Plays one game. It and its bots are named as on the command line. None is an empty seat.

    A bot that is a function, or is wrapped in `native`, runs in this Python. It is not metered, its
    seat has `"native": True`, and its exceptions reach the caller.
    """
    if isinstance(bots, str | os.PathLike):
        raise TypeError(f"bots must be a list, such as [{bots!r}]")
    rules = _rules.find(game, settings)
    lineup = [None if index is None else bots[index] for index in rules.deal(len(bots))]
    own = {
        seat: bot for seat, bot in enumerate(lineup) if isinstance(bot, NativeFile) or callable(bot)
    }
    named = [bot for bot in lineup if isinstance(bot, str | os.PathLike) and bot != "-"]
    loaded: dict[object, _native.Bot] = {
        bot: rules.load(os.fspath(bot)) for bot in dict.fromkeys(named)
    }
    for bot in lineup:
        if bot not in (None, "-", *own.values(), *named):
            raise TypeError(f"a bot is a file, a folder, house:NAME or a function, not {bot!r}")
    if not own and not loaded:
        raise ValueError("every seat is empty: a game needs at least one bot")
    seated = [
        _name(own[seat]) if seat in own else loaded.get(bot) for seat, bot in enumerate(lineup)
    ]
    match = rules.start(seated, _native.random_seed() if seed is None else seed, True)

    players: dict[tuple[int, bool], Player] = {}
    while seats := match.advance(True):
        answers = {}
        for seat in seats:
            key = seat, match.is_tiebreak
            if key not in players:
                players[key] = Player(own[seat], match, seat)
            answers[seat] = players[key].answer()
        match.step(answers)
    played = Game(match.outcome())
    for entry in played["seats"]:
        if rules.seats.index(entry["seat"]) in own:
            entry["native"] = True
    return played


def _name(bot: object) -> str:
    return bot.name if isinstance(bot, NativeFile) else getattr(bot, "__name__", type(bot).__name__)


def debug(
    replay: Name,
    bot: Name | Callable[..., object],
    *,
    turn: int,
    seat: str | None = None,
    game: Name | None = None,
    stop: Callable[..., object] = pdb.runcall,
) -> None:
    """Takes a bot through a recorded game in this Python, and stops in the debugger at a turn.

    `seat` is needed unless just one seat has a bot of that name. `game` is the package's folder, if
    it is not on the server. `stop(play, *view)` makes the call at that turn.
    """
    own = bot if callable(bot) else native(bot)
    match = _native.Match.replaying(replay, game and os.fspath(game))
    bots = {entry["seat"]: entry["bot"] for entry in Game(match.outcome())["seats"]}
    fitting = [
        name for name, its in bots.items() if name == seat or (not seat and its == _name(own))
    ]
    if len(fitting) != 1:
        raise ValueError(f"give seat= one of {', '.join(bots)}")
    index = match.rules.seats.index(fitting[0])
    player, has_departed = Player(own, match, index), False
    while (seats := match.advance(False)) and match.turn < turn:
        lost = index in seats and match.recorded_loss(index)
        if lost in ("trap", "bad_call", "exit"):
            # What it drew and saved before the error still counts.
            with contextlib.suppress(Exception, SystemExit):
                player.answer()
        if lost:
            player.restart()
        elif index in seats and not match.is_recorded(index, player.answer()) and not has_departed:
            has_departed = True
            warnings.warn(
                f"in turn {match.turn} the bot did not do as in the replay, which is followed",
                stacklevel=2,
            )
        match.step({})
    if index not in seats or match.turn != turn:
        raise ValueError(f"{fitting[0]} did not play in turn {turn}")
    player.answer(stop)
