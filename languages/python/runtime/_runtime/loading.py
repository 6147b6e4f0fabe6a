"""From a bot's files to its `play`."""

import inspect
import linecache
import marshal
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import decode_source, module_from_spec
from types import CodeType, FunctionType, ModuleType

from . import exchange, sdk
from .library import ON_DEMAND, PRELOADED

# The bot's files by path: as saved, and as bytecode if they compile.
sources: dict[str, bytes] = {}
bytecode: dict[str, bytes] = {}

LIBRARY = frozenset(PRELOADED + ON_DEMAND)


class BadEntry(Exception):
    """The bot has no `play` that the referee can call."""

    def __init__(self, message: str, file: str, line: int = 0) -> None:
        super().__init__(message)
        self.file, self.line = file, line


class OwnFiles:
    """Finds and loads the bot's modules, and refuses the SDK of another game."""

    def __init__(self, game: str, main: str) -> None:
        self.game, self.main = game, main

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in sdk.modules:
            other = name.split(".")[1]
            raise ImportError(f"this is a {other} bot, and the game here is {self.game}")
        stem = name.replace(".", "/")
        for file in (f"{stem}/__init__.py", f"{stem}.py"):
            if file in sources and file != self.main:
                return self.spec(name, file, is_package=file != f"{stem}.py")
        is_folder = name not in LIBRARY and any(file.startswith(f"{stem}/") for file in sources)
        return ModuleSpec(name, None, is_package=True) if is_folder else None

    def spec(self, name: str, file: str, is_package: bool = False) -> ModuleSpec:
        spec = ModuleSpec(name, self, origin=file, is_package=is_package)  # type: ignore[arg-type]
        spec.has_location = True
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        file = str(module.__file__)
        # Compiling again raises the syntax error at the import that needs the file.
        code = marshal.loads(bytecode[file]) if file in bytecode else compile_file(file)
        exec(code, vars(module))


def compile_file(file: str) -> CodeType:
    return compile(sources[file], file, "exec", dont_inherit=True)


def keep_sources(files: dict[str, bytes]) -> None:
    sources.update(files)
    for file in files:
        linecache.cache[file] = (lambda file=file: decode_source(sources[file]),)


def compile_bot(fields: list[bytes]) -> bytes:
    """Makes the program that `start_bot` takes from ABI/GAME, the main file and each file."""
    game, main, *files = fields
    keep_sources({path.decode(): text for path, text in zip(files[::2], files[1::2], strict=True)})
    for file in sources:
        try:
            bytecode[file] = marshal.dumps(compile_file(file))
        except (SyntaxError, ValueError, RecursionError):
            continue
    return marshal.dumps((game.decode(), main.decode(), sources, bytecode))


def start_bot(program: memoryview) -> Callable[[], object]:
    game, main, files, compiled = marshal.loads(program)
    abi, game = game.split("/")
    keep_sources(files)
    bytecode.update(compiled)
    sys.argv = [main]
    for name, module in sdk.modules.items():
        if name.split(".")[1:2] in ([], [abi]):
            sys.modules[name] = module
    if abi not in ("json", "rules"):
        setattr(sdk.modules[sdk.PACKAGE], abi, sdk.module_at(abi))
    finder = OwnFiles(game, main)
    sys.meta_path.insert(0, finder)

    # As in any folder, a neighbour hides the library's module of the same name.
    for file in sources:
        name = file.removesuffix(".py").removesuffix("/__init__")
        if file != main and name in LIBRARY and name not in sys.builtin_module_names:
            sys.modules.pop(name, None)
    # The main file hides nothing, since `random.py` is a natural name for a bot.
    name = main.rpartition(".")[0].replace("/", ".")
    if name in sys.modules or name in LIBRARY:
        name = "__bot__"
    module = sys.modules[name] = module_from_spec(finder.spec(name, main))
    finder.exec_module(module)
    if abi == "rules":
        return exchange.Rules(rules_of(module, main)).turn
    if abi == "json":
        return exchange.bot_turn(entry_of(module, main, takes_view=True))
    return entry_of(module, main, takes_view=False)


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
