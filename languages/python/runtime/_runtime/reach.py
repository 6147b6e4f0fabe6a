"""Finds the imports that would fail later in a game, without running them."""

import ast
import os
import sys
from collections.abc import Iterator
from importlib.machinery import FrozenImporter, PathFinder

from . import hints
from .importing import GAME, HOME, read, shown, sources

MOST_WARNINGS = 20
# What stands under these never runs in a bot.
NEVER = ("__name__ == '__main__'", "TYPE_CHECKING", "typing.TYPE_CHECKING")


def warnings() -> list[bytes]:
    """For each: a message, a file and a line. Call it after start-up, which may set `sys.path`."""
    found = [*failing_imports(), *hidden_library()][:MOST_WARNINGS]
    return [str(field).encode(errors="backslashreplace") for it in found for field in it]


def hidden_library() -> Iterator[tuple[str, str, int]]:
    for file in sources:
        for theirs in (f"lib/{file}", file) if "/" not in file and file != sys.argv[0] else ():
            if os.path.isfile(f"{GAME}/{theirs}"):
                problem = f"this file hides {theirs}, which the game provides and keeps up to date"
                yield f"{problem}. Delete it, or rename it", file, 0


def failing_imports() -> Iterator[tuple[str, str, int]]:
    # A function may add the folder of one of these to sys.path.
    own = {part.removesuffix(".py") for file in hints.own_files() for part in file.split("/")}
    paths = [path for path in sources.values() if path.startswith(f"{HOME}/")]
    for path in paths:
        for node in imports_in(path):
            for name, is_module in names_in(node, path):
                files, missing = locate(name)
                paths += [it for it in files if it not in paths and it.startswith(f"{HOME}/")]
                if missing and is_module and missing not in own:
                    problem = f"importing {missing} will fail when this line runs"
                    yield f"{problem}. {hints.instead_of(missing)}", shown(path), node.lineno


def imports_in(path: str) -> Iterator[ast.Import | ast.ImportFrom]:
    source = read(path)
    try:
        waiting: list[ast.AST] = [ast.parse(source)] if b"import" in source else []
    except (SyntaxError, ValueError, RecursionError):
        return
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield node
        elif isinstance(node, ast.If) and ast.unparse(node.test) in NEVER:
            waiting += reversed(node.orelse)
        else:
            parts = [it for it in ast.iter_child_nodes(node) if not isinstance(it, ast.expr)]
            waiting += reversed(parts)


def names_in(node: ast.Import | ast.ImportFrom, path: str) -> list[tuple[str, bool]]:
    """Each name that may be a module, and whether it must be one."""
    if isinstance(node, ast.Import):
        return [(alias.name, True) for alias in node.names]
    package = shown(path).split("/")[: -node.level] if node.level else []
    module = ".".join([*package, *filter(None, [node.module])])
    inside = [(f"{module}.{alias.name}".lstrip("."), False) for alias in node.names]
    return [(module, not node.level), *inside] if module else inside


def locate(name: str) -> tuple[list[str], str | None]:
    """The files that importing a name would run, and the first part of it that is not there."""
    files: list[str] = []
    folders, parts = None, name.split(".")
    for count in range(1, len(parts) + 1):
        so_far = ".".join(parts[:count])
        if so_far in sys.modules:
            folders = list(getattr(sys.modules[so_far], "__path__", []))
        elif spec := PathFinder.find_spec(parts[count - 1], folders):
            files += filter(None, [spec.origin])
            folders = list(spec.submodule_search_locations or [])
        elif so_far in sys.builtin_module_names or FrozenImporter.find_spec(so_far):
            folders = []
        else:
            return files, so_far
    return files, None
