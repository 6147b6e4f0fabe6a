"""Builds the package `stallmanite` from the bridge's list of types and calls."""

import collections
import enum
import keyword
from types import ModuleType
from typing import Any

import _native

PACKAGE = "stallmanite"

# By full name. Those of the game being played go into `sys.modules`.
modules: dict[str, ModuleType] = {}


def module_at(path: str) -> ModuleType:
    name = f"{PACKAGE}.{path}" if path else PACKAGE
    if name not in modules:
        module = modules[name] = ModuleType(name)
        module.__path__ = []
        parent, dot, last = path.rpartition(".")
        if dot:
            setattr(module_at(parent), last, module)
    return modules[name]


def make_type(module: str, name: str, shape: str, parts: list[str]) -> Any:
    if shape == "enumeration":
        return enum.IntEnum(name, parts, start=0, module=module)
    if shape == "record":
        return collections.namedtuple(name, parts, module=module)
    copy = {"__copy__": lambda self: self.clone(), "__deepcopy__": lambda self, _: self.clone()}
    return type(name, (_native.Native,), {"__slots__": (), "__module__": module, **copy})


def build() -> None:
    described, calls, constants = _native.describe()
    types = {}
    for path, name, shape, parts in described:
        module = module_at(path)
        types[name] = make_type(module.__name__, name, shape, parts)
        setattr(module, name, types[name])
    _native.set_types([tuple(t) if issubclass(t, enum.Enum) else t for t in types.values()])
    for owner, name, parameters, address in calls:
        name = "__str__" if name == "to_string" else name + "_" * keyword.iskeyword(name)
        function = _native.function(name, tuple(parameters), address)
        is_method = parameters[:1] == ["this"]
        home = types[owner] if owner in types else module_at(owner)
        setattr(home, name, _native.method(function) if is_method else function)
    for path, name, value in constants:
        setattr(module_at(path), name, tuple(value) if isinstance(value, list) else value)
    vars(module_at(""))["log"] = print
    for module in modules.values():
        # `import *` must not hide Python's own `round`.
        names = [name for name in vars(module) if name[0] != "_" and name != "round"]
        vars(module)["__all__"] = names


build()
# Anything else could make the bridge call an address of the bot's choosing.
del _native.function, _native.set_types
