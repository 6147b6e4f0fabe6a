"""The libraries that a bot can import: what needs no socket, thread or other program."""

# Imported in the snapshot, so that a bot's `import` costs nothing.
PRELOADED = """
    __future__ abc array ast base64 binascii bisect cmath collections collections.abc contextlib
    copy csv dataclasses datetime decimal enum fractions functools gc gzip heapq
    importlib.resources inspect io itertools json keyword linecache logging math numbers operator
    os pathlib pickle pprint queue random re statistics string struct sys textwrap time tokenize
    traceback types typing unicodedata warnings weakref zipfile zlib
    typing_extensions numpy numpy.fft numpy.ma numpy.random numpy.rec numpy.typing
""".split()

# Kept as bytecode until they are imported.
ON_DEMAND = """
    argparse calendar codecs colorsys configparser contextvars copyreg difflib dis fileinput fnmatch
    getopt glob graphlib hashlib hmac importlib optparse pkgutil platform reprlib secrets shlex
    shutil tarfile tempfile timeit token tomllib unittest uuid
""".split()

# What those import in their turn.
NEEDED = """
    _compat_pickle _colorize _compression _opcode_metadata _py_abc _pylong _strptime
    _threading_local _weakrefset encodings gettext locale opcode signal threading
""".split()

# The parts of those packages that are left out, and the ones that are kept all the same.
LEFT_OUT = """
    *.__main__ encodings.* importlib.metadata* importlib.simple importlib._bootstrap*
    importlib.machinery importlib.util json.tool logging.* unittest.async_case unittest.mock
    numpy._build_utils* numpy._configtool numpy._core._add_newdocs* numpy._core.code_generators*
    numpy._core.cversions numpy._pyinstaller* numpy.conftest numpy.ctypeslib* numpy.distutils*
    numpy.doc.* numpy.f2py* numpy.fft.pocketfft* numpy.linalg.lapack_lite* numpy.random._examples*
    numpy.testing._private.extbuild numpy.testing.print_coercion_tables numpy.typing.mypy_plugin
""".split()
KEPT = """
    encodings.aliases encodings.ascii encodings.cp125? encodings.cp437 encodings.cp850
    encodings.iso8859_* encodings.koi8_? encodings.latin_1 encodings.mac_roman
    encodings.*unicode_escape encodings.utf_*
""".split()

LIBRARY = frozenset(PRELOADED + ON_DEMAND)
