"""The standard library that a bot can import: what needs no file, socket or thread."""

# Imported in the snapshot, so that a bot's `import` costs nothing.
PRELOADED = """
    __future__ abc array ast bisect cmath collections collections.abc contextlib copy dataclasses
    decimal enum fractions functools gc heapq inspect io itertools json keyword linecache math
    numbers operator os queue random re statistics string struct sys textwrap time tokenize
    traceback types typing unicodedata warnings weakref
""".split()

# Kept as bytecode until they are imported.
ON_DEMAND = """
    argparse base64 binascii calendar codecs colorsys contextvars copyreg csv datetime difflib dis
    fnmatch graphlib hashlib hmac importlib logging pathlib pickle pprint reprlib secrets shlex
    timeit token tomllib unittest uuid
""".split()

# What those import in their turn.
NEEDED = """
    _compat_pickle _colorize _opcode_metadata _py_abc _pylong _strptime _threading_local _weakrefset
    encodings gettext glob locale opcode signal threading
""".split()

# The parts of those packages that are left out, and the ones that are kept all the same.
LEFT_OUT = """
    *.__main__ encodings.* importlib.metadata* importlib.readers importlib.resources*
    importlib.simple importlib._bootstrap* importlib.machinery importlib.util json.tool logging.*
    unittest.async_case unittest.mock
""".split()
KEPT = """
    encodings.aliases encodings.ascii encodings.cp125? encodings.cp437 encodings.cp850
    encodings.iso8859_* encodings.koi8_? encodings.latin_1 encodings.mac_roman
    encodings.*unicode_escape encodings.utf_*
""".split()
