"""Imports from the bot's folder and its game's library, as Python does from any folder."""

import linecache
import marshal
import sys
from collections.abc import Sequence
from importlib.machinery import FileFinder, ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source
from os.path import dirname, normpath
from types import CodeType, ModuleType
from typing import cast

from . import sdk
from .library import LIBRARY

HOME = "/bot"
GAME = "/game"

# The files that have been loaded, as tracebacks name them, and where each is.
sources: dict[str, str] = {}
# Those that were compiled beforehand.
bytecode: dict[str, bytes] = {}


def shown(path: str) -> str:
    return normpath(path).removeprefix(f"{HOME}/")


def read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def compile_source(source: bytes, file: str) -> CodeType:
    return compile(source, file, "exec", dont_inherit=True)


class Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        path, file = self.path, shown(self.path)
        sources[file] = path
        linecache.cache[file] = (lambda: decode_source(read(path)),)
        if file in bytecode:
            return cast(CodeType, marshal.loads(bytecode[file]))
        # One that did not compile raises its syntax error here, at the import that needs it.
        return compile_source(read(path), file)


class Finder:
    """Comes first, so that a neighbour hides the library's module of the same name."""

    def __init__(self, game: str, main: str) -> None:
        self.game, self.main = game, f"{HOME}/{main}"

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in sdk.modules:
            other = name.split(".")[1]
            raise ImportError(f"this is a {other} bot, and the game here is {self.game}")
        if name in sys.builtin_module_names:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin == self.main:
            # The main file hides nothing, since `random.py` is a natural name for a bot.
            others = [it for it in path or sys.path if it != dirname(self.main)]
            return PathFinder.find_spec(name, others)
        is_bare_folder = spec and not spec.loader
        return None if is_bare_folder and name in LIBRARY else spec


def prepare() -> None:
    import zipimport

    sys.meta_path.remove(PathFinder)
    sys.path_hooks[:] = [FileFinder.path_hook((Loader, [".py"])), zipimport.zipimporter]
