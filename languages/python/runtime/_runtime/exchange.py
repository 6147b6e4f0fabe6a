"""Turns a package's bot, or its rules, into a function that the referee calls once a turn."""

import json
import json.encoder
from collections.abc import Callable, Iterable
from typing import Any

from . import arrays, sdk

host = sdk.modules.pop(f"{sdk.PACKAGE}.exchange")
METHODS = ("to_move", "view", "step", "scores", "draw")


def convert(value: object) -> object:
    if isinstance(value, arrays.TYPES):
        return arrays.to_python(value)
    raise TypeError(
        f"it holds a {type(value).__name__}, and JSON has only None, booleans, numbers, "
        "strings, lists and dicts"
    )


# The C halves of `json`, made once: `loads` and `dumps` cost more than a small game's turn.
scan = json.JSONDecoder().scan_once  # type: ignore[attr-defined]
encoder = json.encoder.c_make_encoder(  # type: ignore[attr-defined]
    None, convert, json.encoder.encode_basestring_ascii, None, ":", ",", False, False, False
)


class NotJson(Exception):
    """Its arguments are a function's name, and what is wrong with its result."""


def encode(function: str, value: object) -> str:
    try:
        try:
            return "".join(encoder(value, 0))
        except TypeError:
            # The encoder does not ask what to do with a key.
            return "".join(encoder(arrays.with_plain_keys(value), 0))
    except (TypeError, ValueError) as error:
        raise NotJson(function, str(error)) from None
    except RecursionError:
        raise NotJson(function, "it holds itself, or is nested too deeply") from None


def bot_turn(play: Callable[[Any], object]) -> Callable[[], None]:
    def turn() -> None:
        action = play(scan(host.view(), 0)[0])
        try:
            host.act(encode("play", action))
        except NotJson as error:
            host.bad_call(f"what play returns is not JSON: {error.args[1]}")

    return turn


def listed(value: object) -> object:
    """A set, a range or a generator will do for a list."""
    if isinstance(value, list | dict | str) or not isinstance(value, Iterable):
        return value
    return list(value)


class Rules:
    """Answers the requests of docs/json-abi.md. The referee checks what comes back."""

    def __init__(self, make: Callable[[int, object], Any]) -> None:
        self.make = make
        self.game: Any = None
        self.seats = range(0)

    def turn(self) -> None:
        try:
            host.reply(self.answer(scan(host.request(), 0)[0]))
        except NotJson as error:
            host.reply(encode("", {"fault": error.args}))

    def answer(self, request: dict[str, Any]) -> str:
        remarks = None
        if "step" in request:
            actions = {int(seat): action for seat, action in request["step"].items()}
            remarks = self.game.step(actions)
        elif "start" in request:
            self.seats = range(request["start"]["seats"])
            self.game = self.make(len(self.seats), request["start"]["settings"])
        else:
            return f'{{"shapes":{encode("draw", listed(self.game.draw()))}{self.scores()}}}'

        seats = self.game.to_move()
        if type(seats) is not list:
            seats = [] if seats is None else listed(seats)
        reply = f'{{"to_move":{encode("to_move", seats)}'
        if remarks is not None:
            reply += f',"remarks":{encode("step", remarks)}'
        if seats == []:
            return f"{reply}{self.scores()}}}"
        views = []
        for seat in seats if isinstance(seats, list) else ():
            if isinstance(seat, arrays.TYPES):
                seat = arrays.to_python(seat)
            if not isinstance(seat, int) or seat not in self.seats:
                break
            views.append(encode("view", self.game.view(seat)))
        return f'{reply},"views":[{",".join(views)}]}}'

    def scores(self) -> str:
        return f',"scores":{encode("scores", listed(self.game.scores()))}'
