"""Readies numpy for the snapshot, and turns its values into Python's."""

import importlib
import io
from typing import Any

np: Any = importlib.import_module("numpy")
TYPES: tuple[type, ...] = (np.generic, np.ndarray)

# Tutorials and published agents still use these names from numpy 1.
FORMER_NAMES = [
    ("Inf Infinity infty PINF", np.inf),
    ("NINF", -np.inf),
    ("NaN NAN", np.nan),
    ("bool8", np.bool),
    ("float_", np.float64),
    ("complex_", np.complex128),
    ("alltrue", np.all),
    ("sometrue", np.any),
    ("product", np.prod),
    ("cumproduct", np.cumprod),
    ("round_", np.round),
    *((kind.__name__, kind) for kind in (int, float, complex, str, object)),
]


def prepare() -> None:
    for names, value in FORMER_NAMES:
        vars(np).update(dict.fromkeys(names.split(), value))
    # Each of these looks something up, or imports it, the first time.
    file = io.BytesIO()
    np.save(file, np.loadtxt(["1 2"]))
    file.seek(0)
    repr(np.unique(np.load(file)))
    np.lib._datasource._file_openers.keys()
    # A state of zeros takes the game's seed at first use: see numpy/patches.
    np.random.seed(0)
    np.random.set_state(("MT19937", np.zeros(624, np.uint32), 624))


def to_python(value: Any) -> object:
    if isinstance(value, np.floating):
        return float(value)
    return complex(value) if isinstance(value, np.complexfloating) else value.tolist()


def with_plain_keys(value: object) -> object:
    if isinstance(value, dict):
        return {
            to_python(key) if isinstance(key, TYPES) else key: with_plain_keys(item)
            for key, item in value.items()
        }
    return [with_plain_keys(item) for item in value] if isinstance(value, list | tuple) else value
