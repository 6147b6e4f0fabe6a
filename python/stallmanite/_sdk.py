"""Makes the SDK's modules from the bridge's table, from which the sandbox makes them too."""

import collections
import enum
import keyword
from collections.abc import Callable
from typing import Any

from . import _native

_contents: dict[str, dict[str, Any]] = collections.defaultdict(dict)


class _Held:
    """An object whose value lives in Rust."""

    __slots__ = ("_held",)
    _held: _native.Native
    clone: Callable[[], "_Held"]

    def __init__(self) -> None:
        raise TypeError(f"a {type(self).__name__} is made by the SDK's functions")

    @classmethod
    def _make(cls, held: _native.Native) -> "_Held":
        made = object.__new__(cls)
        made._held = held
        return made

    def __copy__(self) -> "_Held":
        return self.clone()

    def __deepcopy__(self, _: object) -> "_Held":
        return self.clone()


def _function(game: str, name: str, parameters: list[str], address: int) -> Callable[..., Any]:
    def call(*given: object, **named: object) -> Any:
        if len(given) > len(parameters):
            raise TypeError(f"{name}() takes {len(parameters)} arguments, not {len(given)}")
        rest = [named.pop(parameter, None) for parameter in parameters[len(given) :]]
        for stray in named:
            raise TypeError(f"{name}() got an unexpected or repeated argument {stray!r}")
        return _native.call(address, game, name, (*given, *rest))

    call.__name__ = call.__qualname__ = name
    return call


def _make_type(module: str, name: str, shape: str, parts: list[str]) -> Any:
    if shape == "class":
        return type(name, (_Held,), {"__slots__": (), "__module__": module})
    if shape == "record":
        return collections.namedtuple(name, parts, module=module)
    return enum.IntEnum(name, parts, start=0, module=module)


def _build() -> None:
    described, calls, constants = _native.describe()
    types: dict[str, Any] = {}
    makers = []
    for path, name, shape, parts in described:
        made = _make_type(f"stallmanite.{path}", name, shape, parts)
        types[name] = _contents[path][name] = made
        makers.append(getattr(made, "_make", made))
    _native.set_types(makers)
    for owner, name, parameters, address in calls:
        name = "__str__" if name == "to_string" else name + "_" * keyword.iskeyword(name)
        function = _function(owner.partition(".")[0], name, parameters, address)
        if owner in types:
            is_method = parameters[:1] == ["this"]
            setattr(types[owner], name, function if is_method else staticmethod(function))
        elif owner != "exchange":
            _contents[owner][name] = function
    for path, name, value in constants:
        _contents[path][name] = tuple(value) if isinstance(value, list) else value


def fill(module: dict[str, Any], path: str) -> None:
    """Puts a part of the SDK in a module's globals."""
    module.update(_contents[path])
    module["__all__"] = [name for name in module if name[0] != "_" and name != "round"]


_build()
