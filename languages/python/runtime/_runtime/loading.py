"""From a bot's files to its `play`."""

import gc
import inspect
import marshal
import os
import sys
from collections.abc import Callable
from importlib.util import module_from_spec, spec_from_file_location
from types import FunctionType, ModuleType

from . import exchange, hints, sdk
from .importing import GAME, HOME, Finder, Loader, bytecode, compile_source, sources
from .library import LIBRARY


class BadEntry(Exception):
    """The bot has no `play` that the referee can call."""

    def __init__(self, message: str, file: str, line: int = 0) -> None:
        super().__init__(message)
        self.file, self.line = file, line


def compile_bot(fields: list[bytes]) -> bytes:
    """Makes the program that `start_bot` takes from ABI/GAME, the main file and each file."""
    game, main, *files = fields
    paths = [path.decode() for path in files[::2]]
    for file, source in zip(paths, files[1::2], strict=True):
        try:
            bytecode[file] = marshal.dumps(compile_source(source, file))
        except (SyntaxError, ValueError, RecursionError):
            continue
    return marshal.dumps((game.decode(), main.decode(), paths, bytecode))


def start_bot(program: memoryview) -> Callable[[], object]:
    game, main, files, compiled = marshal.loads(program)
    abi, game = game.split("/")
    bytecode.update(compiled)
    for name, module in sdk.modules.items():
        if name.split(".")[1:2] in ([], [abi]):
            sys.modules[name] = module
    if abi not in ("json", "rules"):
        setattr(sdk.modules[sdk.PACKAGE], abi, sdk.module_at(abi))
    os.chdir(HOME)
    sys.argv = [main]
    hints.is_rules = abi == "rules"
    folders = {"rules": [f"{HOME}/lib"], "json": [f"{GAME}/lib", GAME]}
    own_folder = os.path.dirname(f"{HOME}/{main}")
    sys.path[:] = dict.fromkeys([own_folder, HOME, *folders.get(abi, [])])
    sys.meta_path.insert(0, Finder(game, main))

    # A module of the library that is loaded already would not be looked for again.
    for file in files:
        name = file.removesuffix(".py").removesuffix("/__init__")
        if file != main and name in LIBRARY and name not in sys.builtin_module_names:
            sys.modules.pop(name, None)
    module = run_main(main, hides_rules=f"{GAME}/{main}" in files)
    # The collector would otherwise walk all that start-up has built, in the middle of some turn.
    gc.freeze()
    if abi == "rules":
        return exchange.Rules(rules_of(module, main)).turn
    if abi == "json":
        return exchange.bot_turn(entry_of(module, main, takes_view=True))
    return entry_of(module, main, takes_view=False)


def run_main(main: str, hides_rules: bool) -> ModuleType:
    name, path = os.path.basename(main).rpartition(".")[0], f"{HOME}/{main}"
    if name in sys.modules or name in LIBRARY or hides_rules:
        name = "__bot__"
    loader = Loader(name, path)
    spec = spec_from_file_location(name, path, loader=loader)
    assert spec
    # A pickle that this file wrote, when it was run to train, looks for its classes in __main__.
    module = sys.modules[name] = sys.modules["__main__"] = module_from_spec(spec)
    exec(loader.get_code(name), vars(module))
    return module


def rules_of(module: ModuleType, file: str) -> type:
    rules = vars(module).get("Game")
    if not isinstance(rules, type):
        raise BadEntry("there is no class called Game, which holds the rules", file)
    for name in exchange.METHODS:
        if not callable(getattr(rules, name, None)):
            line = getattr(rules, "__firstlineno__", 0)
            raise BadEntry(f"the class Game has no method called {name}", file, line)
    return rules


def entry_of(module: ModuleType, file: str, takes_view: bool) -> Callable[..., object]:
    play = vars(module).get("play")
    if play is None:
        raise no_entry(module, file, "view" if takes_view else "")
    if not callable(play):
        raise BadEntry(f"play must be a function, not {type(play).__name__}", file)
    if isinstance(play, FunctionType):
        code = play.__code__
        place = (
            (code.co_filename, code.co_firstlineno) if code.co_filename in sources else (file, 0)
        )
        needed = code.co_varnames[: code.co_argcount - len(play.__defaults__ or ())]
        keywords = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
        needed += tuple(name for name in keywords if name not in (play.__kwdefaults__ or {}))
        takes_any = code.co_argcount > 0 or code.co_flags & inspect.CO_VARARGS
        if takes_view and (len(needed) > 1 or not takes_any):
            advice = "Write `def play(view):`, and return your action"
            raise BadEntry(f"play must take one argument, the view. {advice}", *place)
        if needed and not takes_view:
            raise BadEntry(
                f"play must take no arguments, but it takes {', '.join(needed)}. Write "
                "`def play():`, and ask the stallmanite module about the game",
                *place,
            )
        if code.co_flags & (
            inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
        ):
            raise BadEntry("play must be a plain function, with no `async` or `yield`", *place)
    return play  # type: ignore[no-any-return]


def no_entry(module: ModuleType, file: str, parameters: str) -> BadEntry:
    import difflib

    problem = "there is no function called play, which the referee calls once a turn"
    functions = {
        name: value.__code__.co_firstlineno
        for name, value in vars(module).items()
        if isinstance(value, FunctionType) and value.__code__.co_filename == file
    }
    for name, line in functions.items():
        is_close = difflib.get_close_matches(name.lower(), ["play", "main", "iamain"], cutoff=0.6)
        if is_close or len(functions) == 1:
            return BadEntry(f"{problem}. Should {name} be called play?", file, line)
    return BadEntry(f"{problem}. Write `def play({parameters}):` at the left margin", file)
