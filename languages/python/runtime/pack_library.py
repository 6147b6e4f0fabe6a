"""Writes the library that main.c boots from: `pack_library.py OUTPUT FOLDER...`."""

import marshal
import runpy
import struct
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

HERE = Path(__file__).parent


def modules(folder: Path, top: str) -> Iterator[tuple[str, Path]]:
    """Nothing for a module that is written in C."""
    for file in [folder / f"{top}.py", *sorted((folder / top).rglob("*.py"))]:
        if file.is_file():
            name = ".".join(file.relative_to(folder).with_suffix("").parts)
            yield name.removesuffix(".__init__"), file


def main(output: Path, folders: list[Path]) -> None:
    lists = runpy.run_path(str(HERE / "_runtime/library.py"))

    def is_in(group: str, name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in lists[group])

    tops = sorted({*lists["PRELOADED"], *lists["ON_DEMAND"], *lists["NEEDED"]})
    found = [module for top in tops for folder in folders for module in modules(folder, top)]
    with output.open("wb") as out:
        for name, file in [*found, *modules(HERE, "_runtime")]:
            if is_in("LEFT_OUT", name) and not is_in("KEPT", name):
                continue
            code = compile(file.read_bytes(), f"<frozen {name}>", "exec", optimize=2)
            is_package = bytes([file.name == "__init__.py"])
            for field in (name.encode(), is_package + marshal.dumps(code)):
                out.write(struct.pack("<I", len(field)) + field)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(folder) for folder in sys.argv[2:]])
